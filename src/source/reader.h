#pragma once

#include <string_view>
#include <vector>

#include "model/unit.h"
#include "source/rewriter.h"
#include "support/files.h"
#include "support/text.h"

namespace assay {

struct Reading {
    Unit unit;
    std::vector<Edit> probes;  ///< What turns the preprocessed text into one with probes.
    Strings local_names;       ///< The types and enumerators that the source file itself declares.
    bool uses_file_streams = false;
    bool has_errors = false;  ///< libclang objects to something outside the system's headers.

    void serialize(auto& archive) { archive(unit, probes, local_names, uses_file_streams, has_errors); }
};

/// Reads the preprocessed text of `source`.
Result<Reading> read_unit(std::string_view text, const fs::path& source, const Strings& flags,
                          bool is_from_clang, Language language);

}  // namespace assay
