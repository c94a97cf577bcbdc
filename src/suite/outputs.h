#pragma once

#include "model/observation.h"

namespace assay {

/// What a test of a suite gave, or is expected to give.
struct Outputs {
    /// The exit status in digits, `still_running`, or how the test broke off. Nothing if it is not known.
    std::optional<std::string> status;
    std::string printed;
    std::optional<std::string> errors;
    std::vector<OutputFile> files;
    std::string program;  ///< The name that it ran under, if that shows in the outputs.

    static Outputs of(Observation observation, const std::string& program);

    void serialize(auto& archive) { archive(status, printed, errors, files, program); }
};

/// Of a test in the background that had to be ended.
constexpr std::string_view still_running = "still running";

}  // namespace assay
