#pragma once

#include <string>

#include "model/type.h"
#include "model/value.h"

namespace assay {

/// A typed number as a C expression with the same value.
std::string c_number(const Type& type, const Value& typed);

}  // namespace assay
