#pragma once

#include <vector>

#include "support/files.h"

namespace assay {

/// By its name: a table, a spec or a web.
bool is_test_file(const fs::path& path);
bool is_named_as_universe(const fs::path& path);

/// What is in a folder and below it, in no order, except what git ignores there.
Result<std::vector<fs::path>> files_under(const fs::path& folder,
                                          const std::function<bool(const fs::path&)>& is_folder_left_out);

/// The file itself, or the files of tests in a folder and below it, except Markdown and what git ignores
/// there.
Result<std::vector<fs::path>> find_test_files(const fs::path& path,
                                              const std::function<bool(const fs::path&)>& has_test_inside);

}  // namespace assay
