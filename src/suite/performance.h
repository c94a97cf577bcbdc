#pragma once

#include "suite/enactment.h"
#include "trace/trace_file.h"

namespace assay {

struct Cast {
    std::vector<std::size_t> tests;  ///< Places in the universe, in order.
    unsigned jobs = 1;
    BranchRegister* branches = nullptr;  ///< If it is given, observations have goals.
    /// Whether a test in the background is known never to end by itself.
    std::function<bool(std::size_t index)> is_endless;
};

/// Observes each test under its index in `cast.tests`. Gives whether any may depend on another.
bool perform(const Production& production, const Cast& cast, const Observer& observe);

}  // namespace assay
