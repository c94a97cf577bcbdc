#include "matrix/survey.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <set>

#include "build/cache.h"
#include "suite/learning.h"
#include "support/hash.h"
#include "support/interrupt.h"

namespace assay {
namespace {

std::string stamp_of(const fs::path& path) {
    struct stat status{};
    stat(path.c_str(), &status);
    return fmt::format("{} {} {}.{}", path.native(), status.st_size, status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec);
}

/// Changes with the name, size or time of anything in the folder.
std::string stamp_of_tree(const fs::path& folder) {
    std::set<std::string> stamps;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error); !error && entry != fs::end(entry);
         entry.increment(error)) {
        stamps.insert(stamp_of(entry->path()));
    }
    return digest({stamps.begin(), stamps.end()});
}

std::string stamp_of_libraries(const fs::path& program) {
    const std::string listing = run_tool({{"ldd", program}}).value_or(Finished{}).output;
    std::string stamp;
    for (const std::string_view line : split(listing, '\n')) {
        const std::size_t arrow = line.find("=> ");
        if (arrow != std::string::npos)
            stamp += stamp_of(line.substr(arrow + 3, line.rfind(" (") - arrow - 3));
    }
    return stamp;
}

/// Cells are taken up again only if nothing that they depend on has changed.
Result<std::string> name_for(const SuiteSettings& settings, const fs::path& root,
                             const std::vector<SuiteProgram>& programs, const RunOptions& options) {
    Strings parts = {own_identity(),
                     TRY(digest_of_file(settings.universe)),
                     root,
                     join(settings.scrubbers, "\n"),
                     join(settings.ignored, " "),
                     fmt::format("{} {} {} {}", settings.format, settings.decodes_escapes,
                                 settings.merges_errors, options.timeout.count()),
                     settings.program.empty() ? stamp_of_tree(settings.expectations_folder()) : ""};
    // The files at the top are left out, since the matrix's own log tends to be there.
    std::error_code error;
    std::set<fs::path> folders;
    for (const fs::directory_entry& entry : fs::directory_iterator(root, error)) {
        if (entry.is_directory(error) && !is_among(entry.path().filename().native(), ".git .assay outputs"))
            folders.insert(entry.path());
    }
    for (const fs::path& folder : folders) parts.push_back(stamp_of_tree(folder));
    for (const SuiteProgram& program : programs) {
        parts.push_back(TRY(digest_of_file(program.file)) + stamp_of_libraries(program.file));
        for (const std::string& word : program.words)
            parts.push_back(word + digest_of_file((root / "scripts" / word).lexically_normal()).value_or(""));
    }
    return digest({parts.begin(), parts.end()});
}

Result<> learn_reference(const SuiteSettings& settings, const RunOptions& options) {
    const auto group = TRY(SuiteGroup::open(settings));
    Lesson lesson(*group);
    TRY(lesson.prepare_reference(options));
    if (interrupted()) return {};
    Changes changes;
    TRY(lesson.save(false, changes));
    for (Draft& draft : changes.drafts) TRY(draft.commit());
    return {};
}

/// A cell in the journal. After a test that may have left files, the column cannot be taken up in the middle.
struct Cell {
    bool differs = false;
    bool follows_changes = false;

    char to_byte() const { return static_cast<char>('0' + (differs ? 1 : 0) + (follows_changes ? 2 : 0)); }
    static Cell of(char byte) { return {byte == '1' || byte == '3', byte > '1'}; }
};

/// Gives `add` whether each of the tests differs from its expectation.
Result<> compare_version(const SuiteGroup& group, const SuiteProgram& program,
                         const std::vector<std::size_t>& tests, const RunOptions& options,
                         std::optional<bool> runs_earlier_tests,
                         const std::function<void(std::size_t test, Cell)>& add) {
    Result<> outcome;
    const auto judge = [&](std::size_t test, Observation observation) -> Result<> {
        const Place place = group.suite().universe.place(test);
        const bool follows_changes = observation.follows_changes;
        // Once a version has changed files, a test that cannot run may be its doing.
        if (observation.ending == Ending::Invalid && !follows_changes)
            return fail("with " + shown_path(program.file) + ": " + observation.detail, place);
        const std::optional<Outputs> expected = TRY(group.expectations().of(group.suite(), test));
        if (!expected)
            return fail("this test has no expectation; name the original program with --exe", place);
        // Saved outputs have no status, but a script that saved them did not hang or crash.
        const bool was_finished =
            !expected->status || std::isdigit(static_cast<unsigned char>(expected->status->front())) != 0;
        const bool is_unfinished =
            observation.ending == Ending::Invalid || (!observation.completed() && was_finished);
        add(test, {is_unfinished || !group.comparer().are_same(*expected, Outputs::of(std::move(observation),
                                                                                      program.words.front())),
                   follows_changes});
        return {};
    };
    const auto observe = [&](std::size_t turn, Observation observation) {
        if (outcome) outcome = judge(tests[turn], std::move(observation));
    };
    group.run(program, tests, options, observe, {.runs_earlier_tests = runs_earlier_tests});
    return outcome;
}

