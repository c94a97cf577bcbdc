#pragma once

#include "support/files.h"

namespace assay {

/// Answers a target's own runtime on the standard streams, as runtime/target/protocol.h says, until it ends.
void serve_rows(const fs::path& program);

}  // namespace assay
