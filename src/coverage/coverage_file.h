#pragma once

#include <vector>

#include "run/runner.h"
#include "support/files.h"

// The branches that each test takes, in a file that grows with each run. The format is in docs/coverage.md.
namespace assay {

/// Fails if the file exists and is not one that can be appended to.
Result<> check_coverage_file(const fs::path& path);

/// Runs the groups, which must be built, with probes.
Result<> append_coverage(const fs::path& path, const std::vector<Group*>& groups, const RunOptions& options);

}  // namespace assay
