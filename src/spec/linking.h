#pragma once

#include "spec/assembly.h"

namespace assay {

/// Under UNIT-TEST, a function that is defined nowhere gets a stand-in that fails its caller's test. A
/// function that has a STUB always does.
Result<fs::path> link_spec(const Spec& spec, const Assembly& assembly, const std::vector<Part>& parts,
                           const Strings& objects);

}  // namespace assay
