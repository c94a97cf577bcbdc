#pragma once

#include "discover/work.h"

namespace assay {

/// Makes each table of the source its old rows, and as few of the offered ones as reach the rest of its
/// goals.
void select_rows(SourceWork& source);

}  // namespace assay
