#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <unordered_map>

#include "support/files.h"
#include "support/text.h"

// Files are known here by their real, absolute paths, whichever copy a test has used.
namespace assay {

/// What an attempt left at a path.
struct FileChange {
    std::string path;
    std::string
        kept;  ///< Where it is now; empty if nothing was left. Of a folder only the folder itself is kept.
};

/// All that ties one attempt at a test to other tests.
struct Footprint {
    std::size_t version = 0;  ///< Of the ledger, when the attempt began.
    /// A folder's list of names is its path and a slash, and its count of links is its path and two.
    std::set<std::string> reads;
    std::set<std::string> overwritten;
    std::vector<FileChange> changes;
    std::set<std::string> claims;  ///< The real files that it made, which were not there before.
};

/// The files as the serial script would have them after the tests that are committed so far.
class Ledger {
public:
    /// Changed files are kept in `store`.
    explicit Ledger(fs::path store) : store_(std::move(store)) {}

    /// The path is an empty folder from the start, whatever is really there.
    void start_empty(const std::string& path);
    /// An unused name in the store.
    std::string new_name() { return store_ / std::to_string(names_++); }

    /// Counts the changes.
    std::size_t version() const;
    Strings changed_since(std::size_t version) const;
    /// What to copy for a path; empty for nothing.
    std::string source_of(const std::string& path) const;
    /// Those that exist or have existed.
    std::set<std::string> paths_in(const std::string& folder) const;
    bool is_changed_in_private(const std::string& path) const;
    bool is_made_for_real(const std::string& path) const;
    /// Moves a real file that a test has made into the store.
    void make_private(const std::string& path);

    /// Whether the attempt would have seen the same if it had begun now.
    bool agrees_with(const Footprint& footprint) const;
    void commit(const Footprint& footprint);
    /// Deletes what the attempt made.
    void discard(const Footprint& footprint);
    /// Whether a committed test has looked at something that an earlier one changed.
    bool has_dependence() const { return has_dependence_; }

    /// A real file belongs to the attempt that made it until that is committed or discarded.
    void claim(const std::string& path);
    /// Whether the path or, for a listing, one in it has a claim that is not among `own`.
    bool is_claimed_by_other(const std::string& path, bool is_listing,
                             const std::set<std::string>& own) const;

private:
    std::string source_unlocked(const std::string& path) const;
    void record(const std::string& path, const std::string& source);

    fs::path store_;
    std::atomic<std::size_t> names_ = 0;
    mutable std::mutex guard_;
    std::map<std::string, std::string> sources_;
    Strings emptied_;
    Strings log_;
    std::unordered_map<std::string, std::size_t> changed_in_;
    std::set<std::string> claims_;
    bool has_dependence_ = false;
};

inline std::string parent_of(const std::string& path) {
    return path.substr(0, path.rfind('/'));
}

}  // namespace assay
