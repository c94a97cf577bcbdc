#pragma once

#include "worker/memory.h"

namespace assay {

/// Where the code under test allocates.
extern Memory current_memory;

}  // namespace assay
