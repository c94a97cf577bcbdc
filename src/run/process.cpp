#include "run/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace assay {
namespace {

std::vector<char*> pointers_to(const Strings& strings) {
    std::vector<char*> pointers;
    for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
    return pointers;
}

std::vector<char*> environment_with(const Strings& settings) {
    std::vector<char*> entries = pointers_to(settings);
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
        const auto has_name = [&](const std::string& setting) { return setting.starts_with(name); };
        if (std::ranges::none_of(settings, has_name)) entries.push_back(*entry);
    }
    entries.push_back(nullptr);
    return entries;
}

}  // namespace

std::string describe_signal(int signal) {
    const char* name = sigabbrev_np(signal);
    if (name == nullptr) return "signal " + std::to_string(signal);
    return std::string("SIG") + name + " (" + lower_case(sigdescr_np(signal)) + ")";
}

Status Status::of(int wait_status) {
    return WIFSIGNALED(wait_status) ? Status{.signal = WTERMSIG(wait_status)}
                                    : Status{.code = WEXITSTATUS(wait_status)};
}

std::string Status::describe() const {
    return signal != 0 ? describe_signal(signal) : "exit status " + std::to_string(code);
}

Result<Process> Process::start(const Command& command, const std::vector<int>& descriptors) {
    return spawn(command, descriptors, false);
}

Result<Process> Process::start_interactive(const Command& command, const std::vector<int>& descriptors) {
    return spawn(command, descriptors, true);
}

Result<Process> Process::spawn(const Command& command, const std::vector<int>& descriptors,
                               bool is_interactive) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    if (!is_interactive) {
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    }
    // Copies above the child's numbers, so that setting one descriptor cannot overwrite the source of the
    // next.
    constexpr int lowest_copy = 16;
    std::vector<Descriptor> copies;
    int next = is_interactive ? STDERR_FILENO + 1 : STDOUT_FILENO;
    for (const int descriptor : descriptors) {
        copies.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, lowest_copy));
        posix_spawn_file_actions_adddup2(&actions, copies.back().number(), next++);
    }
    if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
    posix_spawn_file_actions_addclosefrom_np(&actions, next);

    std::vector<char*> arguments = pointers_to(command.arguments);
    arguments.push_back(nullptr);
    pid_t id = 0;
    const int error = posix_spawnp(&id, arguments.front(), &actions, &attributes, arguments.data(),
                                   environment_with(command.environment).data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) {
        errno = error;
        return fail("cannot start " + command.arguments.front() + ": " + last_system_error());
    }
    Process process(id, Descriptor(static_cast<int>(syscall(SYS_pidfd_open, id, 0))));
    if (process.handle_) return process;
    const std::string cause = last_system_error();
    process.reap();
    return fail("cannot watch " + command.arguments.front() + ": " + cause);
}

Process::~Process() {
    if (handle_) reap();
}

std::optional<Status> Process::wait_for(std::chrono::milliseconds patience) {
    pollfd ending{.fd = handle_.number(), .events = POLLIN};
    if (poll(&ending, 1, static_cast<int>(patience.count())) <= 0) return std::nullopt;
    return reap();
}

Status Process::wait() {
    for (;;) {
        if (const auto status = wait_for(std::chrono::minutes(1))) return *status;
    }
}

void Process::send(int signal) const {
    if (handle_) kill(id_, signal);
}

Status Process::reap() {
    // Until the child is reaped, its id cannot name anyone else's process or group.
    kill(-id_, SIGKILL);
    kill(id_, SIGKILL);
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    handle_ = Descriptor();
    return Status::of(status);
}

Result<Finished> run_tool(const Command& command) {
    const Descriptor output = TRY(Descriptor::in_memory());
    const Descriptor errors = TRY(Descriptor::in_memory());
    const Status status = TRY(Process::start(command, {output.number(), errors.number()})).wait();
    return Finished{status, read_from(output.number()), read_from(errors.number())};
}

}  // namespace assay
