#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"
#include "support/text.h"

namespace assay {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct Command {
    Strings arguments;
    Strings
        environment;  ///< `NAME=value` in place of what this process has for that name; `NAME` to unset it.
    std::string folder;   ///< Where it starts; empty for the working folder.
    std::string program;  ///< The file to execute, if the first argument is not to be taken for it.
};

/// How a process ended.
struct Status {
    int code = 0;
    int signal = 0;

    /// From what `waitpid` gives.
    static Status of(int wait_status);
    bool is_clean() const { return code == 0 && signal == 0; }
    std::string describe() const;
};

/// `SIGSEGV (segmentation fault)`
std::string describe_signal(int signal);

/// The executable file that a command's name stands for.
std::optional<fs::path> find_program(const std::string& name);

/// A descriptor of /dev/null.
int no_input();

/// Owns a child and its process group, and ends both when it goes.
class Process {
public:
    /// The child gets `descriptors` as its 1, 2, 3 and so on. It does not outlive the calling thread.
    static Result<Process> start(const Command& command, std::vector<int> descriptors,
                                 int input = no_input());
    /// The child shares this process's terminal and streams, and gets `descriptors` from 3 on.
    static Result<Process> start_interactive(const Command& command, std::vector<int> descriptors);

    Process(Process&& other) noexcept = default;
    Process& operator=(Process&&) = delete;
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Readable once the child has ended.
    int ending() const { return handle_.number(); }
    /// Leaves alone whatever the child has left running.
    bool ends_within(std::chrono::milliseconds patience) const;
    /// The status if the child ends within `patience`. Whatever it left running is ended with it.
    std::optional<Status> wait_for(std::chrono::milliseconds patience);
    Status wait();
    void send(int signal) const;

private:
    Process(pid_t id, Descriptor handle) : id_(id), handle_(std::move(handle)) {}
    static Result<Process> spawn(const Command& command, std::vector<int> descriptors, bool has_own_group);
    Status reap();

    pid_t id_;
    Descriptor handle_;  ///< Readable once the child has ended; closed once it is reaped.
};

struct Finished {
    Status status;
    std::string output;
    std::string errors;
};

/// Runs a trusted tool, such as the compiler, to its end.
Result<Finished> run_tool(const Command& command);

}  // namespace assay
