#include "isolation/access.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/audit.h>
#include <seccomp.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>

#include <array>
#include <climits>
#include <cstring>
#include <optional>

#include "support/files.h"
#include "support/text.h"

namespace assay {
namespace {

using Argument = std::optional<unsigned>;
constexpr Argument none;
constexpr int fchmodat2_number = 452;

/// Which arguments of a system call name what. Without `folder` a path starts in the working folder.
struct Shape {
    int number;
    Use use;
    Argument folder;
    Argument path;
    Argument flags;  ///< Those of `open` if the use is Write, else the AT_ ones.
    bool follows_link = true;
};

// clang-format off
constexpr auto shapes = std::to_array<Shape>({
    {SYS_open, Use::Write, none, 0, 1}, {SYS_openat, Use::Write, 0, 1, 2}, {SYS_openat2, Use::Write, 0, 1, 2},
    {SYS_creat, Use::Overwrite, none, 0},
    {SYS_stat, Use::Look, none, 0}, {SYS_lstat, Use::Look, none, 0, none, false},
    {SYS_newfstatat, Use::Look, 0, 1, 3}, {SYS_statx, Use::Look, 0, 1, 2}, {SYS_statfs, Use::Look, none, 0},
    {SYS_access, Use::Look, none, 0}, {SYS_faccessat, Use::Look, 0, 1}, {SYS_faccessat2, Use::Look, 0, 1, 3},
    {SYS_readlink, Use::Look, none, 0, none, false}, {SYS_readlinkat, Use::Look, 0, 1, none, false},
    {SYS_execve, Use::Look, none, 0}, {SYS_execveat, Use::Look, 0, 1, 4}, {SYS_chdir, Use::Look, none, 0},
    {SYS_getxattr, Use::Look, none, 0}, {SYS_lgetxattr, Use::Look, none, 0, none, false},
    {SYS_listxattr, Use::Look, none, 0}, {SYS_llistxattr, Use::Look, none, 0, none, false},
    {SYS_inotify_add_watch, Use::Look, none, 1},
    {SYS_getdents, Use::List, 0}, {SYS_getdents64, Use::List, 0},
    {SYS_mkdir, Use::Make, none, 0, none, false}, {SYS_mkdirat, Use::Make, 0, 1, none, false},
    {SYS_mknod, Use::Make, none, 0, none, false}, {SYS_mknodat, Use::Make, 0, 1, none, false},
    {SYS_symlink, Use::Make, none, 1, none, false}, {SYS_symlinkat, Use::Make, 1, 2, none, false},
    {SYS_truncate, Use::Change, none, 0}, {SYS_flock, Use::Change, 0},
    {SYS_chmod, Use::Change, none, 0}, {SYS_fchmod, Use::Change, 0},
    {SYS_fchmodat, Use::Change, 0, 1}, {fchmodat2_number, Use::Change, 0, 1, 3},
    {SYS_chown, Use::Change, none, 0}, {SYS_lchown, Use::Change, none, 0, none, false},
    {SYS_fchown, Use::Change, 0}, {SYS_fchownat, Use::Change, 0, 1, 4},
    {SYS_utime, Use::Change, none, 0}, {SYS_utimes, Use::Change, none, 0},
    {SYS_futimesat, Use::Change, 0, 1}, {SYS_utimensat, Use::Change, 0, 1, 3},
    {SYS_setxattr, Use::Change, none, 0}, {SYS_lsetxattr, Use::Change, none, 0, none, false},
    {SYS_removexattr, Use::Change, none, 0}, {SYS_lremovexattr, Use::Change, none, 0, none, false},
    {SYS_fsetxattr, Use::Change, 0}, {SYS_fremovexattr, Use::Change, 0},
    {SYS_unlink, Use::Remove, none, 0, none, false}, {SYS_rmdir, Use::Remove, none, 0, none, false},
    {SYS_unlinkat, Use::Remove, 0, 1, none, false},
    {SYS_rename, Use::MoveAway, none, 0, none, false}, {SYS_renameat, Use::MoveAway, 0, 1, none, false},
    {SYS_renameat2, Use::MoveAway, 0, 1, none, false},
    {SYS_bind, Use::Share}, {SYS_connect, Use::Share}, {SYS_link, Use::Share}, {SYS_linkat, Use::Share},
    {SYS_shmget, Use::Share}, {SYS_semget, Use::Share}, {SYS_msgget, Use::Share}, {SYS_mq_open, Use::Share},
    {SYS_io_uring_setup, Use::Unknown}, {SYS_chroot, Use::Unknown}, {SYS_mount, Use::Unknown},
});
// clang-format on

void add_rules(scmp_filter_ctx filter, const Shape& shape, Scope scope) {
    const auto add_if = [&](scmp_datum_t mask, scmp_datum_t value) {
        const scmp_arg_cmp condition{*shape.flags, SCMP_CMP_MASKED_EQ, mask, value};
        seccomp_rule_add_array(filter, SCMP_ACT_NOTIFY, shape.number, 1, &condition);
    };
    if (scope == Scope::Writes && (shape.use == Use::Look || shape.use == Use::List)) return;
    if (scope == Scope::Writes && shape.use == Use::Write && shape.number != SYS_openat2) {
        for (const scmp_datum_t flag : std::array<scmp_datum_t, 4>{O_WRONLY, O_RDWR, O_CREAT, O_TRUNC})
            add_if(flag, flag);
    } else if (shape.use == Use::Look && shape.flags) {
        add_if(AT_EMPTY_PATH, 0);  // With that flag it is `fstat`.
    } else {
        seccomp_rule_add_array(filter, SCMP_ACT_NOTIFY, shape.number, 0, nullptr);
    }
}

// libseccomp would load it too, but keeps one listener for the whole process.
std::string make_filter(Scope scope) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    const Result<Descriptor> file = Descriptor::in_memory();
    const bool is_possible =
        filter != nullptr && file && seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_NOTIFY) == 0;
    if (is_possible) {
        for (const Shape& shape : shapes) add_rules(filter, shape, scope);
        seccomp_export_bpf(filter, file->number());
    }
    seccomp_release(filter);
    return is_possible ? read_from(file->number()) : "";
}

