#pragma once

#include <vector>

#include "support/files.h"

namespace assay {

/// The file itself, or the tables, specs and webs in a folder and below it, except what git ignores there.
Result<std::vector<fs::path>> find_test_files(const fs::path& path);

}  // namespace assay
