#pragma once

#include "model/outcome.h"
#include "tablix/timetable.h"

namespace assay {

/// Runs the `TTF BLOCK` in the text of a test file. A false check is a failure, and a flaw in the Scheme an
/// error.
Judgement judge_timetable(const fs::path& file, std::string_view text, const Timetable& timetable,
                          std::uint64_t steps);

}  // namespace assay
