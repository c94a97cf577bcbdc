#include "run/test_files.h"

#include <set>

#include "run/process.h"
#include "support/parallel.h"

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

/// A suite's outputs can be copies of checked files.
bool holds_stored_outputs(const fs::path& folder) {
    return folder.filename() == "large" && path_exists(folder.parent_path() / "expectations.jsonl");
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

Result<std::vector<fs::path>> files_under(const fs::path& folder,
                                          const std::function<bool(const fs::path&)>& is_folder_left_out) {
    const fs::path root = resolved(folder);
    const std::set<fs::path> ignored = ignored_under(root);
    std::vector<fs::path> files;
    std::set<fs::path> visited = {root};
    std::error_code error;
    fs::recursive_directory_iterator entry(root, fs::directory_options::follow_directory_symlink, error);
    for (; !error && entry != fs::end(entry); entry.increment(error)) {
        std::error_code unreadable;
        const fs::path& path = entry->path();
        const bool is_passed_over =
            ignored.contains(path) || is_among(path.filename().native(), ".git .assay");
        if (!entry->is_directory(unreadable)) {
            if (!is_passed_over) files.push_back(path);
        } else if (is_passed_over || is_folder_left_out(path) || !visited.insert(resolved(path)).second) {
            entry.disable_recursion_pending();
        }
    }
    if (error) return fail("cannot search it: " + error.message(), {folder});
    return files;
}

Result<std::vector<fs::path>> find_test_files(const fs::path& path,
                                              const std::function<bool(const fs::path&)>& has_test_inside) {
    const fs::path root = resolved(path);
    const auto is_known_by_name = [](const fs::path& file) {
        return is_test_file(file) || is_named_as_universe(file);
    };
    std::error_code error;
    if (!path_exists(root)) return fail("there is no such file or folder", {path});
    if (!fs::is_directory(root, error)) {
        if (is_known_by_name(path) || has_test_inside(path)) return std::vector{root};
        return fail(
            "this is no kind of test that Assay knows; their names end in .rows.json, .tst or .w, a checked "
            "file has the line BEGIN ASSAY BLOCK with code below it, a universe needs --exe, and a TTF BLOCK "
            "is for assay tablix2_test",
            {path});
    }
    std::vector<fs::path> candidates = TRY(files_under(path, holds_stored_outputs));
    std::erase_if(candidates, [&](const fs::path& file) {
        std::error_code unreadable;
        return is_among(lower_case(file.extension().native()), ".md .markdown") ||
               (!is_known_by_name(file) && !fs::is_regular_file(file, unreadable));
    });
    in_parallel(candidates.size(), available_cores(), [&](std::size_t index) {
        fs::path& file = candidates[index];
        file = is_known_by_name(file) || has_test_inside(file) ? resolved(file) : "";
    });
    std::erase(candidates, "");
    return candidates;
}

}  // namespace assay
