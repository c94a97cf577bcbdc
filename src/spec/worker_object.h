#pragma once

#include <string_view>

namespace assay {

/// runtime/spec/worker.c, as an object file.
std::string_view spec_worker_object();

}  // namespace assay
