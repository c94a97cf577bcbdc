#pragma once

#include "discover/work.h"

namespace assay {

/// Runs the rows that the tables already have, to learn which fail and what they cover.
Result<> study_old_rows(std::vector<SourceWork>& plan, const DiscoveryOptions& options);

}  // namespace assay
