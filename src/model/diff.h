#pragma once

#include <string_view>

#include "support/text.h"

namespace assay {

/// The first differences of two texts, as the lines of a unified diff. Bytes that cannot be seen are escapes.
Strings diff_lines(std::string_view expected, std::string_view actual);

}  // namespace assay
