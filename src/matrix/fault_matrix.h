#pragma once

#include "support/files.h"
#include "support/text.h"

namespace assay {

/// Which tests tell which versions from the original.
struct FaultMatrix {
    Strings universe;  ///< Its lines, also those that set variables.
    Strings tests;     ///< The line of each test.
    Strings versions;
    /// For each version, a `0` or a `1` for each test.
    Strings columns;
};

/// SIR's format, or the CSV that `csv_text` writes.
Result<FaultMatrix> read_matrix(const fs::path& path);

std::string sir_text(const FaultMatrix& matrix);
std::string csv_text(const FaultMatrix& matrix);

}  // namespace assay
