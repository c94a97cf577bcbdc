#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/call.h"
#include "worker/loaded_code.h"
#include "worker/memory.h"
#include "worker/outside_world.h"

namespace assay {

/// Reads objects after a call, into their stored form. Pointers are followed, and no address gets out.
class Capture {
public:
    Capture(const Unit& unit, const LoadedCode& code, const OutsideWorld& world, Memory& memory,
            const std::vector<InputBlock>& inputs)
        : unit_(unit), code_(code), world_(world), memory_(memory), inputs_(inputs) {}

    Value object(TypeId id, const char* start, const std::string& path);
    /// Several objects that a pointer of this type points at.
    Value block(const Type& pointer, std::string_view content, const std::string& path);

    /// An object whose type the unit does not know: its words of four bytes by their offsets, and what it
    /// points at.
    Value raw(std::uintptr_t address);
    /// What a stream that Assay made holds now.
    Value stream(const Type& pointer, const void* object) const;
    /// Whether something was left out, for its size or its depth.
    bool is_cut() const { return is_cut_; }

private:
    Value elements(TypeId element, std::string_view content, const std::string& path, bool is_array);
    Value pointer(const Type& type, std::uintptr_t address, const std::string& path);
    Value allocation(const Type& type, std::string_view content, const std::string& path);
    Value foreign(const Type& type, std::uintptr_t address, const std::string& path);
    Value function_at(std::uintptr_t address) const;
    bool is_plausible(const Type& record, const Member& member, const char* start);
    bool holds_address(std::string_view content);

    // capture_library.cpp
    /// Nothing unless the object is of a class derived from `declared`.
    std::optional<Value> derived(const Type& declared, std::string_view content, const std::string& path);
    Value container(const Type& type, const char* object, const std::string& path);

    const Unit& unit_;
    const LoadedCode& code_;
    const OutsideWorld& world_;
    Memory& memory_;
    const std::vector<InputBlock>& inputs_;
    std::map<std::pair<std::uintptr_t, TypeId>, std::string> followed_;
    std::size_t depth_ = 0;
    std::size_t unions_ = 0;  ///< Those that lead to what is being read.
    std::size_t objects_ = 0;
    bool is_cut_ = false;
};

/// As much of the memory at `address` as can be read.
std::string peek(std::uintptr_t address, std::size_t size);

}  // namespace assay
