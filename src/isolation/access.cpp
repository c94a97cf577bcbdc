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
    PathUse use;
    Argument folder;
    Argument path;
    Argument flags;  ///< Those of `open` if the use is Write, else the AT_ ones.
    bool follows_link = true;
};

// clang-format off
constexpr auto shapes = std::to_array<Shape>({
    {SYS_open, PathUse::Write, none, 0, 1}, {SYS_openat, PathUse::Write, 0, 1, 2}, {SYS_openat2, PathUse::Write, 0, 1, 2},
    {SYS_creat, PathUse::Overwrite, none, 0},
    {SYS_stat, PathUse::Look, none, 0}, {SYS_lstat, PathUse::Look, none, 0, none, false},
    {SYS_newfstatat, PathUse::Look, 0, 1, 3}, {SYS_statx, PathUse::Look, 0, 1, 2}, {SYS_statfs, PathUse::Look, none, 0},
    {SYS_access, PathUse::Look, none, 0}, {SYS_faccessat, PathUse::Look, 0, 1}, {SYS_faccessat2, PathUse::Look, 0, 1, 3},
    {SYS_readlink, PathUse::Look, none, 0, none, false}, {SYS_readlinkat, PathUse::Look, 0, 1, none, false},
    {SYS_execve, PathUse::Look, none, 0}, {SYS_execveat, PathUse::Look, 0, 1, 4}, {SYS_chdir, PathUse::Look, none, 0},
    {SYS_getxattr, PathUse::Look, none, 0}, {SYS_lgetxattr, PathUse::Look, none, 0, none, false},
    {SYS_listxattr, PathUse::Look, none, 0}, {SYS_llistxattr, PathUse::Look, none, 0, none, false},
    {SYS_inotify_add_watch, PathUse::Look, none, 1},
    {SYS_getdents, PathUse::List, 0}, {SYS_getdents64, PathUse::List, 0},
    {SYS_mkdir, PathUse::Make, none, 0, none, false}, {SYS_mkdirat, PathUse::Make, 0, 1, none, false},
    {SYS_mknod, PathUse::Make, none, 0, none, false}, {SYS_mknodat, PathUse::Make, 0, 1, none, false},
    {SYS_symlink, PathUse::Make, none, 1, none, false}, {SYS_symlinkat, PathUse::Make, 1, 2, none, false},
    {SYS_truncate, PathUse::Change, none, 0}, {SYS_flock, PathUse::Change, 0},
    {SYS_chmod, PathUse::Change, none, 0}, {SYS_fchmod, PathUse::Change, 0},
    {SYS_fchmodat, PathUse::Change, 0, 1}, {fchmodat2_number, PathUse::Change, 0, 1, 3},
    {SYS_chown, PathUse::Change, none, 0}, {SYS_lchown, PathUse::Change, none, 0, none, false},
    {SYS_fchown, PathUse::Change, 0}, {SYS_fchownat, PathUse::Change, 0, 1, 4},
    {SYS_utime, PathUse::Change, none, 0}, {SYS_utimes, PathUse::Change, none, 0},
    {SYS_futimesat, PathUse::Change, 0, 1}, {SYS_utimensat, PathUse::Change, 0, 1, 3},
    {SYS_setxattr, PathUse::Change, none, 0}, {SYS_lsetxattr, PathUse::Change, none, 0, none, false},
    {SYS_removexattr, PathUse::Change, none, 0}, {SYS_lremovexattr, PathUse::Change, none, 0, none, false},
    {SYS_fsetxattr, PathUse::Change, 0}, {SYS_fremovexattr, PathUse::Change, 0},
    {SYS_unlink, PathUse::Remove, none, 0, none, false}, {SYS_rmdir, PathUse::Remove, none, 0, none, false},
    {SYS_unlinkat, PathUse::Remove, 0, 1, none, false},
    {SYS_rename, PathUse::MoveAway, none, 0, none, false}, {SYS_renameat, PathUse::MoveAway, 0, 1, none, false},
    {SYS_renameat2, PathUse::MoveAway, 0, 1, none, false},
    {SYS_bind, PathUse::Share}, {SYS_connect, PathUse::Share}, {SYS_link, PathUse::Share}, {SYS_linkat, PathUse::Share},
    {SYS_shmget, PathUse::Share}, {SYS_semget, PathUse::Share}, {SYS_msgget, PathUse::Share}, {SYS_mq_open, PathUse::Share},
    {SYS_io_uring_setup, PathUse::Unknown}, {SYS_chroot, PathUse::Unknown}, {SYS_mount, PathUse::Unknown},
});
// clang-format on

