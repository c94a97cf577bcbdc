#pragma once

#include <map>

#include "web/lines.h"

namespace assay {

/// A CWEB program, divided as far as its tests need.
struct Web {
    fs::path path;
    Lines lines;
    Lines tests;  ///< What stands between each `\begintest` and `\endtest`, without CWEB's escapes.
    std::vector<Lines> code;                ///< The code part of each section.
    std::map<Place, std::size_t> sections;  ///< Of each line of `tests`.
};

Result<Web> load_web(const fs::path& path, const std::optional<fs::path>& changes);

}  // namespace assay
