#pragma once

#include <cstdint>

#include "model/observation.h"
#include "program/program.h"

namespace assay {

enum class Variant : std::uint8_t {
    AsGiven,  ///< With the user's flags. Verdicts come from this one.
    Unoptimised,
    Optimised,
    Sanitized,  ///< Under ASan and UBSan.
    Probed,     ///< With probes, and a trap at each undefined behaviour.
    Debuggable,
};

/// A program and its harness as a shared object.
struct Library {
    fs::path path;
    Command worker;  ///< Starts a worker that can load it; the worker's job is the one argument left to add.
    std::set<std::uint32_t> uncallable;  ///< The functions that the compiler would not let the harness call,
    std::set<std::uint32_t> unprobed;    ///< and those of the subject that it would not take with probes.

    /// The source line where a call stopped, if it can be told.
    Place place_of(const Observation& observation) const;
};

Result<Library> build_library(const Program& program, Variant variant);

}  // namespace assay
