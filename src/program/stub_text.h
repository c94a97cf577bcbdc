#pragma once

#include "program/program.h"

namespace assay {

/// The C that defines a program's stubs, its files in memory, and what else it uses that nothing defines. A
/// worker's library and an exported test have the same. Empty if it needs none of that.
std::string outside_text(const Program& program);

/// The function of that text which a pointer to the stub points at.
std::string stub_function(std::size_t stub);

}  // namespace assay
