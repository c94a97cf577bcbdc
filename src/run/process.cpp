#include "run/process.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace assay {
namespace {

std::vector<char*> pointers_to(const Strings& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<char*> environment_with(const Strings& settings) {
    std::vector<char*> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view name(*entry, std::strcspn(*entry, "="));
        const auto has_name = [&](std::string_view setting) {
            return setting.starts_with(name) &&
                   (setting.size() == name.size() || setting[name.size()] == '=');
        };
        if (std::ranges::none_of(settings, has_name)) entries.push_back(*entry);
    }
    for (const std::string& setting : settings) {
        if (setting.contains('=')) entries.push_back(const_cast<char*>(setting.c_str()));
    }
    entries.push_back(nullptr);
    return entries;
}

/// All that the child needs. It shares this process's memory until it becomes the program, so it may not
/// allocate.
struct Launch {
    const Command& command;
    std::vector<char*> arguments;
    std::vector<char*> environment;
    std::vector<int> descriptors;
    bool has_own_group;
    int error = 0;
};

bool arrange_descriptors(std::vector<int>& descriptors) {
    const auto count = static_cast<int>(descriptors.size());
    int number = 0;
    // Setting one must not overwrite the source of a later one.
    for (int& source : descriptors) {
        if (source < number++) source = fcntl(source, F_DUPFD_CLOEXEC, count);
    }
    number = 0;
    for (const int source : descriptors) {
        if ((source == number ? fcntl(source, F_SETFD, 0) : dup2(source, number)) < 0) return false;
        ++number;
    }
    closefrom(count);
    return true;
}

int become_program(void* argument) {
    Launch& launch = *static_cast<Launch*>(argument);
    const Command& command = launch.command;
    if (launch.has_own_group) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
    if (arrange_descriptors(launch.descriptors) &&
        (command.folder.empty() || chdir(command.folder.c_str()) == 0)) {
        execvpe(command.program.empty() ? launch.arguments.front() : command.program.c_str(),
                launch.arguments.data(), launch.environment.data());
    }
    launch.error = errno;
    _exit(EXIT_FAILURE);
}

}  // namespace

std::string describe_signal(int signal) {
    const char* name = sigabbrev_np(signal);
    if (name == nullptr) return "signal " + std::to_string(signal);
    return std::string("SIG") + name + " (" + lower_case(sigdescr_np(signal)) + ")";
}

std::optional<fs::path> find_program(const std::string& name) {
    const char* search_path = std::getenv("PATH");
    for (const std::string_view folder :
         split(name.contains('/') || search_path == nullptr ? "." : search_path, ':')) {
        const fs::path path = fs::path(folder) / name;
        std::error_code error;
        if (access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path, error))
            return fs::absolute(path, error);
    }
    return std::nullopt;
}

int no_input() {
    static const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
    return nothing.number();
}

Status Status::of(int wait_status) {
    return WIFSIGNALED(wait_status) ? Status{.signal = WTERMSIG(wait_status)}
                                    : Status{.code = WEXITSTATUS(wait_status)};
}

std::string Status::describe() const {
    return signal != 0 ? describe_signal(signal) : "exit status " + std::to_string(code);
}

Result<Process> Process::start(const Command& command, std::vector<int> descriptors, int input) {
    descriptors.insert(descriptors.begin(), input);
    return spawn(command, std::move(descriptors), true);
}

Result<Process> Process::start_interactive(const Command& command, std::vector<int> descriptors) {
    descriptors.insert(descriptors.begin(), {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO});
    return spawn(command, std::move(descriptors), false);
}

// posix_spawn maps a stack and resets every signal for each child, which a suite of small tests would feel.
Result<Process> Process::spawn(const Command& command, std::vector<int> descriptors, bool has_own_group) {
    Launch launch{command, pointers_to(command.arguments), environment_with(command.environment),
                  std::move(descriptors), has_own_group};
    // For a script without `#!`, execvpe copies the arguments to the stack.
    thread_local std::vector<std::max_align_t> stack;
    stack.resize(std::max(stack.size(), 2048 + launch.arguments.size()));
    int handle = 0;
    const pid_t id = clone(become_program, stack.data() + stack.size(),
                           CLONE_VM | CLONE_VFORK | CLONE_PIDFD | SIGCHLD, &launch, &handle);
    if (id >= 0) {
        Process process(id, Descriptor(handle));
        if (launch.error == 0) return process;
    }
    return fail("cannot start " + command.arguments.front() + ": " +
                std::generic_category().message(id < 0 ? errno : launch.error));
}

Process::~Process() {
    if (handle_) reap();
}

bool Process::ends_within(std::chrono::milliseconds patience) const {
    return is_readable_within(handle_.number(), patience);
}

std::optional<Status> Process::wait_for(std::chrono::milliseconds patience) {
    return ends_within(patience) ? std::optional(reap()) : std::nullopt;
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
