#include "discover/shelf.h"

namespace assay {
namespace {

/// A name of C++ has much that a file's should not.
std::string file_name_for(const std::string& function) {
    constexpr std::size_t longest = 100;
    std::string name;
    for (const char letter : replace_all(replace_all(function, "std::", ""), "::", ".")) {
        const auto code = static_cast<unsigned char>(letter);
        const bool is_plain =
            std::isalnum(code) != 0 || letter == '_' || letter == '.' || letter == '$' || code > 127;
        if (is_plain || letter == '~') name += letter == '~' ? "destroy-" : std::string(1, letter);
        if (!is_plain && !name.ends_with('-')) name += '-';
    }
    if (function.contains(':') || function.contains('(')) name.resize(std::min(name.size(), longest));
    return name.substr(0, name.find_last_not_of('-') + 1);
}

std::vector<fs::path> entries_of(const fs::path& folder) {
    std::error_code error;
    std::vector<fs::path> entries(fs::directory_iterator(folder, error), {});
    std::ranges::sort(entries);
    return entries;
}

}  // namespace

Result<Shelf> Shelf::open(const fs::path& root, const fs::path& source, std::set<std::string>& taken) {
    const std::vector<fs::path> folders = entries_of(root);
    for (unsigned attempt = 1;; ++attempt) {
        std::string name = source.filename();
        if (attempt > 1)
            name = source.parent_path().filename().string() + "-" + name +
                   (attempt > 2 ? "-" + std::to_string(attempt) : "");
        Shelf shelf;
        shelf.folder_ = root / name;
        bool is_free = !taken.contains(lower_case(name));
        for (const fs::path& path : entries_of(shelf.folder_)) {
            if (!is_free || !path.native().ends_with(table_extension)) continue;
            Table table = TRY(read_table(path));
            shelf.file_names_.insert(lower_case(path.filename().native()));
            if (table.recipe.front().path == source) shelf.tables_.emplace(table.function, std::move(table));
        }
        const auto differs_in_case = [&](const fs::path& other) {
            return other.filename() != name && lower_case(other.filename().native()) == lower_case(name);
        };
        is_free = is_free && shelf.file_names_.empty() && std::ranges::none_of(folders, differs_in_case);
        if (!is_free && shelf.tables_.empty()) continue;
        taken.insert(lower_case(name));
        return shelf;
    }
}

Table Shelf::table_for(const std::string& function) {
    if (const auto found = tables_.find(function); found != tables_.end()) return found->second;
    for (unsigned attempt = 1;; ++attempt) {
        const std::string name = file_name_for(function) +
                                 (attempt > 1 ? "-" + std::to_string(attempt) : "") +
                                 std::string(table_extension);
        if (file_names_.insert(lower_case(name)).second)
            return {.path = folder_ / name, .function = function};
    }
}

}  // namespace assay
