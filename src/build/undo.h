#pragma once

#include <map>
#include <vector>

#include "support/files.h"

namespace assay {

/// Gives each file its new content, or deletes it if that is empty, and keeps what it takes to go back.
Result<> replace_undoably(const std::map<fs::path, std::string>& files);

/// Puts back the files that were replaced last, and names them.
Result<std::vector<fs::path>> undo_replacement();

}  // namespace assay
