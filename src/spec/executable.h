#pragma once

#include "model/unit.h"
#include "spec/assembly.h"

namespace assay {

enum class SpecBuild : std::uint8_t { Plain, Counting, Debuggable };

struct Executable {
    fs::path path;
    Unit unit;  ///< The sites of a counting build.
};

Result<Executable> build_executable(const Spec& spec, const Assembly& assembly, SpecBuild build);

}  // namespace assay
