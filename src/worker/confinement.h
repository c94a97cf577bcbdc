#pragma once

#include "support/diagnostic.h"

// The kernel's line of defence behind the stubs. A forbidden system call raises SIGSYS and does nothing.
namespace assay {

/// From here on the process can compute, read files and write to its supervisor. It ends when its parent
/// does.
Result<> confine();

/// Once the code is loaded, no more files need be read.
Result<> forbid_opening_files();

}  // namespace assay
