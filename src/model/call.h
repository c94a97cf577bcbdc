#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/unit.h"
#include "model/value.h"
#include "support/diagnostic.h"
#include "support/text.h"

namespace assay {

enum class Role : std::uint8_t { Parameter, Global, ErrorNumber };

struct Input {
    std::string name;  ///< As a row gives it.
    Role role = Role::Parameter;
    std::uint32_t index = 0;  ///< Among the function's parameters, or the unit's globals.
    TypeId type = 0;
};

/// The inputs of one call in their typed form: the parameters in order, then any state.
struct Call {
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
std::vector<InputBlock> blocks_of(const Types& types, const Call& call);

/// The path of one element of a block. A block of one struct is named as that struct.
std::string element_path(const std::string& block, const Type& element, std::size_t index, std::size_t count);

/// Checks a row's inputs against today's types. `names` are the row's names for the parameters, in order.
Result<Call> typed_call(const Unit& unit, const Function& function, const Strings& names,
                        std::string_view json);

Value stored_call(const Types& types, const Call& call);

/// A pointer `offset` bytes into a block, in the stored form.
Value stored_reference(const std::string& path, std::size_t stride, std::size_t offset);

/// Elements in the stored form. One struct needs no list around it.
Value stored_block(const Type& element, Value elements);

/// An array of known size in the stored form, which leaves out the zeros at its end.
Value stored_array(Value elements);

}  // namespace assay
