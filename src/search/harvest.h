#pragma once

#include "search/protocol.h"
#include "search/trials.h"

namespace assay {

/// Picks few inputs that cover what the search reached, and shrinks them and its mishaps.
/// `effort` bounds the steps that shrinking each may take. It leaves the search as it found it.
Harvest gather_harvest(Trials& trials, std::uint64_t effort);

}  // namespace assay
