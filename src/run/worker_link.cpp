#include "run/worker_link.h"

#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstring>

namespace assay {

using MessageLength = std::uint32_t;

constexpr std::size_t kept_of_stream = std::size_t{1} << 20;

std::string receive_request() {
    const Descriptor request(request_descriptor);
    return read_from(request.number());
}

void send_message(std::string_view message) {
    const auto length = static_cast<MessageLength>(message.size());
    std::string framed(sizeof length, '\0');
    std::memcpy(framed.data(), &length, sizeof length);
    if (!write_all(message_descriptor, framed.append(message))) _exit(EXIT_FAILURE);
}

Result<WorkerLink> WorkerLink::start(const Command& command, std::string_view request) {
    const Descriptor input = TRY(Descriptor::in_memory(request));
    Descriptor messages = TRY(Descriptor::in_memory());
    Descriptor output = TRY(Descriptor::in_memory());
    Descriptor log = TRY(Descriptor::in_memory());
    Process process =
        TRY(Process::start(command, {output.number(), log.number(), input.number(), messages.number()}));
    return WorkerLink(std::move(process), std::move(messages), std::move(output), std::move(log));
}

std::optional<Status> WorkerLink::poll(const std::function<void(std::string_view)>& receive) {
    const std::optional<Status> status = process_.wait_for(std::chrono::milliseconds(20));
    const std::string arrived = read_from(messages_.number(), consumed_);
    std::string_view rest = arrived;
    while (rest.size() >= sizeof(MessageLength)) {
        MessageLength length = 0;
        std::memcpy(&length, rest.data(), sizeof length);
        if (rest.size() - sizeof length < length) break;
        receive(rest.substr(sizeof length, length));
        rest.remove_prefix(sizeof length + length);
    }
    if (rest.size() != arrived.size()) last_heard_ = Clock::now();
    consumed_ += arrived.size() - rest.size();
    return status;
}

std::string WorkerLink::log() const {
    return read_from(log_.number(), 0, kept_of_stream);
}

std::string WorkerLink::printed() const {
    return read_from(output_.number(), 0, kept_of_stream);
}

bool WorkerLink::is_flooding() const {
    constexpr std::size_t most = std::size_t{64} << 20;
    return !read_from(output_.number(), most, 1).empty() || !read_from(log_.number(), most, 1).empty();
}

Result<Status> debug_worker(const Command& command, std::string_view request, const std::string& function) {
    const Descriptor input = TRY(Descriptor::in_memory(request));
    const Descriptor messages = TRY(Descriptor::in_memory());
    Strings steps = {"set breakpoint pending on", "set startup-with-shell off"};
    for (const std::string& setting : command.environment) steps.push_back("set environment " + setting);
    // The worker calls this once the code is loaded, so the second breakpoint cannot land in Assay itself.
    append(steps, {"tbreak assay_before_call", "run", "tbreak " + function, "continue"});
    Command debugger{.arguments = {"gdb", "-quiet"}};
    for (const std::string& step : steps) append(debugger.arguments, {"-ex", step});
    debugger.arguments.emplace_back("--args");
    append(debugger.arguments, command.arguments);
    Process process = TRY(Process::start_interactive(debugger, {input.number(), messages.number()}));
    std::ignore = std::signal(SIGINT, SIG_IGN);  // Ctrl-C is for gdb.
    return process.wait();
}

}  // namespace assay
