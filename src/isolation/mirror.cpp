#include "isolation/mirror.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <ranges>

#include "isolation/access.h"

namespace assay {
namespace {

std::optional<struct stat> status_of(const std::string& path) {
    struct stat status{};
    return lstat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

mode_t type_of(const std::string& path) {
    const auto status = status_of(path);
    return status ? status->st_mode & S_IFMT : 0;
}

void restore(const std::string& path, const struct stat& status) {
    const std::array<timespec, 2> times{status.st_atim, status.st_mtim};
    if (!S_ISLNK(status.st_mode)) chmod(path.c_str(), status.st_mode);
    utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
}

/// Lets a folder be changed, also a read-only one, without a trace in its mode or time.
void unnoticed_in(const std::string& folder, const auto& change) {
    const auto status = status_of(folder);
    if (!status || !S_ISDIR(status->st_mode)) return;
    if ((status->st_mode & S_IRWXU) != S_IRWXU) chmod(folder.c_str(), S_IRWXU);
    change();
    restore(folder, *status);
}

bool is_small(const fs::path& path) {
    constexpr std::uintmax_t most_bytes = std::uintmax_t{128} << 20;
    constexpr std::uintmax_t cost_of_a_file = 16384;
    std::error_code error;
    if (!fs::is_directory(path, error)) return fs::file_size(path, error) < most_bytes || error;
    std::uintmax_t bytes = 0;
    fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied, error);
    for (; !error && entry != fs::end(entry) && bytes < most_bytes; entry.increment(error)) {
        std::error_code unreadable;
        bytes += cost_of_a_file + (entry->is_regular_file(unreadable) ? entry->file_size(unreadable) : 0);
    }
    return bytes < most_bytes;
}

}  // namespace

bool is_installed(std::string_view path) {
    return path.size() > 1 &&
           is_among(path.substr(0, path.find('/', 1)), "/usr /lib /lib64 /bin /sbin /etc /dev /proc /sys");
}

Mirror::Mirror(std::string prefix, std::string root, Ledger& ledger)
    : prefix_(std::move(prefix)),
      root_(std::move(root)),
      ledger_(ledger),
      version_(ledger.version()),
      current_{""} {
    remove_tree(prefix_);
    mkdir(prefix_.c_str(), ACCESSPERMS);
    bring_with_folders(root_);
}

bool Mirror::is_system(const std::string& path) const {
    const bool is_scratch = path == parent_of(prefix_);
    return is_scratch || (is_installed(path) && !is_within(path, root_) && !is_within(root_, path));
}

std::size_t Mirror::catch_up() {
    for (const std::string& path : ledger_.changed_since(version_)) {
        if (type_of(ledger_.source_of(path)) == S_IFDIR || type_of(prefix_ + path) == S_IFDIR)
            counted_.erase(parent_of(path));
        forget(path);
        ++version_;
    }
    return version_;
}

void Mirror::forget(const std::string& path) {
    current_.erase(path);
    listed_.erase(parent_of(path));
}

void Mirror::erase(const std::string& path) {
    remove_tree(prefix_ + path);
    for (std::set<std::string>* paths : {&current_, &listed_, &counted_}) {
        paths->erase(path);
        paths->erase(paths->lower_bound(path + "/"), paths->lower_bound(path + char{'/' + 1}));
    }
}

void Mirror::bring(const std::string& path) {
    if (current_.contains(path)) return;
    const std::string source = ledger_.source_of(path);
    if (type_of(source) != 0 || type_of(prefix_ + path) != 0)
        unnoticed_in(prefix_ + parent_of(path), [&] { copy(source, path); });
    current_.insert(path);
}

void Mirror::copy(const std::string& source, const std::string& path) {
    const std::string place = prefix_ + path;
    auto status = status_of(source);
    const mode_t type = status ? status->st_mode & S_IFMT : 0;
    // A file is filled where it stands, since its folder may be in the middle of being listed.
    if (type != type_of(place) || (type != S_IFDIR && type != S_IFREG)) erase(path);
    if (!status) return;
    std::error_code error;
    if (is_system(path) || (type == S_IFREG && access(source.c_str(), R_OK) != 0))
        return fs::create_symlink(reachable(source), place, error);
    switch (type) {
    case S_IFDIR: fs::create_directory(place, error); break;
    case S_IFIFO: mkfifo(place.c_str(), 0); break;
    case S_IFREG: copy_file(source, place, *status, error); break;
    case S_IFLNK: fs::create_symlink(target_for(source, path), place, error); break;
    default: return fs::create_symlink(reachable(source), place, error);
    }
    if (geteuid() == 0) std::ignore = lchown(place.c_str(), status->st_uid, status->st_gid);
    // The copy is the user's own, and must not be open to changes that the file is closed to.
    const bool is_closed =
        status->st_uid != geteuid() && access(source.c_str(), W_OK) != 0 && errno == EACCES;
    if (is_closed && is_within(path, root_ + "/inputs")) status->st_mode &= ~mode_t{S_IWUSR};
    restore(place, *status);
    // A source that has gone was replaced by a later commit, which makes the attempt void.
    if (error && type_of(source) != 0)
        trouble_ = "cannot make a private copy of " + path + ": " + error.message();
}

void Mirror::copy_file(const std::string& source, const std::string& place, const struct stat& status,
                       std::error_code& error) {
    if (first_names_ && status.st_nlink > 1) {
        const auto [first, is_new] = first_names_->emplace(std::pair(status.st_dev, status.st_ino), place);
        if (!is_new) return fs::create_hard_link(first->second, place, error);
    }
    chmod(place.c_str(), S_IRWXU);
    fs::copy_file(source, place, fs::copy_options::overwrite_existing, error);
}

/// A link of the user's must not lead a test back to the user's files.
std::string Mirror::target_for(const std::string& source, const std::string& path) const {
    std::error_code error;
    const std::string target = fs::read_symlink(source, error);
    if (!is_covering_ || !is_within(path, root_))
        return target.starts_with('/') && !is_system(target) ? prefix_ + target : target;
    const std::string whole = (fs::path(parent_of(path)) / target).lexically_normal();
    return source != path || is_within(whole, root_) || is_system(whole) ? target : prefix_ + whole;
}

/// Of what cannot be copied, such as a socket. This process's first thread is under no cover.
std::string Mirror::reachable(const std::string& path) const {
    return is_covering_ && is_within(path, root_) ? "/proc/" + std::to_string(getpid()) + "/root" + path
                                                  : path;
}

void Mirror::bring_names(const std::string& folder, bool folders_only) {
    if (!(folders_only ? counted_ : listed_).insert(folder).second) return;
    for (const std::string& path : ledger_.paths_in(folder)) {
        if (current_.contains(path)) continue;
        const mode_t type = type_of(ledger_.source_of(path));
        if (folders_only && type != S_IFDIR && type_of(prefix_ + path) != S_IFDIR) continue;
        if (type == S_IFREG && type_of(prefix_ + path) == 0) {
            unnoticed_in(prefix_ + folder, [&] { mknod((prefix_ + path).c_str(), S_IFREG | S_IRWXU, 0); });
        } else if (type != S_IFREG || type_of(prefix_ + path) != S_IFREG) {
            bring(path);
        }
    }
}

void Mirror::bring_tree(const std::string& path, const std::function<bool(const std::string&)>& is_left_out) {
    if (is_left_out(path)) return;
    bring(path);
    if (type_of(prefix_ + path) != S_IFDIR) return;
    for (const std::string& inner : ledger_.paths_in(path)) bring_tree(inner, is_left_out);
}

Strings Mirror::paths_below(const std::string& path) const {
    Strings paths;
    if (type_of(prefix_ + path) != S_IFDIR) return paths;
    std::error_code error;
    fs::recursive_directory_iterator entry(prefix_ + path, fs::directory_options::skip_permission_denied,
                                           error);
    for (; !error && entry != fs::end(entry); entry.increment(error))
        paths.push_back(entry->path().native().substr(prefix_.size()));
    return paths;
}

void Mirror::bring_with_folders(const std::string& path) {
    if (path.empty()) return;
    bring_with_folders(parent_of(path));
    bring(path);
}

void Mirror::bring_with_targets(const std::string& path) {
    bring_with_folders(path);
    bring_tree(path, [](const std::string&) { return false; });
    Strings paths = paths_below(path);
    paths.push_back(path);
    for (const std::string& link : paths) {
        if (type_of(prefix_ + link) != S_IFLNK) continue;
        std::error_code error;
        const std::string target = fs::canonical(link, error);
        const bool is_wanted =
            !error && !is_system(target) && !is_within(root_, target) && !current_.contains(target);
        if (is_wanted && (link == root_ + "/inputs" || is_small(target))) bring_with_targets(target);
    }
}

bool Mirror::bring_everything(bool may_leave_large) {
    first_names_.emplace();
    bool is_whole = true;
    for (const std::string& path : ledger_.paths_in(root_)) {
        const std::string name = fs::path(path).filename();
        if (name == ".assay") continue;
        const bool is_left = may_leave_large && !is_among(name, "inputs scripts outputs") && !is_small(path);
        is_left ? void(is_whole = false) : bring_with_targets(path);
    }
    if (!is_whole) return false;
    for (const std::string& path : ledger_.changed_since(0)) {
        if (ledger_.is_changed_in_private(path)) bring_with_folders(path);
    }
    for (const std::string& folder : current_) {
        if (!folder.empty() && type_of(prefix_ + folder) != S_IFDIR) continue;
        unnoticed_in(prefix_ + folder, [&] {
            for (const std::string& path : ledger_.paths_in(folder)) {
                if (ledger_.source_of(path) == path && !is_within(path, root_))
                    std::ignore = symlink(path.c_str(), (prefix_ + path).c_str());
            }
        });
    }
    return true;
}

std::vector<FileChange> Mirror::take(const std::set<std::string>& written) {
    std::vector<FileChange> changes;
    for (const std::string& path : std::views::reverse(written)) {
        const std::string place = prefix_ + path;
        FileChange& change = changes.emplace_back(FileChange{path});
        std::error_code error;
        // Below a link, the path now names another file.
        const bool is_itself = fs::canonical(parent_of(place), error) == parent_of(place);
        if (const auto status = is_itself ? status_of(place) : std::nullopt) {
            change.kept = ledger_.new_name();
            unnoticed_in(parent_of(place), [&] {
                if (S_ISDIR(status->st_mode)) {
                    fs::create_directory(change.kept, error);
                } else if (S_ISLNK(status->st_mode)) {
                    fs::create_symlink(replace_all(fs::read_symlink(place, error).native(), prefix_, ""),
                                       change.kept, error);
                } else {
                    fs::rename(place, change.kept, error);
                }
                if (S_ISDIR(status->st_mode) || S_ISLNK(status->st_mode)) {
                    restore(change.kept, *status);
                    if (!is_within(root_, path)) erase(path);
                }
            });
            if (error) trouble_ = "cannot keep " + path + " for later tests: " + error.message();
        }
        if (type_of(ledger_.source_of(path)) == S_IFDIR) counted_.erase(parent_of(path));
        forget(path);
    }
    return changes;
}

}  // namespace assay
