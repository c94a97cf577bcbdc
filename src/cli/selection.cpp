#include "cli/selection.h"

#include <map>
#include <set>

#include "build/settings.h"
#include "checked/checked_group.h"
#include "report/console.h"
#include "run/test_files.h"
#include "spec/spec_group.h"
#include "suite/suite_group.h"
#include "support/parallel.h"
#include "table/table_group.h"

namespace assay {
namespace {

/// What is asked of one file. Several paths can name it, and their tests add up.
struct Request {
    bool is_whole = false;
    Strings names;                    ///< The parts of ids after `::`.
    std::optional<fs::path> changes;  ///< The change file of a web.
    bool is_named = false;            ///< It was not merely found in a folder.
    std::set<fs::path> sources;       ///< It is asked for if it tests one of these.
};

using Requests = std::map<fs::path, Request>;

std::vector<fs::path> default_files(const Settings& settings, Conclusion& conclusion) {
    std::vector<fs::path> files;
    for (const fs::path& path : settings.test_paths()) {
        if (!path_exists(path) && !settings.has_own_test_paths()) continue;
        const Result<std::vector<fs::path>> found = find_test_files(path, has_block);
        found ? append(files, *found) : conclusion.add(found.error());
    }
    return files;
}

/// Where the tests of a source can be, even if the working folder is deep in the project.
std::vector<fs::path> files_near(const fs::path& source, const Settings& settings, Conclusion& conclusion) {
    std::vector<fs::path> files = default_files(settings, conclusion);
    for (fs::path folder = source.parent_path(); files.empty() && folder.has_relative_path();
         folder = folder.parent_path()) {
        files = find_test_files(folder / "tests", has_block).value_or(files);
        if (path_exists(folder / ".git")) break;
    }
    return files;
}

/// A universe can have any name.
Result<std::vector<fs::path>> files_at(const fs::path& path, const Settings& settings, bool can_be_universe) {
    std::vector<fs::path> files;
    for (const SuiteSettings& suite : settings.suites()) {
        if (*suite.universe.lexically_relative(resolved(path)).begin() != "..")
            files.push_back(suite.universe);
    }
    std::error_code error;
    if (fs::is_regular_file(path, error) && (can_be_universe || !files.empty()))
        return std::vector{resolved(path)};
    append(files, TRY(find_test_files(path, has_block)));
    return files;
}

Requests requests_for(const Arguments& arguments, const Settings& settings, Conclusion& conclusion) {
    const Strings& paths = arguments.selection.paths;
    const bool can_be_universe = !arguments.suite.program.empty() || !arguments.suite.format.empty();
    Requests requests;
    if (paths.empty()) {
        for (const fs::path& file : default_files(settings, conclusion)) requests[file].is_whole = true;
        for (const SuiteSettings& suite : settings.suites()) requests[suite.universe].is_whole = true;
    }
    fs::path previous;
    for (const std::string& path : paths) {
        const std::size_t colons = path.rfind("::");
        const std::string extension = lower_case(fs::path(path).extension().native());
        if (colons != std::string::npos && !path_exists(path)) {
            requests[resolved(path.substr(0, colons))].names.push_back(path.substr(colons + 2));
        } else if (extension == ".ch") {
            if (!is_web(previous)) conclusion.add({"a change file has to follow its web", {path}});
            if (is_web(previous)) requests[resolved(previous)].changes = resolved(path);
        } else if (is_among(extension, ".c .h .cpp .cc .cxx .hpp") && fs::is_regular_file(path)) {
            for (const fs::path& file : files_near(resolved(path), settings, conclusion))
                requests[file].sources.insert(resolved(path));
            if (has_block(path)) requests[resolved(path)].is_whole = true;
        } else if (const Result<std::vector<fs::path>> found = files_at(path, settings, can_be_universe)) {
            for (const fs::path& file : *found) requests[file].is_whole = true;
            if (requests.contains(resolved(path))) requests[resolved(path)].is_named = true;
        } else {
            conclusion.add(found.error());
        }
        previous = path.substr(0, colons);
    }
    return requests;
}

/// Each path and name must select something, or a typo would pass unseen beside the others.
Result<> narrow(Group& group, const fs::path& file, const Request& request, const Selection& selection) {
    std::set<std::string> unused(request.names.begin(), request.names.end());
    const bool is_whole =
        request.is_whole || std::ranges::any_of(request.sources, [&](const fs::path& source) {
            return group.tests_source(source);
        });
    if (is_whole && unused.empty() && selection.patterns.empty() && selection.row == 0) return {};
    group.select([&](std::size_t test) {
        const std::string id = group.id(test);
        bool is_named = is_whole;
        for (const std::string& name : request.names) {
            if (!id.ends_with("::" + name) && !id.contains("::" + name + "/")) continue;
            is_named = true;
            unused.erase(name);
        }
        const auto is_in_id = [&](const std::string& pattern) { return id.contains(pattern); };
        return is_named && (selection.row == 0 || group.index_of(test) + 1 == selection.row) &&
               (selection.patterns.empty() || std::ranges::any_of(selection.patterns, is_in_id));
    });
    if (unused.empty()) return {};
    return fail("it has no test " + *unused.begin(), {file});
}

Result<std::unique_ptr<Group>> open_file(const fs::path& file, const Request& request,
                                         const Settings& settings, const Arguments& arguments) {
    if (lower_case(file.native()).ends_with(table_extension)) {
        Table table = TRY(read_table(file));
        Recipe recipe = table.recipe;
        for (SourceFile& source : recipe)
            source.flags = settings.flags_for(source.path).value_or(source.flags);
        return std::make_unique<TableGroup>(std::move(table), std::move(recipe));
    }
    const bool is_configured = settings.find_suite(file) != nullptr;
    if (!is_configured && has_block(file)) {
        if (is_test_file(file) && !read_spec(file, request.changes).value_or(Spec{}).tests.empty())
            return fail("a spec cannot also be a checked file; move the ASSAY BLOCK to a file of its own",
                        {file});
        return TRY(CheckedGroup::open(file, arguments.oracles));
    }
    if (is_configured || !is_test_file(file))
        return TRY(
            SuiteGroup::open(suite_settings(file, settings, arguments), !arguments.coverage_file.empty()));
    // A web that is only found need not be meant for testing, or even be whole.
    const bool is_passed_over =
        is_web(file) && !request.is_named && !read_file(file).value_or("").contains("\\begintest");
    return std::make_unique<SpecGroup>(
        is_passed_over ? Spec{.path = file} : TRY(read_spec(file, request.changes)), settings,
        arguments.specs);
}

}  // namespace

SuiteSettings suite_settings(const fs::path& universe, const Settings& settings, const Arguments& arguments) {
    const SuiteSettings& given = arguments.suite;
    const SuiteSettings* configured = settings.find_suite(universe);
    SuiteSettings suite = configured != nullptr ? *configured : SuiteSettings{.universe = universe};
    if (!given.program.empty()) {
        suite.program = given.program;
        suite.program_base = resolved(".");
    }
    if (!given.root.empty()) suite.root = given.root;
    if (!given.expected.empty()) suite.expected = resolved(given.expected);
    if (!given.format.empty()) suite.format = given.format;
    suite.decodes_escapes = suite.decodes_escapes || given.decodes_escapes;
    suite.merges_errors = suite.merges_errors || given.merges_errors;
    append(suite.scrubbers, given.scrubbers);
    append(suite.ignored, given.ignored);
    suite.options_given = given.options_given;
    return suite;
}

SelectedTests::SelectedTests(const Arguments& arguments, Conclusion& conclusion) {
    const Result<Settings> settings = Settings::load(arguments.flags);
    if (!settings) {
        conclusion.add(settings.error());
        return;
    }
    Requests by_file = requests_for(arguments, *settings, conclusion);
    // A universe that is only found, and has neither a program nor expectations, is just a file.
    std::erase_if(by_file, [&](const auto& entry) {
        const auto& [file, request] = entry;
        if (!is_named_as_universe(file) || request.is_named || !request.names.empty() || has_block(file))
            return false;
        const SuiteSettings suite = suite_settings(file, *settings, arguments);
        return !request.is_whole || (settings->find_suite(file) == nullptr && suite.program.empty() &&
                                     !path_exists(suite.expectations_folder()));
    });
    const std::vector<std::pair<fs::path, Request>> requests(by_file.begin(), by_file.end());
    std::set<fs::path> untested;
    for (const auto& [file, request] : requests)
        untested.insert(request.sources.begin(), request.sources.end());
    std::vector<Result<std::unique_ptr<Group>>> opened(requests.size());
    in_parallel(requests.size(), arguments.running.jobs, [&](std::size_t index) {
        opened[index] = open_file(requests[index].first, requests[index].second, *settings, arguments);
    });
    for (std::size_t index = 0; index < requests.size(); ++index) {
        if (!opened[index]) {
            conclusion.add(opened[index].error());
            continue;
        }
        Group& group = **opened[index];
        std::erase_if(untested, [&](const fs::path& source) { return group.tests_source(source); });
        const Result<> narrowed =
            narrow(group, requests[index].first, requests[index].second, arguments.selection);
        if (!narrowed) conclusion.add(narrowed.error());
        if (group.size() != 0) groups_.push_back(std::move(*opened[index]));
    }
    std::set<fs::path> folders;
    for (const SuiteGroup* suite : groups<SuiteGroup>()) {
        if (folders.insert(suite->expectations().folder()).second) continue;
        conclusion.add(
            {"two universes cannot share one folder of expectations", {suite->expectations().folder()}});
        groups_.clear();
        break;
    }
    for (const fs::path& source : untested)
        conclusion.add({"nothing tests this source; `assay discover` writes some tests", {source}});
    if (groups_.empty() && !conclusion.has_errors()) {
        print_error({requests.empty() ? "there are no tests here; `assay discover FILE.c` writes some"
                                      : "the selection matches no test; `assay list` names them"});
    }
}

std::size_t SelectedTests::size() const {
    std::size_t total = 0;
    for (const auto& group : groups_) total += group->size();
    return total;
}

}  // namespace assay
