#include "run/test_files.h"

#include <set>

#include "run/process.h"

namespace assay {
namespace {

std::set<fs::path> ignored_under(const fs::path& folder) {
    std::set<fs::path> ignored;
    const auto listed = run_tool({{"git", "-C", folder, "ls-files", "-z", "--others", "--ignored",
                                   "--exclude-standard", "--directory"}});
    if (!listed || !listed->status.is_clean()) return ignored;
    for (std::string_view name : split(listed->output, '\0')) {
        if (name.ends_with('/')) name.remove_suffix(1);
        // A folder that was asked for is searched even if git ignores all of it.
        if (name == ".") return {};
        ignored.insert(folder / name);
    }
    return ignored;
}

}  // namespace

bool is_test_file(const fs::path& path) {
    const std::string name = lower_case(path.native());
    return name.ends_with(".rows.json") || name.ends_with(".tst") || name.ends_with(".w");
}

bool is_named_as_universe(const fs::path& path) {
    const std::string name = lower_case(path.filename().native());
    return name == "universe" || name.ends_with(".universe");
}

Result<std::vector<fs::path>> find_test_files(const fs::path& path) {
    const fs::path root = resolved(path);
    std::error_code error;
    if (!path_exists(root)) return fail("there is no such file or folder", {path});
    if (!fs::is_directory(root, error)) {
        if (is_test_file(path) || is_named_as_universe(path)) return std::vector{root};
        return fail(
            "this is no kind of test that Assay knows; their names end in .rows.json, .tst or .w, and a "
            "universe needs --exe",
            {path});
    }
    const std::set<fs::path> ignored = ignored_under(root);
    std::vector<fs::path> files;
    std::set<fs::path> visited = {root};
    fs::recursive_directory_iterator entry(root, fs::directory_options::follow_directory_symlink, error);
    for (; !error && entry != fs::end(entry); entry.increment(error)) {
        std::error_code unreadable;
        const bool is_folder = entry->is_directory(unreadable);
        const bool is_passed_over =
            ignored.contains(entry->path()) || is_among(entry->path().filename().native(), ".git .assay");
        if (is_folder && (is_passed_over || !visited.insert(resolved(entry->path())).second))
            entry.disable_recursion_pending();
        if (!is_folder && !is_passed_over &&
            (is_test_file(entry->path()) || is_named_as_universe(entry->path())))
            files.push_back(resolved(entry->path()));
    }
    if (error) return fail("cannot search it for tests: " + error.message(), {path});
    return files;
}

}  // namespace assay
