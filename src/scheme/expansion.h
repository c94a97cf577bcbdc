#pragma once

#include "scheme/heap.h"

namespace assay::scheme {

void declare_syntax(Heap& heap, Dialect dialect);

/// The cells of a form after its keyword. Stops unless they are a list of so many.
std::vector<Pair*> parts_of(const Pair& form, std::size_t least, std::size_t most = any_number);

/// Turns a `let`, `cond` or other derived form into simpler ones, in place, so that it is done only once.
void expand(Heap& heap, Pair& form, Span span);

}  // namespace assay::scheme
