#pragma once

#include "source/rewriter.h"

namespace assay {

/// Edits that take `noreturn`, `const` and `pure` off a declaration. A stub need not keep those promises, and
/// the optimiser would rely on them.
std::vector<Edit> without_promises(std::string_view text, Stretch declaration);

}  // namespace assay
