#pragma once

#include <string>

#include "model/type.h"
#include "model/value.h"

namespace assay {

/// A typed number as a C expression with the same value.
std::string c_number(const Type& type, const Value& typed);

/// Text that can stand inside a C comment.
std::string c_comment_text(std::string_view text);

}  // namespace assay
