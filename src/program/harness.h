#pragma once

#include <string>

#include "program/program.h"

namespace assay {

/// The C that follows the subject's own text, and lets a worker call its functions and find its globals.
std::string harness_for(const Program& program);

/// Declarations that make the compiler emit the unit's C99 inline functions, which a build at -O0 calls.
std::string inline_definitions(const Unit& unit);

/// The harness defines it as the number that the source's goals start from.
std::string first_goal_symbol(const Source& source);

/// Why no harness can call the function; empty if one can.
std::string harness_obstacle(const Unit& unit, const Function& function);

/// A C type that a variable of this type can be declared with; empty if there is none.
std::string declarable_type(const Type& type);

}  // namespace assay
