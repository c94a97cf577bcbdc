#pragma once

#include "build/settings.h"
#include "discover/work.h"

namespace assay {

/// Reads the sources and their tables, and decides which functions to search.
Result<std::vector<SourceWork>> plan_discovery(const DiscoveryOptions& options, const Settings& settings);

}  // namespace assay
