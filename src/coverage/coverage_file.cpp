#include "coverage/coverage_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <set>

#include "build/flags.h"
#include "model/json.h"
#include "support/draft.h"
#include "support/hash.h"
#include "support/parallel.h"
#include "support/spool.h"

namespace assay {
namespace {

constexpr int coverage_version = 1;
constexpr std::string_view format_name = "assay coverage";

/// The names of the branch lists that the file has. `copy` gets each of its lines.
Result<std::set<std::string>> survey(const fs::path& path,
                                     const std::function<void(std::string_view)>& copy) {
    std::set<std::string> units;
    if (!path_exists(path)) return units;
    TRY(read_lines(path, [&](std::string_view line, std::size_t number, Extent) -> Result<> {
        copy(line);
        if (trimmed(line).empty() && number != 1) return {};
        const Result<Value> record = parse_value(line);
        if (number == 1) return check_heading(record, format_name, coverage_version, "a coverage file", path);
        if (!record || record->find("unit") == nullptr)
            return fail("this line of the coverage file is damaged", {path, number});
        if (record->find("branches") != nullptr) units.insert(record->find("unit")->bytes);
        return {};
    }));
    return units;
}

/// The lines of one group. They wait in a file, since a large suite has more than memory should hold.
struct Recording {
    std::string unit;
    std::string branches;
    Spool spool;
    std::vector<Extent> tests;
};

Result<Recording> record(Group& group, const fs::path& folder, const RunOptions& options) {
    std::vector<std::size_t> tests;
    for (std::size_t test = 0; test < group.size(); ++test) {
        if (!group.judge_unrunnable(test)) tests.push_back(test);
    }
    if (tests.empty()) return Recording{};
    Tracing tracing = TRY(group.trace(tests, options));
    Strings branches;
    for (Branch& branch : tracing.branches) {
        branch.file = portable_path(branch.file, folder);
        branches.push_back(to_json(branch));
    }
    Recording recording{.branches = join(branches, ", ")};
    recording.unit = digest({recording.branches});
    Result<Extent> added;
    tracing.observe([&](std::size_t index, const Observation& observation) {
        if (!added) return;
        const std::set<Goal> taken(observation.goals.begin(), observation.goals.end());
        added = recording.spool.add(
            fmt::format("{{\"test\": {}, \"unit\": \"{}\", \"completed\": {}, \"taken\": [{}]}}\n",
                        json_string(group.id(tests[index])), recording.unit, observation.completed(),
                        fmt::join(taken, ", ")));
        if (added) recording.tests.push_back(*added);
    });
    TRY(added);
    return recording;
}

}  // namespace

Result<> check_coverage_file(const fs::path& path) {
    TRY(survey(path, [](std::string_view) {}));
    return {};
}

Result<> append_coverage(const fs::path& path, const std::vector<Group*>& groups, const RunOptions& options) {
    const fs::path folder = resolved(path).parent_path();
    std::vector<Result<Recording>> recordings(groups.size());
    in_parallel(groups.size(), options.jobs,
                [&](std::size_t index) { recordings[index] = record(*groups[index], folder, options); });

    // The file is replaced whole, so runs that share it take turns by locking its folder.
    std::error_code error;
    fs::create_directories(folder, error);
    const Descriptor lock(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
    flock(lock.number(), LOCK_EX);
    Draft draft = TRY(Draft::of(path));
    bool is_new = true;
    std::set<std::string> units = TRY(survey(path, [&](std::string_view line) {
        is_new = false;
        draft.write(line);
        draft.write("\n");
    }));
    if (is_new)
        draft.write(fmt::format("{{\"format\": \"{}\", \"version\": {}}}\n", format_name, coverage_version));
    for (Result<Recording>& result : recordings) {
        const Recording recording = TRY(std::move(result));
        if (!recording.tests.empty() && units.insert(recording.unit).second)
            draft.write(fmt::format("{{\"unit\": \"{}\", \"branches\": [{}]}}\n", recording.unit,
                                    recording.branches));
        for (const Extent line : recording.tests) draft.write(recording.spool.read(line));
    }
    return draft.commit();
}

}  // namespace assay
