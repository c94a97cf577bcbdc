#pragma once

#include "build/settings.h"

namespace assay {

struct SourceList {
    std::vector<fs::path> files;     ///< Absolute, each once, in the order given; a folder's are sorted.
    std::vector<fs::path> unlisted;  ///< Passed over, because `compile_commands.json` lists only others.
};

/// The sources that files and folders on the command line stand for.
Result<SourceList> list_sources(const std::vector<fs::path>& given, const Settings& settings);

}  // namespace assay
