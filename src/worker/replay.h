#pragma once

#include <string_view>

#include "run/supervisor.h"
#include "worker/subject.h"

// The worker's job of calling a function with stored inputs.
namespace assay {

constexpr std::string_view replay_job = "replay";

struct ReplayOptions {
    unsigned variation = 0;  ///< Changes the addresses, and what memory holds before it is written.
    bool is_debugged = false;
    bool is_traced = false;  ///< The library has probes.

    void serialize(auto& archive) { archive(variation, is_debugged, is_traced); }
};

/// `inputs` are JSON objects. They and `subject` must outlive the batch.
Batch replay_batch(Command worker, const Subject& subject, std::vector<std::string_view> inputs,
                   ReplayOptions options = {});

/// The worker's side.
Result<> serve_replay();

}  // namespace assay
