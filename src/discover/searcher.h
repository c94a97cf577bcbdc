#pragma once

#include <functional>

#include "run/process.h"
#include "search/protocol.h"

namespace assay {

/// Has a worker search, and hands over its reports. A worker that the code destroys is replaced.
/// Gives the reason if the search could not be finished.
Result<std::string> run_search(Command worker, SearchRequest request,
                               const std::function<void(const SearchReport&)>& receive);

}  // namespace assay
