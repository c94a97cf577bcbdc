#pragma once

#include "model/observation.h"
#include "model/outcome.h"
#include "spec/driver.h"

namespace assay {

Judgement judge_claims(const std::vector<Claim>& claims, const Observation& observation);

/// With one blank for each run of blanks and line breaks.
std::string on_one_line(std::string_view text);

}  // namespace assay
