#pragma once

#include <cstdint>
#include <vector>

#include "support/files.h"

namespace assay {

/// The source line of each offset in a library; an empty Place where it has none.
std::vector<Place> source_lines(const fs::path& library, const std::vector<std::uint64_t>& offsets);

}  // namespace assay
