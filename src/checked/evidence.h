#pragma once

#include "model/observation.h"
#include "support/files.h"

namespace assay {

/// What one run of a checked program left. Its folder has the program's working folder in it.
struct Evidence {
    fs::path folder;
    std::uint32_t seed = 0;
    Observation observation;

    fs::path work() const { return folder / "files"; }

    /// Adds the streams and the ending to the folder, so that the run can be judged again.
    Result<> save() const;
    static Result<Evidence> load(const fs::path& folder);
    /// Saves it, and moves the folder to where it outlasts the run.
    Result<fs::path> keep(const std::string& name) const;
};

}  // namespace assay
