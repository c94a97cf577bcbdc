#pragma once

#include "scheme/machine.h"
#include "support/diagnostic.h"
#include "support/text.h"

namespace assay {

/// Ties the offsets in an oracle's code to the file that it stands in.
struct OracleSource {
    std::string file;
    std::string_view text;  ///< Of the whole file.
    std::string_view code;
    std::size_t start = 0;  ///< Of the code in the text.

    /// `file:line: (check) is false`, and a line for each operand.
    Strings explain(const scheme::Check& check) const;
    /// `file:line:column: message`, the line, and a caret.
    Strings explain(const scheme::Stop& stop) const;
};

Strings lines_of(const Diagnostic& error);

}  // namespace assay
