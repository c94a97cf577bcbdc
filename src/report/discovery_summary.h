#pragma once

#include "discover/work.h"

namespace assay {

void show_progress(const DiscoveryProgress& progress);

struct DiscoveryTotals {
    std::size_t rows = 0;
    std::size_t findings = 0;
    std::size_t failures = 0;  ///< Rows from before that do not pass now.
};

DiscoveryTotals print_summary(const ProjectWork& project, const DiscoveryOptions& options, Seconds elapsed);

}  // namespace assay
