#pragma once

#include <functional>

#include "discover/work.h"

namespace assay {

struct DiscoveryProgress {
    std::size_t finished = 0;
    std::size_t total = 0;
    std::uint64_t tries = 0;
    Strings searching;  ///< Empty while the code is being built.
};

/// Searches the functions of the plan and saves their tables: each minute, and at the end or after an
/// interrupt.
Result<> discover(std::vector<SourceWork>& plan, const DiscoveryOptions& options,
                  const std::function<void(const DiscoveryProgress&)>& show);

}  // namespace assay
