#pragma once

#include "discover/work.h"

// What earlier calls have searched, kept in the cache. Losing it costs only time.
namespace assay {

/// Gives each function the state in which the last call left it, unless anything that matters has changed.
void recall_searches(SourceWork& source, const DiscoveryOptions& options);

/// The rows must have been selected and saved.
void remember_searches(const SourceWork& source, const DiscoveryOptions& options);

}  // namespace assay
