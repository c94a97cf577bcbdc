#pragma once

#include "discover/work.h"

namespace assay {

/// Runs the rows that the tables already have, to learn which fail and what they cover.
void study_old_rows(ProjectWork& project, const DiscoveryOptions& options, const ShowProgress& show);

}  // namespace assay
