#pragma once

#include <functional>
#include <vector>

#include "model/outcome.h"
#include "run/capture.h"
#include "run/supervisor.h"

// The executor for tests that are whole processes: their limits, and what their end means.
namespace assay {

/// Holds the processes of one test to its limits.
class Watch {
public:
    Watch(Seconds timeout, std::function<bool()> should_stop)
        : timeout_(timeout), should_stop_(std::move(should_stop)) {}

    /// These must stay open while the watch is used.
    void limit(StreamCapture& capture) { captures_.push_back(&capture); }
    void limit(int output) { outputs_.push_back(output); }
    void limit(fs::path file) { files_.push_back(std::move(file)); }

    /// Waits until the descriptor is readable. Otherwise gives the observation of a test that broke a limit.
    std::optional<Observation> wait(int ending) const;
    std::optional<Observation> check_outputs() const;

private:
    Seconds timeout_;
    std::function<bool()> should_stop_;
    Clock::time_point start_ = Clock::now();
    std::vector<StreamCapture*> captures_;
    std::vector<int> outputs_;
    std::vector<fs::path> files_;
};

/// A signal or a sanitizer's report in `errors` is a crash. Any exit status is a completion.
Observation observe_exit(const Status& status, std::string_view errors);

/// Runs one process, with `input` on its standard input.
Observation observe_process(const Command& command, std::string_view input, Seconds timeout);

/// Of a process that crashed, broke a limit or could not be started.
Judgement judge_unfinished(const Observation& observation);

}  // namespace assay
