#pragma once

#include <map>
#include <vector>

#include "build/flags.h"

namespace assay {

/// The flags of each source in a `compile_commands.json`. Of two entries for one file the first counts.
using CompileCommands = std::map<fs::path, Strings>;

/// Those in a folder and in its build folders. Each file is read once in a process.
const Result<std::vector<CompileCommands>>& compile_commands_in(const fs::path& folder);

}  // namespace assay
