#pragma once

#include "discover/discovery.h"

namespace assay {

void show_progress(const DiscoveryProgress& progress);

struct DiscoveryTotals {
    std::size_t rows = 0;
    std::size_t findings = 0;
    std::size_t failures = 0;  ///< Rows from before that do not pass now.
};

DiscoveryTotals print_summary(const std::vector<SourceWork>& plan, const DiscoveryOptions& options,
                              Seconds elapsed);

}  // namespace assay