/// A test that tells every version from the original may tell the original from itself.
Result<std::vector<std::size_t>> find_flaky(const SuiteGroup& group, const SuiteProgram& original,
                                            const FaultMatrix& matrix, const RunOptions& options) {
    std::vector<std::size_t> suspects;
    for (std::size_t test = 0; test < matrix.tests.size(); ++test) {
        if (std::ranges::all_of(matrix.columns,
                                [&](const std::string& column) { return column[test] == '1'; }))
            suspects.push_back(test);
    }
    std::vector<std::size_t> flaky;
    TRY(compare_version(group, original, suspects, options, std::nullopt, [&](std::size_t test, Cell cell) {
        if (cell.differs) flaky.push_back(test);
    }));
    return flaky;
}

}  // namespace

Result<Survey> survey_versions(SuiteSettings settings, const std::vector<Version>& versions,
                               const RunOptions& options, const SurveyProgress& progress) {
    const Suite suite = TRY(Suite::read(settings));
    const std::size_t size = suite.universe.size();
    if (size == 0) return fail("there are no tests in this universe", {settings.universe});
    std::vector<SuiteProgram> programs;
    for (const Version& version : versions)
        programs.push_back(TRY(SuiteProgram::find(version.program, resolved("."), suite.root)));
    const bool has_original = !settings.program.empty();
    if (has_original)
        programs.push_back(TRY(SuiteProgram::find(settings.program, settings.program_base, suite.root)));
    const fs::path folder =
        TRY(state_folder()) / "cache" / (TRY(name_for(settings, suite.root, programs, options)) + ".matrix");
    std::error_code error;
    fs::create_directory(folder, error);
    if (has_original) settings.expected = folder / "original";
    if (has_original && !path_exists(expectation_file_in(settings.expected))) {
        progress("the original", 0, size * versions.size());
        TRY(learn_reference(settings, options));
    }
    const auto group = TRY(SuiteGroup::open(settings));

    // A byte for each cell, written as soon as it is known.
    const Descriptor journal(open((folder / "cells").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE));
    if (!journal) return fail("cannot write to the cache: " + last_system_error(), {folder});
    Survey survey;
    FaultMatrix& matrix = survey.matrix;
    for (const std::string_view line : suite.universe.lines()) matrix.universe.emplace_back(line);
    for (std::size_t test = 0; test < size; ++test) matrix.tests.emplace_back(suite.universe.line(test));
    std::size_t done = 0;
    for (std::size_t version = 0; version < versions.size() && !interrupted(); ++version) {
        matrix.versions.push_back(versions[version].name);
        std::string& column = matrix.columns.emplace_back(read_from(journal.number(), version * size, size));
        column.resize(size);
        std::vector<std::size_t> open_tests;
        bool has_changes = false;
        for (std::size_t test = 0; test < size; ++test) {
            if (column[test] == '\0') open_tests.push_back(test);
            has_changes = has_changes || Cell::of(column[test]).follows_changes;
            column[test] = Cell{Cell::of(column[test]).differs}.to_byte();
        }
        survey.resumed_cells += size - open_tests.size();
        done += size - open_tests.size();
        const auto add = [&](std::size_t test, Cell cell) {
            column[test] = Cell{cell.differs}.to_byte();
            const char byte = cell.to_byte();
            std::ignore = pwrite(journal.number(), &byte, 1, static_cast<off_t>((version * size) + test));
            progress(versions[version].name, ++done, size * versions.size());
        };
        TRY(compare_version(*group, programs[version], open_tests, options, has_changes, add));
    }
    if (has_original && !interrupted())
        survey.flaky_tests = TRY(find_flaky(*group, programs.back(), matrix, options));
    if (!interrupted()) remove_tree(folder);
    return survey;
}

}  // namespace assay
