#include "trace/trace_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "model/json.h"
#include "support/text.h"

namespace assay {
namespace {

std::vector<Branch> branches_in(const Value& list) {
    std::vector<Branch> branches;
    for (const Value& item : list.items) {
        if (item.items.size() != 5) return {};
        const auto& fields = item.items;
        branches.push_back({fields[0].bytes, static_cast<std::size_t>(fields[1].integer), fields[2].bytes,
                            fields[3].bytes == "call", fields[4].bytes});
    }
    return branches;
}

}  // namespace

std::vector<Goal> BranchRegister::add(const std::vector<Branch>& unit) {
    const std::lock_guard lock(guard_);
    std::map<Branch, std::size_t> counts;
    std::vector<Goal> goals;
    for (const Branch& branch : unit) {
        const auto [entry, is_new] = numbers_.emplace(std::pair(branch, counts[branch]++), branches_.size());
        if (is_new) branches_.push_back(branch);
        goals.push_back(entry->second);
    }
    return goals;
}

TraceFile::TraceFile(fs::path path, BranchRegister& branches)
    : path_(std::move(path)),
      branches_(branches),
      file_(open(path_.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)) {}

void TraceFile::read_new_modules() {
    const std::string text = read_from(file_.number(), known_size_);
    std::map<std::string, std::vector<Goal>> goals_by_unit;
    for (const std::string_view line : split(text, '\n')) {
        const Result<Value> record = parse_value(line);
        if (!record || record->items.size() < 2) continue;
        const std::string& unit = record->items.front().bytes;
        if (record->find("module") != nullptr) modules_.emplace_back();
        if (const Value* list = record->find("branches"))
            goals_by_unit[unit] = branches_.add(branches_in(*list));
        const Value* hits = record->find("hits");
        if (hits == nullptr || modules_.empty() || hits->bytes.size() != goals_by_unit[unit].size()) continue;
        Module& module = modules_.back();
        module.end = known_size_ + static_cast<std::size_t>(line.data() - text.data()) + line.rfind('"');
        const std::size_t offset = module.end - hits->bytes.size();
        if (module.units.empty()) module.start = offset;
        module.units.push_back({offset - module.start, goals_by_unit[unit]});
    }
    known_size_ += text.size();
}

std::vector<Goal> TraceFile::take() {
    read_new_modules();
    std::vector<Goal> taken;
    for (const Module& module : modules_) {
        std::string text = read_from(file_.number(), module.start, module.end - module.start);
        text.resize(module.end - module.start);
        for (const auto& [offset, goals] : module.units) {
            for (std::size_t index = 0; index < goals.size(); ++index) {
                if (std::exchange(text[offset + index], '0') == '1') taken.push_back(goals[index]);
            }
        }
        std::ignore = pwrite(file_.number(), text.data(), text.size(), static_cast<off_t>(module.start));
    }
    return taken;
}

}  // namespace assay
