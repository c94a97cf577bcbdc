#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/unit.h"
#include "model/value.h"
#include "support/diagnostic.h"
#include "support/text.h"

namespace assay {

enum class Role : std::uint8_t {
    Parameter,
    Global,
    ErrorNumber,
    Before,   ///< Calls that come first, and leave state behind.
    Answers,  ///< What a stub gives, call by call.
    StandardInput,
    FailingAllocation,  ///< From 1; 0 for none.
};

struct Input {
    std::string name;  ///< As a row gives it.
    Role role = Role::Parameter;
    std::uint32_t index = 0;  ///< Among the function's parameters, the unit's globals or its stubs.
    TypeId type = 0;
};

/// The inputs of one call in their typed form: the parameters in order, then any state.
struct Call {
    std::size_t function = 0;
    std::vector<Input> inputs;
    Value values = Value::list();
};

/// Memory that an input pointer points at.
struct InputBlock {
    std::string path;  ///< Of that pointer: `list.next`.
    TypeId pointer = 0;
    const Value* content = nullptr;
};

/// The blocks of a call in the order that References count them: each before those that it points at.
std::vector<InputBlock> blocks_of(const Unit& unit, const Call& call);

/// The path of an argument of a step, which is counted from 0.
std::string argument_path(const std::string& object, std::size_t step, const Member& parameter);

/// The path of one element of a block. A block of one struct is named as that struct.
std::string element_path(const std::string& block, const Type& element, std::size_t index, std::size_t count);

/// Checks a row's inputs against today's types. `names` are the row's names for the parameters, in order.
Result<Call> typed_call(const Unit& unit, const Function& function, const Strings& names,
                        std::string_view json);

Value stored_call(const Unit& unit, const Call& call);

/// One part of the call in the stored form.
Value stored_part(const Unit& unit, const Call& call, TypeId type, const Value& typed);

/// A pointer `offset` bytes into a block, in the stored form.
Value stored_reference(const std::string& path, std::size_t stride, std::size_t offset);

/// Elements in the stored form. One struct needs no list around it.
Value stored_block(const Types& types, const Type& pointer, Value elements);

/// A container's elements in the stored form.
Value stored_container(const Type& container, Value elements);

/// The elements that a container ends up with: those of a map or a set in order, and each key once.
std::vector<const Value*> held_elements(const Type& container, const Value& typed);

/// A typed pointer to one of the unit's functions, or to one of its stubs.
inline Value callback_value(std::size_t index, bool is_stub) {
    return Value::of_integer(is_stub ? -1 - Integer{index} : Integer{index});
}

inline std::size_t callback_index(const Value& typed) {
    return static_cast<std::size_t>(typed.integer < 0 ? -1 - typed.integer : typed.integer);
}

/// Whether an input block is one that `delete` may be given, rather than `free`.
bool comes_from_new(const Unit& unit, const Type& pointer, const Value& typed);

/// Addresses below this are tokens.
constexpr std::uintptr_t token_limit = 256;

/// Whether a typed value is all zeros, nulls and empty containers.
bool is_empty(const Types& types, const Type& type, const Value& typed);

Value empty_value(const Types& types, const Type& type);

/// Whether it holds nothing but zeros, also behind its pointers.
bool is_blank(const Value& typed);

/// An array of known size in the stored form, which leaves out the zeros at its end.
Value stored_array(Value elements);

/// Whether any calls come before the row's own.
bool has_steps(const Value& typed);

}  // namespace assay
