#pragma once

#include <functional>
#include <string_view>

#include "support/files.h"

namespace assay {

/// `.assay/` in the working folder, made on first use. It ignores itself in git.
Result<fs::path> state_folder();

/// The cached file of this name. If there is none, `produce` writes it to the path that it is given.
/// The name must depend on everything that the content does.
Result<fs::path> cached_file(const std::string& name,
                             const std::function<Result<>(const fs::path&)>& produce);

/// A cached file with this content.
Result<fs::path> cached_copy(std::string_view content, std::string_view extension);

/// Produces the file even if the cache has one.
Result<fs::path> renewed_file(const std::string& name,
                              const std::function<Result<>(const fs::path&)>& produce);

/// For the names of what Assay itself works out: another build of it may do so differently.
std::string own_identity();

/// Deletes the builds and the kept runs that have not been used for a week.
void trim_cache();

}  // namespace assay
