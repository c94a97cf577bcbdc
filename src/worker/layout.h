#pragma once

#include <optional>
#include <vector>

#include "model/type.h"
#include "model/value.h"
#include "worker/memory.h"

namespace assay {

/// The typed value of the number that starts `bit_offset` bits after `object`.
Value read_number(const Type& type, const char* object, std::size_t bit_offset = 0, unsigned bit_width = 0);

/// The typed value of an object; nothing if it holds a pointer that is not null.
std::optional<Value> read_plain_value(const Types& types, TypeId id, const char* object);

/// Lays typed values out in memory.
class Layout {
public:
    Layout(const Types& types, Memory& memory) : types_(types), memory_(memory) {}

    void begin();
    void write(TypeId id, const Value& value, char* object);
    /// Aims the pointers into other blocks. False if some block found no room.
    bool finish();

    /// How many values have been written, where a run of bytes counts for a few.
    std::size_t effort() const { return effort_; }
    /// In the order of `blocks_of`.
    const std::vector<std::span<char>>& blocks() const { return blocks_; }

private:
    struct Aim {
        char* pointer;
        const Value* reference;
        std::size_t stride;
    };

    void write_part(const Type& type, const Value& value, char* object);
    void write_elements(const Type& element, const Value& value, char* first);
    void write_block(const Type& element, const Value& value, char* pointer);

    const Types& types_;
    Memory& memory_;
    std::vector<std::span<char>> blocks_;
    std::vector<Aim> aims_;
    std::size_t effort_ = 0;
    bool has_room_ = true;
};

}  // namespace assay
