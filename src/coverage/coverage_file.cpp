#include "coverage/coverage_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <map>
#include <set>

#include "build/flags.h"
#include "model/json.h"
#include "support/hash.h"
#include "support/parallel.h"

namespace assay {
namespace {

constexpr int coverage_version = 1;
constexpr std::string_view format_name = "assay coverage";

/// The names of the branch lists that the file has.
Result<std::set<std::string>> survey(const fs::path& path, std::string_view text) {
    std::set<std::string> units;
    std::size_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        if (trimmed(line).empty() && number != 1) continue;
        const Result<Value> record = parse_value(line);
        if (number == 1) {
            const Value* format = record ? record->find("format") : nullptr;
            const Value* version = record ? record->find("version") : nullptr;
            if (format == nullptr || format->bytes != format_name || version == nullptr)
                return fail("this is not a coverage file of Assay's", {path, 1});
            if (version->integer != coverage_version) {
                return fail(fmt::format("its version is {}, and this Assay reads version {}",
                                        to_json(*version), coverage_version),
                            {path, 1});
            }
        } else if (!record || record->find("unit") == nullptr) {
            return fail("this line of the coverage file is damaged", {path, number});
        } else if (record->find("branches") != nullptr) {
            units.insert(record->find("unit")->bytes);
        }
    }
    return units;
}

struct Recording {
    std::string unit;
    std::string branches;
    std::string tests;
};

Result<Recording> record(Group& group, const fs::path& folder, Seconds timeout) {
    std::vector<std::size_t> tests;
    for (std::size_t test = 0; test < group.size(); ++test) {
        if (!group.judge_unrunnable(test)) tests.push_back(test);
    }
    if (tests.empty()) return Recording{};
    const TracedBatch traced = TRY(group.traced_batch(tests));
    std::map<Goal, std::size_t> numbers;
    Strings branches;
    for (const Site& site : traced.unit->sites) {
        for (Goal goal = site.first_goal; goal < site.first_goal + site.goal_count(); ++goal) {
            if (!site.is_branch(goal) && site.kind != SiteKind::Entry) continue;
            numbers.emplace(goal, branches.size());
            branches.push_back(fmt::format(
                R"({{"file": {}, "line": {}, "function": {}, "kind": "{}", "when": {}}})",
                json_string(portable_path(site.place.file, folder)), site.line_of(goal),
                json_string(traced.unit->functions[site.function].name),
                site.kind == SiteKind::Entry ? "call" : "branch", json_string(site.describe(goal))));
        }
    }
    Recording recording{.branches = join(branches, ", ")};
    recording.unit = digest({recording.branches});
    supervise(traced.batch, timeout, [&](std::size_t index, const Observation& observation) {
        std::set<std::size_t> taken;
        for (const Goal goal : observation.goals) {
            if (numbers.contains(goal)) taken.insert(numbers.at(goal));
        }
        recording.tests +=
            fmt::format("{{\"test\": {}, \"unit\": \"{}\", \"completed\": {}, \"taken\": [{}]}}\n",
                        json_string(group.id(tests[index])), recording.unit, observation.completed(),
                        fmt::join(taken, ", "));
    });
    return recording;
}

Result<std::string> content_of(const fs::path& path) {
    return path_exists(path) ? read_text_file(path) : "";
}

}  // namespace

Result<> check_coverage_file(const fs::path& path) {
    const std::string text = TRY(content_of(path));
    if (!text.empty()) TRY(survey(path, text));
    return {};
}

Result<> append_coverage(const fs::path& path, const std::vector<Group*>& groups, const RunOptions& options) {
    const fs::path folder = resolved(path).parent_path();
    std::vector<Result<Recording>> recordings(groups.size());
    in_parallel(groups.size(), options.jobs, [&](std::size_t index) {
        recordings[index] = record(*groups[index], folder, options.timeout);
    });

    // The file is replaced whole, so runs that share it take turns by locking its folder.
    std::error_code error;
    fs::create_directories(folder, error);
    const Descriptor lock(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
    flock(lock.number(), LOCK_EX);
    std::string text = TRY(content_of(path));
    if (text.empty())
        text = fmt::format(R"({{"format": "{}", "version": {}}})", format_name, coverage_version);
    std::set<std::string> units = TRY(survey(path, text));
    if (!text.ends_with('\n')) text += '\n';
    for (Result<Recording>& result : recordings) {
        const Recording recording = TRY(std::move(result));
        if (!recording.tests.empty() && units.insert(recording.unit).second) {
            text +=
                fmt::format("{{\"unit\": \"{}\", \"branches\": [{}]}}\n", recording.unit, recording.branches);
        }
        text += recording.tests;
    }
    return replace_file(path, text);
}

}  // namespace assay
