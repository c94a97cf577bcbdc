#pragma once

#include "discover/source_pool.h"

namespace assay {

/// Names that only a broken source defines, each with that source.
using LostNames = std::map<std::string, fs::path>;

struct Linkage {
    Recipe recipe;
    LostNames lost;
    Strings notes;  ///< One for each library that was found.
};

/// Finds the sources and the installed libraries that define what the subject needs. Of several sources that
/// define a name, one that its tables remember is preferred, then the nearest.
Result<Linkage> link_source(const Source& subject, const Recipe& remembered, SourcePool& pool);

}  // namespace assay
