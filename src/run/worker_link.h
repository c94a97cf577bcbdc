#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "run/process.h"

// A worker reads one request from a file in memory and appends messages to another. What it wrote survives
// its crash, and writing never waits for the supervisor.
namespace assay {

constexpr int request_descriptor = 3;
constexpr int message_descriptor = 4;

/// The worker's side.
std::string receive_request();
void send_message(std::string_view message);

/// The supervisor's side.
class WorkerLink {
public:
    static Result<WorkerLink> start(const Command& command, std::string_view request);

    /// Waits a moment, and hands over the messages that have arrived. Gives the status once the worker has
    /// ended.
    std::optional<Status> poll(const std::function<void(std::string_view)>& receive);
    /// How long ago the worker started or last sent a message.
    Seconds silence() const { return Clock::now() - last_heard_; }
    /// The start of what the worker wrote on its standard error, and on its standard output.
    std::string log() const;
    std::string printed() const;
    /// Whether it has written more there than memory should hold.
    bool is_flooding() const;
    void send_signal(int signal) const { process_.send(signal); }

private:
    WorkerLink(Process process, Descriptor messages, Descriptor output, Descriptor log)
        : process_(std::move(process)),
          messages_(std::move(messages)),
          output_(std::move(output)),
          log_(std::move(log)) {}

    Process process_;
    Descriptor messages_;
    Descriptor output_;
    Descriptor log_;
    std::size_t consumed_ = 0;
    Clock::time_point last_heard_ = Clock::now();
};

/// Runs a worker under gdb, stopped at the start of `function`.
Result<Status> debug_worker(const Command& command, std::string_view request, const std::string& function);

}  // namespace assay
