#pragma once

#include "model/language.h"
#include "support/files.h"
#include "support/text.h"

namespace assay {

/// Preprocessed text with a probe at each branch outside the system's headers. `flags` are the compiler's.
Result<std::string> instrument(std::string text, const fs::path& source, Language language,
                               const Strings& flags);

}  // namespace assay
