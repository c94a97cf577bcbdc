#pragma once

#include <sys/stat.h>

#include <optional>
#include <set>

#include "isolation/ledger.h"

namespace assay {

/// A private copy of the file system under a prefix, as a ledger has it. A file is copied when it is asked
/// for, so the size of the root costs nothing. Paths are the real ones, and the top folder's is empty.
class Mirror {
public:
    Mirror(std::string prefix, std::string root, Ledger& ledger);

    void set_covering() { is_covering_ = true; }

    /// Takes note of what has been committed, and gives the version that the copy now stands for.
    std::size_t catch_up();
    /// Its folder must have been brought.
    void bring(const std::string& path);
    /// Enough of a folder's content for it to be listed or, with `folders_only`, for its links to be counted.
    void bring_names(const std::string& folder, bool folders_only = false);
    void bring_tree(const std::string& path, const std::function<bool(const std::string&)>& is_left_out);
    /// Copies the root at once, so that reads need not be watched. With `may_leave_large`, it gives false if
    /// it has left a large folder to be brought on demand.
    bool bring_everything(bool may_leave_large);

    /// Moves what is at these paths to the ledger's store, and so leaves the copy as it was before.
    std::vector<FileChange> take(const std::set<std::string>& written);
    /// The paths below a folder, as the copy has them now.
    Strings paths_below(const std::string& path) const;

    /// Empty unless something could not be copied.
    const std::string& trouble() const { return trouble_; }

private:
    void copy(const std::string& source, const std::string& path);
    void copy_file(const std::string& source, const std::string& place, const struct stat& status,
                   std::error_code& error);
    std::string target_for(const std::string& source, const std::string& path) const;
    std::string reachable(const std::string& path) const;
    void forget(const std::string& path);
    void erase(const std::string& path);
    void bring_with_folders(const std::string& path);
    void bring_with_targets(const std::string& path);
    bool is_system(const std::string& path) const;

    std::string prefix_;
    std::string root_;
    bool is_covering_ = false;  ///< It is mounted over the real root.
    Ledger& ledger_;
    std::size_t version_ = 0;
    std::set<std::string> current_;
    std::set<std::string> listed_;
    std::set<std::string> counted_;
    /// When everything is copied at once, a file with several names stays one file.
    std::optional<std::map<std::pair<dev_t, ino_t>, std::string>> first_names_;
    std::string trouble_;
};

/// Whether the path is one of those that a system is installed in.
bool is_installed(std::string_view path);

}  // namespace assay