void add_rules(scmp_filter_ctx filter, const Shape& shape, GateScope scope) {
    const auto add_if = [&](scmp_datum_t mask, scmp_datum_t value) {
        const scmp_arg_cmp condition{*shape.flags, SCMP_CMP_MASKED_EQ, mask, value};
        seccomp_rule_add_array(filter, SCMP_ACT_NOTIFY, shape.number, 1, &condition);
    };
    if (scope == GateScope::Writes && (shape.use == PathUse::Look || shape.use == PathUse::List)) return;
    if (scope == GateScope::Writes && shape.use == PathUse::Write && shape.number != SYS_openat2) {
        for (const scmp_datum_t flag : std::array<scmp_datum_t, 4>{O_WRONLY, O_RDWR, O_CREAT, O_TRUNC})
            add_if(flag, flag);
    } else if (shape.use == PathUse::Look && shape.flags) {
        add_if(AT_EMPTY_PATH, 0);  // With that flag it is `fstat`.
    } else {
        seccomp_rule_add_array(filter, SCMP_ACT_NOTIFY, shape.number, 0, nullptr);
    }
}

// libseccomp would load it too, but keeps one listener for the whole process.
std::string make_filter(GateScope scope) {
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

    std::optional<Access> access(PathUse use, Argument folder, Argument path, bool follows_link) const {
        std::array<char, PATH_MAX> name{};
        if (path && !read(*path, name)) return Access{PathUse::Unknown};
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
        if (error && descriptor == AT_FDCWD) return Access{PathUse::Unknown};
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
    PathUse use = has(O_WRONLY) || has(O_RDWR) || has(O_TRUNC) ? PathUse::Change : PathUse::Look;
    if (has(O_CREAT)) use = has(O_TRUNC) ? PathUse::Overwrite : PathUse::Write;
    if (has(O_CREAT | O_EXCL)) use = PathUse::Make;
    if (has(O_TMPFILE)) use = PathUse::Look;
    return caller.access(use, shape.folder, shape.path, !has(O_NOFOLLOW) && use != PathUse::Make);
}

std::optional<Access> arrival(const Caller& caller, const Shape& shape) {
    const std::uint64_t flags = shape.number == SYS_renameat2 ? caller.argument(4) : 0;
    if ((flags & RENAME_EXCHANGE) != 0) return Access{PathUse::Share};
    const PathUse use = flags == 0 ? PathUse::Overwrite : PathUse::Make;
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

const std::string& filter_for(GateScope scope) {
    if (scope == GateScope::Writes) {
        static const std::string writes = make_filter(scope);
        return writes;
    }
    static const std::string everything = make_filter(scope);
    return everything;
}

std::vector<Access> accesses_of(const seccomp_notif& call) {
    const auto* shape = std::ranges::find(shapes, call.data.nr, &Shape::number);
    if (call.data.arch != AUDIT_ARCH_X86_64 || shape == shapes.end()) return {{PathUse::Unknown}};
    const Caller caller(call);
    if ((shape->number == SYS_bind || shape->number == SYS_connect) && is_system_socket(caller)) return {};
    if (shape->use == PathUse::Share || shape->use == PathUse::Unknown) return {{shape->use}};
    std::vector<Access> accesses;
    const auto add = [&](std::optional<Access> access) {
        if (access) accesses.push_back(std::move(*access));
    };
    const bool stops_at_link = shape->flags && (caller.argument(*shape->flags) & AT_SYMLINK_NOFOLLOW) != 0;
    add(shape->use == PathUse::Write
            ? opening(caller, *shape)
            : caller.access(shape->use, shape->folder, shape->path, shape->follows_link && !stops_at_link));
    if (shape->use == PathUse::MoveAway) add(arrival(caller, *shape));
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
