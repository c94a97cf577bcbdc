#pragma once

#include "model/observation.h"
#include "support/files.h"
#include "support/text.h"

// The files and folders that `-F` names.
namespace assay {

/// Does what `mv` would, with `names` starting in `folder`. False if none of them exists.
Result<bool> move_output(const Strings& names, const fs::path& folder, const fs::path& to);

/// Adds the file, or the folder and all in it, under `name`. Nothing is added if there is no such thing.
Result<> read_output_files(const fs::path& path, const std::string& name, std::vector<OutputFile>& files);

}  // namespace assay
