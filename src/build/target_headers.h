#pragma once

#include "support/files.h"

// The headers with which a user writes a test by hand.
namespace assay {

Result<> write_target_headers(const fs::path& folder);

/// A folder with them in the project's cache, for Assay's own builds.
Result<fs::path> project_target_headers();

/// One in the user's cache, for `assay cc`: it runs in any folder, and dependency files remember the path.
Result<fs::path> user_target_headers();

}  // namespace assay
