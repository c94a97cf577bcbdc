#pragma once

#include "spec/spec.h"

namespace assay {

/// Writes the driver that CREATE names, which needs nothing of Assay, and gives its path.
Result<fs::path> write_standalone_driver(const Spec& spec);

}  // namespace assay
