#pragma once

#include <vector>

#include "support/files.h"

namespace assay {

/// The file itself, or those with this extension in a folder and below it, except what git ignores there.
Result<std::vector<fs::path>> find_test_files(const fs::path& path, std::string_view extension);

}  // namespace assay
