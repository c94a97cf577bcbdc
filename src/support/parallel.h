#pragma once

#include <cstddef>
#include <functional>

namespace assay {

/// The number of processors that this process may use.
unsigned available_cores();

/// Calls `task` with each index below `count`, starting them in order on up to `jobs` threads.
void in_parallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& task);

}  // namespace assay
