#pragma once

#include "model/call.h"

namespace assay {

/// A row's inputs as bytes, for a process that knows nothing of their types.
struct RowImage {
    struct Block {
        std::string name;  ///< Empty unless it is an input itself.
        std::string bytes;
    };
    struct Address {
        std::size_t block = 0;
        std::size_t offset = 0;

        Address operator+(std::size_t bytes) const { return {block, offset + bytes}; }
    };
    struct Pointer {
        Address place;
        Address target;
    };

    std::vector<Block> blocks;
    std::vector<Pointer> pointers;
};

/// Fails for an input that only a worker can make, such as an object that calls have to build.
Result<RowImage> image_of(const Unit& unit, const Function& test, const Call& call);

}  // namespace assay
