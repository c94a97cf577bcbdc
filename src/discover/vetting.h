#pragma once

#include "discover/work.h"
#include "search/protocol.h"

namespace assay {

/// What is left of a harvest once real builds have confirmed it.
struct Vetted {
    std::vector<TracedRow> rows;
    std::vector<Finding> findings;
    std::set<std::string> notes;
};

Result<Vetted> vet(const Harvest& harvest, Workshop& workshop, const FunctionWork& function,
                   const std::vector<Goal>& wanted, Seconds timeout);

}  // namespace assay
