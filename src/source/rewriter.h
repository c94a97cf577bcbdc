#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

/// A stretch of a text, from its first byte to after its last.
using Stretch = std::pair<unsigned, unsigned>;

/// Replaces `removed` bytes of the preprocessed text at `offset`.
struct Edit {
    unsigned offset = 0;
    unsigned removed = 0;
    std::string text;

    void serialize(auto& archive) { archive(offset, removed, text); }
};

/// Edits at one offset keep their order. No edit adds a line, so the compiler's messages still point home.
std::string rewrite(std::string_view text, std::vector<Edit> edits);

/// The offset of the next byte of code, passing over blanks and the preprocessor's line markers.
unsigned next_code(std::string_view text, unsigned offset);

}  // namespace assay
