#include "isolation/gate.h"

#include <linux/filter.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace assay {
namespace {

/// Linux 6.6 can hand the processor straight from the caller to the keeper and back.
constexpr unsigned long set_listener_flags = SECCOMP_IOW(4, std::uint64_t);
constexpr unsigned long wakes_on_same_processor = 1;

int install(const std::string& filter) {
    sock_fprog program{.len = static_cast<unsigned short>(filter.size() / sizeof(sock_filter)),
                       .filter = reinterpret_cast<sock_filter*>(const_cast<char*>(filter.data()))};
    const auto load = [&](unsigned long more) {
        return static_cast<int>(
            syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                    SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW | more, &program));
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    const int listener = load(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);  // From Linux 5.19.
    return listener >= 0 ? listener : load(0);
}

/// Gives this thread descriptors of its own. A child of another thread could otherwise hold on to a program
/// that the keeper is copying, and the kernel runs no file that is open for writing.
void keep_only(int one, int other) {
    const auto [low, high] = std::minmax({static_cast<unsigned>(one), static_cast<unsigned>(other)});
    if (close_range(high + 1, ~0U, CLOSE_RANGE_UNSHARE) != 0) return;
    close_range(STDERR_FILENO + 1, low - 1, 0);
    close_range(low + 1, high - 1, 0);
}

}  // namespace

Gate::Gate(GateScope scope, Keeper keeper)
    : keeper_(std::move(keeper)), own_thread_(gettid()), closing_(eventfd(0, EFD_CLOEXEC)) {
    const std::string& filter = filter_for(scope);
    if (filter.empty()) return;
    // It starts first, or it would be behind the gate too.
    thread_ = std::jthread([this, installed = installed_.get_future()] {
        unshare(CLONE_FS);  // Only then may the gate's own thread change its mounts.
        started_.set_value();
        installed.wait();
        if (listener_) serve();
    });
    started_.get_future().wait();
    listener_ = Descriptor(install(filter));
    ioctl(listener_.number(), set_listener_flags, wakes_on_same_processor);
    installed_.set_value();
}

Gate::~Gate() {
    eventfd_write(closing_.number(), 1);
}

void Gate::set_watching(bool is_watching) {
    const std::lock_guard lock(guard_);
    watches_own_ = watches_others_ = is_watching;
}

void Gate::set_watching_others() {
    const std::lock_guard lock(guard_);
    watches_own_ = false;
    watches_others_ = true;
}

bool Gate::is_possible() {
    bool is_possible = false;
    std::jthread([&] { is_possible = static_cast<bool>(Gate(GateScope::Writes, {})); }).join();
    return is_possible;
}

bool Gate::take_disturbance() {
    std::ignore = access("/proc/", F_OK);  // A gap in the numbers shows only at the next call.
    const std::lock_guard lock(guard_);
    return std::exchange(is_disturbed_, false);
}

void Gate::serve() {
    keep_only(listener_.number(), closing_.number());
    std::array<pollfd, 2> events{{{listener_.number(), POLLIN}, {closing_.number(), POLLIN}}};
    while (events[1].revents == 0) {
        if (poll(events.data(), events.size(), -1) <= 0 || (events[0].revents & POLLIN) == 0) continue;
        seccomp_notif call{};
        if (ioctl(listener_.number(), SECCOMP_IOCTL_NOTIF_RECV, &call) == 0) answer(call);
    }
}

void Gate::answer(const seccomp_notif& call) {
    const std::lock_guard lock(guard_);
    const bool is_own = std::cmp_equal(call.pid, own_thread_);
    const bool is_watched = is_own ? watches_own_ : watches_others_;
    const bool is_allowed = is_watched ? keeper_(accesses_of(call)) : is_own;
    std::uint64_t id = call.id;
    // While the call waits, its thread's id cannot be anyone else's.
    if (!is_allowed && !is_own && ioctl(listener_.number(), SECCOMP_IOCTL_NOTIF_ID_VALID, &id) == 0)
        kill(static_cast<pid_t>(call.pid), SIGKILL);
    seccomp_notif_resp response{.id = call.id,
                                .error = is_allowed ? 0 : -EROFS,
                                .flags = is_allowed ? std::uint32_t{SECCOMP_USER_NOTIF_FLAG_CONTINUE} : 0};
    const bool is_answered = ioctl(listener_.number(), SECCOMP_IOCTL_NOTIF_SEND, &response) == 0;
    is_disturbed_ = is_disturbed_ || !is_answered || (last_call_ && call.id != *last_call_ + 1);
    last_call_ = call.id;
}

}  // namespace assay
