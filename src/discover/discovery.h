#pragma once

#include "discover/work.h"

namespace assay {

struct BranchCount {
    std::size_t taken = 0;
    std::size_t total = 0;
};

/// The branches that a function's rows should take, and those of them that the selected rows do.
BranchCount wanted_branches(const SourceWork& source, const FunctionWork& function);

/// Searches the functions of the project and saves their tables: now and then, and at the end or after an
/// interrupt. What goes wrong is added to its setbacks.
void discover(ProjectWork& project, const DiscoveryOptions& options, const ShowProgress& show);

}  // namespace assay
