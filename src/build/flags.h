#pragma once

#include <functional>

#include "support/files.h"
#include "support/text.h"

namespace assay {

/// The user's compiler flags, sorted by the step that needs them.
struct Flags {
    Strings preprocessing;  ///< -I, -D and their like.
    Strings language;       ///< What every step must see: -std, -f..., -m...
    Strings tuning;         ///< -O and -fsanitize, which some builds replace with their own.
    Strings linking;

    /// Leaves out warnings, outputs and dependency files, which are not Assay's business.
    static Flags sort(const Strings& flags);
    /// All but those for the linker.
    Strings compiling() const;
};

/// Whether the flags name libraries, and say nothing of how to compile.
bool are_only_libraries(const Strings& flags);

/// The same flags, with each path that they name made absolute.
Strings with_absolute_paths(const Strings& flags, const fs::path& base);

/// The same flags, with each path outside the system's folders made relative to `base`.
Strings with_relative_paths(const Strings& flags, const fs::path& base);

/// Flags for the linker, with each folder of libraries also searched when the program is loaded.
Strings with_run_paths(const Strings& linking);

/// Whether the flags name no libraries but the C library's own.
bool are_system_libraries(const Strings& linking);

/// `path` as a stored file names it: relative to `base`, unless it is one of the system's.
std::string portable_path(const fs::path& path, const fs::path& base);

}  // namespace assay
