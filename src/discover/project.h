#pragma once

#include "build/settings.h"
#include "discover/work.h"

namespace assay {

/// Finds, reads, links and builds the sources, and recalls what earlier calls have done. A file that fails
/// becomes a setback; only bad usage is an error.
Result<ProjectWork> prepare_project(const DiscoveryOptions& options, const Settings& settings,
                                    const ShowProgress& show);

}  // namespace assay
