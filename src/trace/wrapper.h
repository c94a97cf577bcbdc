#pragma once

#include "run/process.h"

namespace assay {

/// Does what the compiler's command line says, with probes in the code and their runtime in what is linked.
/// `warn` hears of a source that had to go without probes.
Result<Status> compile_with_probes(const Strings& words, const std::function<void(const Diagnostic&)>& warn);

}  // namespace assay
