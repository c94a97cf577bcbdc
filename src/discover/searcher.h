#pragma once

#include <functional>

#include "run/process.h"
#include "search/protocol.h"

namespace assay {

enum class SearchFault : std::uint8_t { None, Damaged, Silent, NotLoaded };

struct SearchEnd {
    SearchFault fault = SearchFault::None;
    std::string reason;
};

/// Has a worker search, and hands over its reports. A worker that the code destroys is replaced.
Result<SearchEnd> run_search(Command worker, SearchRequest request,
                             const std::function<void(const SearchReport&)>& receive);

}  // namespace assay
