#pragma once

#include "web/web.h"

namespace assay {

/// What ctangle made of a web, in the cache. Its `#line` directives name the user's files.
struct Tangled {
    fs::path folder;  ///< It also holds the files that the web writes with `@(`.
    fs::path program;
    std::vector<fs::path> extracts;
};

/// Each of `extracts` is code that may use the web's section names, and is expanded into a file of its own.
Result<Tangled> tangle(const Web& web, const std::vector<Lines>& extracts = {});

}  // namespace assay
