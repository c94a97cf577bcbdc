#pragma once

#include <functional>

#include "search/input_space.h"

namespace assay {

/// Whether a point still does what it is kept for. It normalises the point.
using Property = std::function<bool(Value& point)>;

/// The simplest point near this one that has the property: small numbers, short and printable text.
/// State that has its initial value keeps it.
Value shrink(const InputSpace& space, Value point, const Property& holds,
             const std::function<bool()>& is_spent);

}  // namespace assay
