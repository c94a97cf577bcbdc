#pragma once

#include "scheme/datum.h"

namespace assay::scheme {

enum class Form : std::uint8_t {
    Written,    ///< As the reader would take it.
    Key,        ///< Written, with 1.0 as 1.
    Displayed,  ///< Strings and characters stand for themselves.
    Tablix,     ///< Displayed, with TinyScheme's numbers and vectors.
};

/// A text that would be longer than `limit` is cut, and ends in `...`.
std::string to_text(Datum datum, Form form = Form::Written, std::size_t limit = 160);

}  // namespace assay::scheme