/// The memory and descriptors of a thread that waits in a call.
class Caller {
public:
    explicit Caller(const seccomp_notif& call) : call_(call) {}

    std::uint64_t argument(unsigned index) const { return call_.data.args[index]; }

    /// What is not there stays zero. False if this process may not look.
    template <class Data>
    bool read(unsigned index, Data& data) const {
        const iovec local{&data, sizeof data};
        const iovec remote{reinterpret_cast<void*>(argument(index)), sizeof data};
        return process_vm_readv(static_cast<pid_t>(call_.pid), &local, 1, &remote, 1, 0) >= 0 ||
               errno != EPERM;
    }

    std::optional<Access> access(Use use, Argument folder, Argument path, bool follows_link) const {
        std::array<char, PATH_MAX> name{};
        if (path && !read(*path, name)) return Access{Use::Unknown};
        const std::string_view given(name.data(), strnlen(name.data(), name.size()));
        if (is_special(given)) return std::nullopt;
        if (given.starts_with('/')) return Access{use, std::string(given), follows_link, true};
        const int descriptor = folder ? static_cast<int>(argument(*folder)) : AT_FDCWD;
        if (given.empty() && descriptor == AT_FDCWD) return std::nullopt;
        std::error_code error;
        const std::string base =
            fs::read_symlink(descriptor == AT_FDCWD ? fmt::format("/proc/{}/cwd", call_.pid)
                                                    : fmt::format("/proc/{}/fd/{}", call_.pid, descriptor),
                             error);
        if (error && descriptor == AT_FDCWD) return Access{Use::Unknown};
        constexpr std::string_view gone = " (deleted)";
        if (!base.starts_with('/') || (given.empty() && base.ends_with(gone))) return std::nullopt;
        return Access{
            use,
            base.substr(0, base.size() - (base.ends_with(gone) ? gone.size() : 0)).append("/").append(given),
            follows_link};
    }

private:
    const seccomp_notif& call_;
};

