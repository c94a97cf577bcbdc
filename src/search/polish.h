#pragma once

#include "search/trials.h"

// Turns what the search happened upon into what a person would have written.
namespace assay {

/// The simplest input near the entry's that reaches the goal and shows as much. `effort` bounds the steps.
Value polish_row(Trials& trials, const Entry& entry, Goal goal, std::uint64_t effort);

/// The simplest input near the mishap's that ends badly at the same site.
Value polish_mishap(Trials& trials, std::uint64_t site, const Mishap& mishap, std::uint64_t effort);

}  // namespace assay
