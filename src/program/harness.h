#pragma once

#include <string>

#include "program/program.h"

namespace assay {

/// The code that follows the subject's own text, and lets a worker call its functions and find its globals.
std::string harness_for(const Program& program, const std::set<std::uint32_t>& left_out);

/// The functions whose callers a compiler's message complains of.
std::set<std::uint32_t> callers_blamed_in(std::string_view message);

/// The call of a function of C++. Each argument is an expression of its parameter's type.
std::string cpp_call(const Unit& unit, const Function& function, Strings arguments);

/// What brings the function's namespace into a block.
std::string using_home(const Function& function);

/// Declarations that make the compiler emit the unit's C99 inline functions, which a build at -O0 calls.
std::string inline_definitions(const Unit& unit);

/// The harness defines it as the number that the source's goals start from.
std::string first_goal_symbol(const Source& source);

/// Why no harness can call the function; empty if one can.
std::string harness_obstacle(const Unit& unit, const Function& function);

/// A C type that a variable of this type can be declared with; empty if there is none.
std::string declarable_type(const Type& type);

}  // namespace assay
