#pragma once

#include "program/source.h"

namespace assay {

// The user's preconditions become functions at the end of the source. They then get probes like any other,
// and the search can steer by them.

/// The source preprocessed with those functions; nothing if no rule gives any of its own a precondition.
Result<std::optional<std::string>> text_with_preconditions(const Source& source);

/// Tells each function in the reading of that text which is its precondition.
void attach_preconditions(Unit& unit);

}  // namespace assay
