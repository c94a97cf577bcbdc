#include "build/undo.h"

#include <ranges>

#include "build/cache.h"
#include "support/archive.h"
#include "support/hash.h"

namespace assay {
namespace {

/// The digests of a file before and after it was changed. An empty one stands for no file.
struct Step {
    std::string path;
    std::string before;
    std::string after;

    void serialize(auto& archive) { archive(path, before, after); }
};

/// Holds the journal, and each old content under its digest.
Result<fs::path> undo_folder() {
    return TRY(state_folder()) / "undo";
}

Result<std::string> digest_if_there(const fs::path& path) {
    return path_exists(path) ? digest_of_file(path) : "";
}

Result<Step> keep(const fs::path& path, const fs::path& folder, std::string after) {
    Step step{path, TRY(digest_if_there(path)), std::move(after)};
    std::error_code error;
    if (!step.before.empty())
        fs::copy_file(path, folder / step.before, fs::copy_options::skip_existing, error);
    if (error) return fail("cannot keep a copy of it: " + error.message(), {path});
    return step;
}

Result<> erase(const fs::path& path) {
    std::error_code error;
    if (!fs::remove(path, error) && error) return fail("cannot delete it: " + error.message(), {path});
    fs::remove(path.parent_path(), error);  // Only an empty folder goes.
    return {};
}

}  // namespace

Result<> Changes::add(const fs::path& path, std::string_view text) {
    if (text.empty()) {
        deletions.push_back(path);
        return {};
    }
    drafts.push_back(TRY(Draft::of(path)));
    drafts.back().write(text);
    return drafts.back().close();
}

Result<> apply_undoably(Changes changes) {
    if (changes.drafts.empty() && changes.deletions.empty()) return {};
    const fs::path folder = TRY(undo_folder());
    std::error_code error;
    fs::remove_all(folder, error);
    fs::create_directory(folder, error);
    std::vector<Step> journal;
    for (Draft& draft : changes.drafts) {
        TRY(draft.close());
        journal.push_back(TRY(keep(draft.target(), folder, TRY(digest_of_file(draft.own_path())))));
    }
    for (const fs::path& path : changes.deletions) journal.push_back(TRY(keep(path, folder, "")));
    TRY(replace_file(folder / "journal", pack(journal)));
    for (Draft& draft : changes.drafts) TRY(draft.commit());
    for (const fs::path& path : changes.deletions) TRY(erase(path));
    return {};
}

Result<std::vector<fs::path>> undo_changes() {
    const fs::path folder = TRY(undo_folder());
    const auto journal = unpack<std::vector<Step>>(read_file(folder / "journal").value_or(""));
    if (!journal) return fail("there is nothing to undo");
    std::vector<fs::path> restored;
    for (const Step& step : *journal) {
        const std::string now = TRY(digest_if_there(step.path));
        if (now != step.after && now != step.before)
            return fail("it has been changed since, so nothing is undone", {step.path});
        restored.emplace_back(step.path);
    }
    for (const Step& step : std::views::reverse(*journal))
        TRY(step.before.empty() ? erase(step.path)
                                : replace_file(step.path, TRY(read_file(folder / step.before))));
    std::error_code error;
    fs::remove_all(folder, error);
    return restored;
}

}  // namespace assay
