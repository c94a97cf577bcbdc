#pragma once

#include "program/program.h"

namespace assay {

/// The lines that bring a program's sources into one file in `folder`, without their private names clashing.
Result<std::string> includes_for(const Program& program, const fs::path& folder, bool calls_main);

/// The flags that such a file needs.
Strings flags_for_export(const Program& program);

}  // namespace assay
