#pragma once

#include <set>

#include "support/text.h"

namespace assay {

/// What the rows of one exported file may rely on, and what they have asked to be put before them.
struct RowNeeds {
    bool can_see_private = true;  ///< That takes C++14.
    bool has_outside = false;     ///< The file has runtime/outside.c.in.
    bool fails_allocations = false;
    bool calls_main = false;
    std::string helpers;
    std::set<std::string> helper_names;
    Strings private_fields;  ///< Qualified. Rows know them by their index here.
};

}  // namespace assay
