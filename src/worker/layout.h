#pragma once

#include <cstring>
#include <optional>
#include <vector>

#include "model/call.h"
#include "model/lifecycle.h"
#include "model/type.h"
#include "model/value.h"
#include "worker/memory.h"
#include "worker/outside_world.h"

namespace assay {

/// The typed value of the number that starts `bit_offset` bits after `object`.
Value read_number(const Type& type, const char* object, std::size_t bit_offset = 0, unsigned bit_width = 0);

/// The typed value of an object; nothing if it holds a pointer that is not null.
std::optional<Value> read_plain_value(const Types& types, TypeId id, const char* object);

/// A call that has to be made before the row's own.
struct Preliminary {
    std::uint32_t function = 0;
    void** arguments = nullptr;  ///< Null for those of the row's own call.
    char* result = nullptr;
    Effect effect = Effect::Changes;
    char* pointer = nullptr;  ///< Where the pointer to its object is; null if it has none.
    char* self = nullptr;     ///< The argument that is to be that pointer.
    std::size_t block = 0;    ///< The object's.
};

/// Lays typed values out in memory.
class Layout {
public:
    Layout(const Unit& unit, Memory& memory, const LoadedCode& code, const OutsideWorld& world)
        : unit_(unit), types_(unit.types), memory_(memory), code_(code), world_(world) {}

    void begin();
    void write(TypeId id, const Value& value, char* object);
    /// Steps that have no object.
    void write_preparation(const Value& steps);
    /// Aims the pointers into other blocks. False if some block found no room.
    bool finish();
    /// Takes note of where an object is after a step.
    void settle(const Preliminary& step);

    /// How many values have been written, where a run of bytes counts for a few.
    std::size_t effort() const { return effort_; }
    /// In the order of `blocks_of`.
    const std::vector<std::span<char>>& blocks() const { return blocks_; }
    /// Each comes after those that make its arguments.
    const std::vector<Preliminary>& preliminaries() const { return preliminaries_; }

private:
    struct Aim {
        char* pointer;
        const Value* reference;
        std::size_t stride;
    };

    void write_part(const Type& type, const Value& value, char* object);
    void write_elements(const Type& element, const Value& value, char* first);
    void write_pointer(const Type& type, const Value& value, char* pointer);
    /// Zeros, or null.
    char* obtain(std::size_t size, std::size_t alignment, Origin origin, bool is_input);
    char* scratch(std::size_t size);
    void write_steps(const Type& type, const Value& steps, char* pointer);
    Preliminary write_step(const Value& step);

    // layout_library.cpp
    void write_container(const Type& type, const Value& value, char* object);
    void write_tree(const Type& type, const Value& value, char* object);
    void* make_stream(const Type& type, const std::string& content);
    static void share(char* pointer);

    const Unit& unit_;
    const Types& types_;
    Memory& memory_;
    const LoadedCode& code_;
    const OutsideWorld& world_;
    std::vector<std::span<char>> blocks_;
    std::vector<Aim> aims_;
    std::vector<Preliminary> preliminaries_;
    std::size_t effort_ = 0;
    bool has_room_ = true;
};

inline void put_pointer(char* place, const void* pointer) {
    std::memcpy(place, static_cast<const void*>(&pointer), sizeof pointer);
}

inline std::uintptr_t pointer_at(const char* place) {
    std::uintptr_t address = 0;
    std::memcpy(&address, place, sizeof address);
    return address;
}

/// Where the element is in a node of a tree, a list or a hash table that starts with this many bytes of
/// links.
inline std::size_t offset_in_node(std::size_t links, const Type& element) {
    return std::max(links, element.alignment);
}

}  // namespace assay
