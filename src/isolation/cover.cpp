#include "isolation/cover.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

namespace assay {
namespace {

Descriptor own_mounts() {
    return Descriptor(open("/proc/thread-self/ns/mnt", O_RDONLY | O_CLOEXEC));
}

bool separate_mounts() {
    return unshare(CLONE_NEWNS) == 0 && mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0;
}

bool tell_kernel(const char* file, const std::string& text) {
    const Descriptor setting(open(file, O_WRONLY | O_CLOEXEC));
    return write_all(setting.number(), text);
}

/// An ordinary user may mount only in a namespace of users, in which it stays who it is.
bool become_mounter() {
    const auto as_itself = [](unsigned id) { return std::to_string(id) + " " + std::to_string(id) + " 1"; };
    const std::string user = as_itself(geteuid());
    const std::string group = as_itself(getegid());
    // Its other new rights would let Assay open files for a test that the test's shell could not.
    constexpr std::uint32_t rights = CAP_TO_MASK(CAP_SYS_ADMIN) | CAP_TO_MASK(CAP_SYS_CHROOT);
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, 2> kept{{{rights, rights, 0}}};
    return geteuid() != 0 && unshare(CLONE_NEWUSER) == 0 && tell_kernel("/proc/self/setgroups", "deny") &&
           tell_kernel("/proc/self/uid_map", user) && tell_kernel("/proc/self/gid_map", group) &&
           syscall(SYS_capset, &header, kept.data()) == 0 && separate_mounts();
}

/// These steps cannot be taken back, and can fail halfway.
bool works_in_a_child(bool (*step)()) {
    const pid_t child = fork();
    if (child == 0) _exit(step() ? EXIT_SUCCESS : EXIT_FAILURE);
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

bool Cover::is_possible() {
    static const bool is_possible =
        works_in_a_child(separate_mounts) || (works_in_a_child(become_mounter) && become_mounter());
    return is_possible;
}

Cover::Cover(const std::string& root, const std::string& copy)
    : folder_(open(".", O_PATH | O_CLOEXEC)), home_(own_mounts()) {
    if (!home_ || !separate_mounts()) return;
    if (mount(copy.c_str(), root.c_str(), nullptr, MS_BIND, nullptr) == 0) covered_ = own_mounts();
    leave();
}

bool Cover::enter() const {
    return setns(covered_.number(), CLONE_NEWNS) == 0;
}

void Cover::leave() const {
    setns(home_.number(), CLONE_NEWNS);
    std::ignore = fchdir(folder_.number());
}

}  // namespace assay
