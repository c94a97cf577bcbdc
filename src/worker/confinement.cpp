#include "worker/confinement.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <memory>

#include "run/worker_link.h"

namespace assay {
namespace {

constexpr std::string_view harmless =
    "read pread64 lseek close fstat newfstatat statx stat access readlink getcwd mmap munmap mremap mprotect "
    "madvise "
    "brk rt_sigaction rt_sigreturn sigaltstack getpid gettid getuid geteuid getrlimit sched_yield "
    "sched_getaffinity sysinfo uname clock_gettime gettimeofday getrandom seccomp exit exit_group";

class Filter {
public:
    explicit Filter(std::uint32_t otherwise) : context_(seccomp_init(otherwise), seccomp_release) {}

    /// A rule that cannot be added leaves the call to the default, and some architectures lack some calls.
    void add(std::uint32_t action, std::string_view call,
             std::initializer_list<scmp_arg_cmp> conditions = {}) {
        seccomp_rule_add_array(context_.get(), action,
                               seccomp_syscall_resolve_name(std::string(call).c_str()),
                               static_cast<unsigned>(conditions.size()), conditions.begin());
    }

    Result<> load() {
        const int error = seccomp_load(context_.get());
        if (error == 0) return {};
        return fail(std::string("the kernel refuses the seccomp filter that confines the code: ") +
                    std::strerror(-error));
    }

private:
    std::unique_ptr<void, decltype(&seccomp_release)> context_;
};

scmp_arg_cmp argument_is(unsigned argument, int value) {
    return {argument, SCMP_CMP_EQ, static_cast<scmp_datum_t>(value), 0};
}

scmp_arg_cmp only_reads(unsigned argument) {
    return {argument, SCMP_CMP_MASKED_EQ, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY};
}

}  // namespace

Result<> confine() {
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);

    Filter filter(SCMP_ACT_TRAP);
    for (const std::string_view call : split(harmless, ' ')) filter.add(SCMP_ACT_ALLOW, call);
    for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO, message_descriptor}) {
        filter.add(SCMP_ACT_ALLOW, "write", {argument_is(0, descriptor)});
    }
    filter.add(SCMP_ACT_ALLOW, "writev", {argument_is(0, STDERR_FILENO)});
    filter.add(SCMP_ACT_ALLOW, "open", {only_reads(1)});
    filter.add(SCMP_ACT_ALLOW, "openat", {only_reads(2)});
    filter.add(SCMP_ACT_ALLOW, "tgkill", {argument_is(0, getpid())});
    filter.add(SCMP_ACT_ALLOW, "process_vm_readv", {argument_is(0, getpid())});
    filter.add(SCMP_ACT_ALLOW, "prlimit64", {argument_is(2, 0)});
    filter.add(SCMP_ACT_ALLOW, "futex", {argument_is(1, FUTEX_WAKE_PRIVATE)});
    filter.add(SCMP_ACT_ALLOW, "prctl", {argument_is(0, PR_SET_NO_NEW_PRIVS)});
    filter.add(SCMP_ACT_ERRNO(0), "rt_sigprocmask");  // A blocked SIGSYS would end the worker, not the call.
    filter.add(SCMP_ACT_ERRNO(ENOTTY), "ioctl");
    return filter.load();
}

Result<> forbid_opening_files() {
    Filter filter(SCMP_ACT_ALLOW);
    filter.add(SCMP_ACT_TRAP, "open");
    filter.add(SCMP_ACT_TRAP, "openat");
    return filter.load();
}

}  // namespace assay
