#pragma once

#include <optional>

#include "support/files.h"

namespace assay {

/// An `ASSAY BLOCK` in a comment of a program's input.
struct OracleBlock {
    std::size_t line = 0;   ///< Of its first marker.
    std::size_t begin = 0;  ///< In the file's text, with both markers.
    std::size_t end = 0;
    /// The text from `begin` on, with blanks for the markers and the comment's prefixes. So offsets agree.
    std::string code;
    std::optional<Diagnostic> flaw;  ///< It is plainly meant as a block, and is not well formed.
};

std::vector<OracleBlock> find_blocks(const std::string& file, std::string_view text);

/// Quick for the many files that have none. Of a binary file only the start is looked at.
bool has_block(const fs::path& path);

}  // namespace assay
