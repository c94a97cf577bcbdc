#pragma once

#include <cstdint>
#include <string>

#include "support/files.h"

namespace assay {

/// Records that are too many for memory, in a file that has no name.
class Spool {
public:
    Result<Extent> add(std::string_view record);
    std::string read(Extent extent) const { return read_from(file_.number(), extent.offset, extent.size); }

private:
    Descriptor file_;
    std::uint64_t size_ = 0;
};

}  // namespace assay
