#include "run/supervisor.h"

#include <fmt/core.h>

#include "run/sanitizer_report.h"
#include "run/worker_link.h"
#include "support/archive.h"

namespace assay {
namespace {

constexpr Seconds time_to_start{30};

class Supervision {
public:
    Supervision(const Batch& batch, Seconds timeout, const Observer& observe)
        : batch_(batch), timeout_(timeout), observe_(observe) {}

    void run(const std::function<bool()>& should_stop) {
        while (next_ < batch_.size && !should_stop()) {
            auto link = WorkerLink::start(batch_.worker, batch_.request(next_, batch_.size));
            if (!link) return refuse_rest({.detail = link.error().message});
            is_ready_ = false;
            is_restarted_ = next_ != 0;
            follow(*link, should_stop);
            if (latest_) pass_on(*std::exchange(latest_, std::nullopt));
        }
    }

private:
    void follow(WorkerLink& link, const std::function<bool()>& should_stop) {
        while (!should_stop()) {
            if (const auto status = link.poll([this](std::string_view message) { receive(message); })) {
                const bool left_in_order =
                    status->is_clean() && latest_ && (is_last() || !latest_->completed());
                if (!left_in_order) blame(observe_death(*status, link.log(), link.printed()));
                return;
            }
            if (link.is_flooding())
                return blame({.ending = Ending::TooLarge, .detail = "it printed more than 64 MiB"});
            if (link.silence() > (is_ready_ ? timeout_ : std::max(timeout_, time_to_start))) {
                return blame({.ending = Ending::TimedOut,
                              .detail = fmt::format("still running after {:g} s", timeout_.count()),
                              .log = link.log(),
                              .printed = link.printed()});
            }
        }
    }

    void receive(std::string_view message) {
        if (!std::exchange(is_ready_, true) || is_last()) return;
        if (latest_) pass_on(std::move(*latest_));
        latest_ = batch_.decode
                      ? batch_.decode(message)
                      : unpack<Observation>(message).value_or(Observation{
                            .ending = Ending::Crashed, .detail = "the worker's memory was damaged"});
    }

    void blame(Observation death) {
        if (!is_ready_) {
            death.detail = "the code could not be loaded: " +
                           std::string(trimmed(death.log.empty() ? death.detail : death.log));
            return refuse_rest(std::move(death));
        }
        if (latest_ && !is_last()) pass_on(std::move(*latest_));
        latest_ = std::move(death);
    }

    void refuse_rest(Observation cause) {
        cause.ending = Ending::Invalid;
        while (next_ < batch_.size) pass_on(cause);
    }

    bool is_last() const { return latest_ && next_ + 1 == batch_.size; }

    void pass_on(Observation observation) {
        const std::size_t test = next_++;
        observation.is_after_restart = is_restarted_;
        if (batch_.observed.empty() || batch_.observed[reported_] == test)
            observe_(reported_++, std::move(observation));
    }

    const Batch& batch_;
    Seconds timeout_;
    const Observer& observe_;
    std::size_t next_ = 0;
    std::size_t reported_ = 0;
    bool is_ready_ = false;
    bool is_restarted_ = false;
    /// Held back, because the last test passes only if its worker also ends cleanly.
    std::optional<Observation> latest_;
};

}  // namespace

Observation observe_death(const Status& status, std::string log, std::string printed) {
    Observation death{.ending = Ending::Crashed, .detail = status.describe()};
    if (const auto report = parse_sanitizer_report(log)) {
        death.detail = report->summary;
    } else if (status.signal == 0) {
        death.ending = Ending::Exited;
        death.detail = "ended the process with " + status.describe();
    }
    death.log = std::move(log);
    death.printed = std::move(printed);
    return death;
}

Strings excerpt_of_errors(std::string_view log) {
    constexpr std::size_t most_lines = 5;
    Strings lines;
    for (const std::string_view line : split(log.contains("Sanitizer") ? "" : log, '\n')) {
        if (!line.empty() && lines.size() < most_lines)
            lines.push_back("stderr: " + visible_string(line.substr(0, 200)));
    }
    return lines;
}

void supervise(const Batch& batch, Seconds timeout, const Observer& observe,
               const std::function<bool()>& should_stop) {
    Supervision(batch, timeout, observe).run(should_stop);
}

}  // namespace assay
