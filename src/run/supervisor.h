#pragma once

#include <functional>
#include <span>
#include <string>

#include "model/observation.h"
#include "run/process.h"

namespace assay {

/// Tests that one worker can run, one after another.
///
/// The worker sends an empty message when it is ready, then one Observation for each test. It may end after
/// any test that did not complete, and ends with status 0 after the last.
struct Batch {
    Command worker;
    std::size_t size = 0;
    /// The request for the tests from `first` up to `end`.
    std::function<std::string(std::size_t first, std::size_t end)> request;
    /// How a message becomes an Observation, if it is not a packed one.
    std::function<Observation(std::string_view)> decode;
    /// If not empty, the tests that the caller is to hear of, under their index here. The others only run.
    std::vector<std::size_t> observed;
};

Observation observe_death(const Status& status, std::string log, std::string printed);

/// The first lines that a test which died wrote on standard error, unless they are a sanitizer's report.
Strings excerpt_of_errors(std::string_view log);

/// Gives `observe` one Observation for each test, in order. A worker that dies or runs out of time is blamed
/// on the test that it was running, and a new one takes the rest. Gives up early only if `should_stop` says
/// so.
void supervise(
    const Batch& batch, Seconds timeout, const Observer& observe,
    const std::function<bool()>& should_stop = [] { return false; });

}  // namespace assay
