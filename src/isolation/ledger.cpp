#include "isolation/ledger.h"

#include <sys/stat.h>

#include <ranges>

#include "isolation/access.h"

namespace assay {
namespace {

/// Whether it makes no difference to a test that overwrites the path.
bool is_plain(const std::string& source) {
    struct stat status{};
    return lstat(source.c_str(), &status) != 0 ||
           (S_ISREG(status.st_mode) && (status.st_mode & S_IRWXU) == (S_IRUSR | S_IWUSR));
}

}  // namespace

void Ledger::start_empty(const std::string& path) {
    std::error_code error;
    fs::create_directories(sources_[path] = new_name(), error);
    emptied_.push_back(path);
}

std::size_t Ledger::version() const {
    const std::lock_guard lock(guard_);
    return log_.size();
}

Strings Ledger::changed_since(std::size_t version) const {
    const std::lock_guard lock(guard_);
    return {log_.begin() + static_cast<std::ptrdiff_t>(version), log_.end()};
}

std::string Ledger::source_of(const std::string& path) const {
    const std::lock_guard lock(guard_);
    return source_unlocked(path);
}

std::string Ledger::source_unlocked(const std::string& path) const {
    if (const auto found = sources_.find(path); found != sources_.end()) return found->second;
    const auto holds_it = [&](const std::string& folder) { return is_within(path, folder); };
    if (std::ranges::any_of(emptied_, holds_it)) return {};
    // Where a test has put a folder in the place of a link, what the real link leads to is not in it.
    std::error_code error;
    const std::string folder = parent_of(path);
    return folder.empty() || fs::canonical(folder, error) == folder ? path : "";
}

std::set<std::string> Ledger::paths_in(const std::string& folder) const {
    std::set<std::string> paths;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder + "/", error))
        paths.insert(entry.path());
    const std::lock_guard lock(guard_);
    for (auto entry = sources_.upper_bound(folder + "/");
         entry != sources_.end() && is_within(entry->first, folder); ++entry) {
        if (parent_of(entry->first) == folder) paths.insert(entry->first);
    }
    return paths;
}

bool Ledger::is_changed_in_private(const std::string& path) const {
    const std::lock_guard lock(guard_);
    return changed_in_.contains(path) && source_unlocked(path) != path;
}

bool Ledger::is_made_for_real(const std::string& path) const {
    const std::lock_guard lock(guard_);
    return changed_in_.contains(path) && source_unlocked(path) == path;
}

void Ledger::make_private(const std::string& path) {
    const std::lock_guard lock(guard_);
    if (const std::string kept = new_name(); move_tree(path, kept)) record(path, kept);
}

bool Ledger::agrees_with(const Footprint& footprint) const {
    const std::lock_guard lock(guard_);
    const auto has_changed = [&](const std::string& path) {
        const auto found = changed_in_.find(path);
        return found != changed_in_.end() && found->second > footprint.version;
    };
    const auto is_in_the_way = [&](const std::string& path) {
        return has_changed(path) && !is_plain(source_unlocked(path));
    };
    return std::ranges::none_of(footprint.reads, has_changed) &&
           std::ranges::none_of(footprint.overwritten, is_in_the_way);
}

void Ledger::commit(const Footprint& footprint) {
    const std::lock_guard lock(guard_);
    has_dependence_ = has_dependence_ || std::ranges::any_of(footprint.reads, [&](const std::string& path) {
                          return changed_in_.contains(path);
                      });
    std::error_code error;
    const auto exists = [&](const std::string& path) { return fs::exists(fs::symlink_status(path, error)); };
    for (const auto& [path, kept] : footprint.changes) {
        const std::string old = source_unlocked(path);
        if (kept.empty() && !exists(old)) continue;
        const bool counts_as_link = fs::is_directory(fs::symlink_status(old, error)) !=
                                    fs::is_directory(fs::symlink_status(kept, error));
        if (old != path) fs::remove(old, error);
        record(path, kept);
        if (counts_as_link) changed_in_[parent_of(path) + "//"] = log_.size();
    }
    for (const std::string& path : footprint.claims) {
        claims_.erase(path);
        if (exists(path)) record(path, path);
    }
}

void Ledger::record(const std::string& path, const std::string& source) {
    sources_[path] = source;
    log_.push_back(path);
    changed_in_[path] = changed_in_[parent_of(path) + "/"] = log_.size();
}

void Ledger::discard(const Footprint& footprint) {
    const std::lock_guard lock(guard_);
    for (const FileChange& change : footprint.changes) remove_tree(change.kept);
    for (const std::string& path : std::views::reverse(footprint.claims)) {
        claims_.erase(path);
        remove_tree(path);
    }
}

void Ledger::claim(const std::string& path) {
    const std::lock_guard lock(guard_);
    claims_.insert(path);
}

bool Ledger::is_claimed_by_other(const std::string& path, bool is_listing,
                                 const std::set<std::string>& own) const {
    const std::lock_guard lock(guard_);
    if (!is_listing) return claims_.contains(path) && !own.contains(path);
    return std::ranges::any_of(
        claims_, [&](const std::string& claim) { return parent_of(claim) == path && !own.contains(claim); });
}

}  // namespace assay
