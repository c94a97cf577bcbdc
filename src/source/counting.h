#pragma once

#include <utility>
#include <vector>

#include "model/unit.h"
#include "source/parse.h"
#include "source/rewriter.h"

namespace assay {

/// Plans probes that only count, for the functions in `sources` and for the statements in `extras`, outside
/// the system's headers. Their sites and the names of the functions are added to `unit`.
std::vector<Edit> plan_counting(const Parse& parse, std::string_view text, Stretch sources,
                                const std::vector<Stretch>& extras, Unit& unit);

}  // namespace assay
