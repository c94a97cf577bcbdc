#pragma once

#include <vector>

#include "search/shape.h"

namespace assay {

/// Finds, among parameters or fields, the lengths and the end pointers of the blocks beside them.
void pair_up(const Types& types, const std::vector<Member>& members, const std::vector<Shape*>& shapes);

}  // namespace assay
