#include "cli/selection.h"

#include <map>
#include <set>

#include "build/settings.h"
#include "report/console.h"
#include "run/test_files.h"
#include "support/parallel.h"

namespace assay {
namespace {

/// What is asked of one file. Several paths can name it, and their tests add up.
struct Request {
    bool is_whole = false;
    Strings names;               ///< The parts of ids after `::`.
    std::set<fs::path> sources;  ///< It is asked for if it tests one of these.
};

using Requests = std::map<fs::path, Request>;

std::vector<fs::path> default_files(const Settings& settings, Conclusion& conclusion) {
    std::vector<fs::path> files;
    for (const fs::path& path : settings.test_paths()) {
        if (!path_exists(path) && !settings.has_own_test_paths()) continue;
        const Result<std::vector<fs::path>> found = find_test_files(path, table_extension);
        found ? append(files, *found) : conclusion.add(found.error());
    }
    return files;
}

/// Where the tests of a source can be, even if the working folder is deep in the project.
std::vector<fs::path> files_near(const fs::path& source, const Settings& settings, Conclusion& conclusion) {
    std::vector<fs::path> files = default_files(settings, conclusion);
    for (fs::path folder = source.parent_path(); files.empty() && folder.has_relative_path();
         folder = folder.parent_path()) {
        files = find_test_files(folder / "tests", table_extension).value_or(files);
        if (path_exists(folder / ".git")) break;
    }
    return files;
}

Requests requests_for(const Strings& paths, const Settings& settings, Conclusion& conclusion) {
    Requests requests;
    if (paths.empty()) {
        for (const fs::path& file : default_files(settings, conclusion)) requests[file].is_whole = true;
    }
    for (const std::string& path : paths) {
        const std::size_t colons = path.rfind("::");
        if (colons != std::string::npos && !path_exists(path)) {
            requests[resolved(path.substr(0, colons))].names.push_back(path.substr(colons + 2));
        } else if ((path.ends_with(".c") || path.ends_with(".h")) && fs::is_regular_file(path)) {
            for (const fs::path& file : files_near(resolved(path), settings, conclusion))
                requests[file].sources.insert(resolved(path));
        } else if (const Result<std::vector<fs::path>> found = find_test_files(path, table_extension)) {
            for (const fs::path& file : *found) requests[file].is_whole = true;
        } else {
            conclusion.add(found.error());
        }
    }
    return requests;
}

/// Each path and name must select something, or a typo would pass unseen beside the others.
Result<> narrow(TableGroup& group, const Request& request, const Selection& selection) {
    std::set<std::string> unused(request.names.begin(), request.names.end());
    const bool is_whole = request.is_whole || request.sources.contains(group.recipe().front().path);
    if (is_whole && unused.empty() && selection.patterns.empty() && selection.row == 0) return {};
    group.select([&](std::size_t test) {
        const std::string id = group.id(test);
        bool is_named = is_whole;
        for (const std::string& name : request.names) {
            if (name != group.table().function && !id.ends_with("::" + name)) continue;
            is_named = true;
            unused.erase(name);
        }
        const auto is_in_id = [&](const std::string& pattern) { return id.contains(pattern); };
        return is_named && (selection.row == 0 || group.row_index(test) + 1 == selection.row) &&
               (selection.patterns.empty() || std::ranges::any_of(selection.patterns, is_in_id));
    });
    if (unused.empty()) return {};
    return fail("it has no test " + *unused.begin(), {group.table().path});
}

}  // namespace

SelectedTests::SelectedTests(const Arguments& arguments, Conclusion& conclusion) {
    const Result<Settings> settings = Settings::load(arguments.flags);
    if (!settings) {
        conclusion.add(settings.error());
        return;
    }
    const Requests by_file = requests_for(arguments.selection.paths, *settings, conclusion);
    const std::vector<std::pair<fs::path, Request>> requests(by_file.begin(), by_file.end());
    std::set<fs::path> untested;
    for (const auto& [file, request] : requests)
        untested.insert(request.sources.begin(), request.sources.end());
    std::vector<Result<Table>> tables(requests.size());
    in_parallel(requests.size(), arguments.running.jobs,
                [&](std::size_t index) { tables[index] = read_table(requests[index].first); });
    for (std::size_t index = 0; index < requests.size(); ++index) {
        if (!tables[index]) {
            conclusion.add(tables[index].error());
            continue;
        }
        Recipe recipe = tables[index]->recipe;
        untested.erase(recipe.front().path);
        for (SourceFile& file : recipe) file.flags = settings->flags_for(file.path).value_or(file.flags);
        auto group = std::make_unique<TableGroup>(std::move(*tables[index]), std::move(recipe));
        if (const Result<> narrowed = narrow(*group, requests[index].second, arguments.selection); !narrowed)
            conclusion.add(narrowed.error());
        if (group->size() != 0) tables_.push_back(std::move(group));
    }
    for (const fs::path& source : untested)
        conclusion.add({"no table tests this source; `assay discover` writes some", {source}});
    if (tables_.empty() && !conclusion.has_errors()) {
        print_error({requests.empty() ? "there are no tests here; `assay discover FILE.c` writes some"
                                      : "the selection matches no test; `assay list` names them"});
    }
}

std::vector<TableGroup*> SelectedTests::tables() const {
    std::vector<TableGroup*> tables;
    tables.reserve(tables_.size());
    for (const auto& table : tables_) tables.push_back(table.get());
    return tables;
}

std::vector<Group*> SelectedTests::groups() const {
    const std::vector<TableGroup*> all = tables();
    return {all.begin(), all.end()};
}

std::size_t SelectedTests::size() const {
    std::size_t total = 0;
    for (const auto& table : tables_) total += table->size();
    return total;
}

}  // namespace assay
