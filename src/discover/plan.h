#pragma once

#include "discover/linker.h"
#include "discover/shelf.h"
#include "discover/work.h"

namespace assay {

/// Decides which functions of one source to search, and what the rows of each should reach.
SourceWork plan_source(Workshop& workshop, Shelf shelf, const LostNames& lost,
                       const DiscoveryOptions& options);

}  // namespace assay
