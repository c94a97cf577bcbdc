#include "build/undo.h"

#include "build/cache.h"
#include "support/archive.h"

namespace assay {
namespace {

/// A file before and after it was replaced. An empty text stands for no file.
struct Replacement {
    std::string path;
    std::string before;
    std::string after;

    void serialize(auto& archive) { archive(path, before, after); }
};

Result<fs::path> journal_path() {
    return TRY(state_folder()) / "undo";
}

Result<> put(const fs::path& path, const std::string& text) {
    if (!text.empty()) return replace_file(path, text);
    std::error_code error;
    if (!fs::remove(path, error) && error) return fail("cannot delete it: " + error.message(), {path});
    fs::remove(path.parent_path(), error);  // Only an empty folder goes.
    return {};
}

}  // namespace

Result<> replace_undoably(const std::map<fs::path, std::string>& files) {
    if (files.empty()) return {};
    std::vector<Replacement> journal;
    for (const auto& [path, text] : files) journal.push_back({path, TRY(read_file(path)), text});
    TRY(replace_file(TRY(journal_path()), pack(journal)));
    for (const Replacement& replacement : journal) TRY(put(replacement.path, replacement.after));
    return {};
}

Result<std::vector<fs::path>> undo_replacement() {
    const fs::path path = TRY(journal_path());
    const auto journal = unpack<std::vector<Replacement>>(read_file(path).value_or(""));
    if (!journal) return fail("there is nothing to undo");
    for (const Replacement& replacement : *journal) {
        const std::string now = path_exists(replacement.path) ? TRY(read_file(replacement.path)) : "";
        if (now != replacement.after && now != replacement.before)
            return fail("it has been changed since, so nothing is undone", {replacement.path});
    }
    std::vector<fs::path> restored;
    for (const Replacement& replacement : *journal) {
        TRY(put(replacement.path, replacement.before));
        restored.emplace_back(replacement.path);
    }
    std::error_code error;
    fs::remove(path, error);
    return restored;
}

}  // namespace assay
