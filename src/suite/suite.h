#pragma once

#include "build/settings.h"
#include "suite/environment.h"

namespace assay {

/// The program under test.
struct SuiteProgram {
    Strings words;  ///< As a script in `scripts` would have them.
    fs::path file;  ///< What the first word stands for.
    bool has_fork_point = false;

    /// `text` is a path, a name on the PATH, or one of them with arguments. A path starts at `base`, else in
    /// `scripts`.
    static Result<SuiteProgram> find(const std::string& text, const fs::path& base, const fs::path& root);
};

/// A universe with all that its tests need, other than a program and expectations.
struct Suite {
    Universe universe;
    fs::path root;
    PastedScripts pasted;
    Environments environments;

    static Result<Suite> read(const SuiteSettings& settings);
};

}  // namespace assay
