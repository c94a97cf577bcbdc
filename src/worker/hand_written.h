#pragma once

#include <span>

#include "model/unit.h"
#include "model/value.h"

namespace assay {

// The worker's side of runtime/target.h.

constexpr std::size_t most_recorded_outputs = 10'000;

/// `arguments` hold the values that the test fetches. Its outputs are recorded only if it `is_observed`.
void begin_hand_written(const Function& test, void* const* arguments, bool is_observed);

/// What the last hand-written test has recorded.
const Value& hand_written_outputs();

}  // namespace assay
