#pragma once

#include "program/source.h"

namespace assay {

/// Those of the symbols that the libraries do not define, when linked with the source's compiler.
Result<Strings> undefined_by(const Strings& libraries, const Source& source, const Strings& symbols);

/// The flags of the installed library that defines a symbol, going by the headers that declare it. Empty if
/// none does.
Strings installed_library(const Source& source, const std::string& symbol,
                          const std::vector<fs::path>& headers);

}  // namespace assay
