#pragma once

#include <string>

namespace assay {

/// In the preprocessed text of a driver, makes each `return` and each `goto` that would leave a refinement
/// say so, and go on with the test.
std::string with_caught_exits(std::string text);

}  // namespace assay
