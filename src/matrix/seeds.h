#pragma once

#include "build/settings.h"

namespace assay {

/// How the versions of a program with seeded faults are made.
struct Seeding {
    fs::path header;     ///< `FaultSeeds.h`, with a commented `#define` for each fault.
    Strings sources;     ///< Empty for those beside the header.
    std::string recipe;  ///< If given, a shell command that builds `{exe}` with `{flags}` instead.
};

Result<Strings> read_seeds(const fs::path& header);

/// The program with one macro defined, or none if it is empty. The user's files are not changed.
Result<fs::path> build_version(const Seeding& seeding, const std::string& macro, const Settings& settings);

}  // namespace assay