std::optional<Access> opening(const Caller& caller, const Shape& shape) {
    std::uint64_t flags = caller.argument(*shape.flags);
    if (shape.number == SYS_openat2) caller.read(*shape.flags, flags);
    const auto has = [&](int flag) { return (static_cast<int>(flags) & flag) == flag; };
    Use use = has(O_WRONLY) || has(O_RDWR) || has(O_TRUNC) ? Use::Change : Use::Look;
    if (has(O_CREAT)) use = has(O_TRUNC) ? Use::Overwrite : Use::Write;
    if (has(O_CREAT | O_EXCL)) use = Use::Make;
    if (has(O_TMPFILE)) use = Use::Look;
    return caller.access(use, shape.folder, shape.path, !has(O_NOFOLLOW) && use != Use::Make);
}

std::optional<Access> arrival(const Caller& caller, const Shape& shape) {
    const std::uint64_t flags = shape.number == SYS_renameat2 ? caller.argument(4) : 0;
    if ((flags & RENAME_EXCHANGE) != 0) return Access{Use::Share};
    const Use use = flags == 0 ? Use::Overwrite : Use::Make;
    std::optional<Access> access =
        shape.folder ? caller.access(use, 2, 3, false) : caller.access(use, none, 1, false);
    if (access) access->is_arrival = true;
    return access;
}

/// The C library talks to the kernel and to the system's daemons for such things as a user's name.
bool is_system_socket(const Caller& caller) {
    sockaddr_un address{};
    caller.read(1, address);
    const std::string_view name(address.sun_path, strnlen(address.sun_path, sizeof address.sun_path));
    return address.sun_family == AF_NETLINK ||
           (address.sun_family == AF_UNIX &&
            (name.contains("/run/nscd/") || name.starts_with("/run/systemd/") || name == "/dev/log"));
}

}  // namespace

const std::string& filter_for(Scope scope) {
    if (scope == Scope::Writes) {
        static const std::string writes = make_filter(scope);
        return writes;
    }
    static const std::string everything = make_filter(scope);
    return everything;
}

std::vector<Access> accesses_of(const seccomp_notif& call) {
    const auto* shape = std::ranges::find(shapes, call.data.nr, &Shape::number);
    if (call.data.arch != AUDIT_ARCH_X86_64 || shape == shapes.end()) return {{Use::Unknown}};
    const Caller caller(call);
    if ((shape->number == SYS_bind || shape->number == SYS_connect) && is_system_socket(caller)) return {};
    if (shape->use == Use::Share || shape->use == Use::Unknown) return {{shape->use}};
    std::vector<Access> accesses;
    const auto add = [&](std::optional<Access> access) {
        if (access) accesses.push_back(std::move(*access));
    };
    const bool stops_at_link = shape->flags && (caller.argument(*shape->flags) & AT_SYMLINK_NOFOLLOW) != 0;
    add(shape->use == Use::Write
            ? opening(caller, *shape)
            : caller.access(shape->use, shape->folder, shape->path, shape->follows_link && !stops_at_link));
    if (shape->use == Use::MoveAway) add(arrival(caller, *shape));
    return accesses;
}

bool is_special(std::string_view path) {
    return (path.starts_with("/dev/") && !is_within(path, "/dev/shm")) || path.starts_with("/proc/") ||
           path.starts_with("/sys/");
}

bool is_within(std::string_view path, std::string_view folder) {
    if (folder.ends_with('/')) folder.remove_suffix(1);
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

}  // namespace assay
