#include "suite/expectations.h"

#include <fcntl.h>

#include "suite/output_files.h"
#include "suite/shell_text.h"
#include "support/hash.h"

namespace assay {
namespace {

struct Entry {
    std::uint64_t key = 0;
    std::uint64_t environment = 0;
    Extent extent;
    bool is_used = false;

    static Entry of(const Label& label, Extent extent = {}) {
        return {hash_of(label.key), hash_of(label.environment), extent};
    }
};

/// Gives each test that has no line yet the first free one that is like it. Equal tests pair up in their
/// order.
void pair_up(std::vector<Entry>& tests, std::vector<Entry>& stored, const auto& likeness) {
    const auto in_order = [&](std::vector<Entry>& entries) {
        std::vector<Entry*> free;
        for (Entry& entry : entries) {
            if (!entry.is_used) free.push_back(&entry);
        }
        std::ranges::stable_sort(free, {}, likeness);
        return free;
    };
    const std::vector<Entry*> lines = in_order(stored);
    auto line = lines.begin();
    for (Entry* test : in_order(tests)) {
        while (line != lines.end() && likeness(*line) < likeness(test)) ++line;
        if (line == lines.end() || likeness(*line) != likeness(test)) continue;
        test->extent = (*line)->extent;
        test->is_used = (*line++)->is_used = true;
    }
}

bool has_foreign_files(const fs::path& folder) {
    std::error_code error;
    return std::ranges::any_of(fs::directory_iterator(folder, error), [](const fs::directory_entry& entry) {
        const std::string name = entry.path().filename();
        return !name.starts_with('.') && !(name == "large" && entry.is_directory());
    });
}

Result<std::optional<Outputs>> saved_outputs(const fs::path& folder, const Invocation& test,
                                             std::size_t index) {
    const fs::path path = folder / name_as_word(test.output_name(index)).text;
    if (!path_exists(path)) return std::nullopt;
    Outputs outputs{.printed = TRY(read_file(path))};
    for (const Move& move : test.moves) {
        const std::string name = name_as_word(move.to).text;
        TRY(read_output_files(folder / name, name, outputs.files));
    }
    return outputs;
}

}  // namespace

Label label_of(const Suite& suite, std::size_t index) {
    std::string settings;
    for (const auto& [name, entry] : suite.environments.at(index)) settings += entry.written + "\n";
    return {suite.universe.test(index).key(), settings.empty() ? "" : digest({settings}).substr(0, 8)};
}

Result<Expectations> Expectations::open(const fs::path& folder, const Suite& suite) {
    Expectations expectations;
    expectations.folder_ = folder;
    std::error_code error;
    if (path_exists(folder) && !fs::is_directory(folder, error))
        return fail("the expectations are a folder, and this is not one", {folder});
    if (path_exists(expectation_file_in(folder))) {
        TRY(expectations.load(suite));
    } else {
        expectations.is_from_a_script_ = has_foreign_files(folder);
    }
    return expectations;
}

Result<> Expectations::load(const Suite& suite) {
    file_ = Descriptor(::open(expectation_file_in(folder_).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    std::vector<Entry> stored;
    heading_ = TRY(scan_expectations(
        folder_, [&](const Label& label, Extent extent) { stored.push_back(Entry::of(label, extent)); }));
    if (stored.empty()) return {};
    std::vector<Entry> tests;
    tests.reserve(suite.universe.size());
    for (std::size_t index = 0; index < suite.universe.size(); ++index)
        tests.push_back(Entry::of(label_of(suite, index)));
    pair_up(tests, stored, [](const Entry* entry) { return std::pair(entry->key, entry->environment); });
    pair_up(tests, stored, [](const Entry* entry) { return entry->key; });

    std::map<std::uint64_t, Extent> spare;  // A line that is typed once more expects the same.
    for (const Entry& test : tests) {
        if (!test.is_used) spare.emplace(test.key, Extent{});
    }
    for (const Entry& entry : stored) {
        if (!entry.is_used) unused_.push_back(entry.extent);
        if (const auto found = spare.find(entry.key); found != spare.end()) found->second = entry.extent;
    }
    for (const Entry& test : tests) {
        is_in_learned_order_ = is_in_learned_order_ && test.is_used &&
                               (lines_.empty() || lines_.back().offset < test.extent.offset);
        lines_.push_back(test.is_used ? test.extent : spare.at(test.key));
    }
    return {};
}

std::optional<std::string> Expectations::line_for(std::size_t index) const {
    if (lines_.empty() || lines_[index].size == 0) return std::nullopt;
    return line_at(lines_[index]);
}

Result<std::optional<Outputs>> Expectations::of(const Suite& suite, std::size_t index) const {
    if (is_from_a_script_) return saved_outputs(folder_, suite.universe.test(index), index);
    const std::optional<std::string> line = line_for(index);
    if (!line) return std::nullopt;
    return TRY(decode_expectation(*line, folder_));
}

}  // namespace assay
