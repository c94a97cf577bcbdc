#pragma once

#include <array>
#include <map>

#include "run/process.h"

namespace assay {

/// A program built by `assay cc`, stopped before its first constructor. A copy of it runs each test, which
/// saves loading it again. `runtime/cc/fork_point.c` is the other side.
class ForkServer {
public:
    static bool is_offered_by(const fs::path& program);
    /// It serves the commands that differ from this one only in the text of their arguments.
    static std::optional<ForkServer> start(Command command);

    ForkServer(ForkServer&&) noexcept = default;
    ForkServer& operator=(ForkServer&&) = delete;
    ForkServer(const ForkServer&) = delete;
    ForkServer& operator=(const ForkServer&) = delete;
    /// Also ends the test that is running, and what that has started.
    ~ForkServer();

    /// `streams` are the test's descriptors 0, 1 and 2.
    bool launch(const Strings& arguments, const std::array<int, 3>& streams);
    /// Readable once the test has ended.
    int ending() const { return line_.number(); }
    /// Nothing if the server itself has gone.
    std::optional<Status> status();

private:
    ForkServer(Process process, Descriptor line) : process_(std::move(process)), line_(std::move(line)) {}

    Process process_;
    Descriptor line_;
};

/// The servers of one thread.
class ForkServers {
public:
    /// Null if the command has to be started in the usual way.
    ForkServer* launch(const Command& command, const std::array<int, 3>& streams);
    /// Ends them, with the test that is running.
    void clear() { by_argument_count_.clear(); }

private:
    std::map<std::size_t, ForkServer> by_argument_count_;
    Strings environment_;
    std::string folder_;
    bool has_failed_ = false;
};

}  // namespace assay
