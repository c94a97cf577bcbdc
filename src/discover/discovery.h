#pragma once

#include "discover/work.h"

namespace assay {

/// Searches the functions of the project and saves their tables: each minute, and at the end or after an
/// interrupt. What goes wrong is added to its setbacks.
void discover(ProjectWork& project, const DiscoveryOptions& options, const ShowProgress& show);

}  // namespace assay
