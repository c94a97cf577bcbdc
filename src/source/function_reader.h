#pragma once

#include "model/unit.h"
#include "source/type_reader.h"

namespace assay {

/// What a declaration says of a function: its names, its types, and whether anything can call it.
Function read_function(CXCursor cursor, TypeReader& reader, const Types& types);

/// If the function is `assay_target_NAME`, makes it the hand-written test NAME.
void read_hand_written(const Node& definition, Function& function, TypeReader& reader, const Types& types);

External read_external(const std::string& key, CXCursor declaration, std::string_view text,
                       TypeReader& reader, const Types& types);

/// The constructor that a class has without saying so.
Function implicit_constructor(TypeId id, const Type& type);

/// Gives each overload a name of its own.
void tell_overloads_apart(Unit& unit);

}  // namespace assay
