#include "source/rewriter.h"

#include <algorithm>
#include <cctype>

namespace assay {

std::string rewrite(std::string_view text, std::vector<Edit> edits) {
    std::ranges::stable_sort(edits, {}, &Edit::offset);
    std::string result;
    std::size_t copied = 0;
    for (const Edit& edit : edits) {
        if (edit.offset > copied) result += text.substr(copied, edit.offset - copied);
        result += edit.text;
        copied = std::max<std::size_t>(copied, edit.offset + edit.removed);
    }
    return result.append(text.substr(copied));
}

unsigned next_code(std::string_view text, unsigned offset) {
    bool is_in_marker = false;
    for (; offset < text.size(); ++offset) {
        const char byte = text[offset];
        is_in_marker = byte == '#' || (is_in_marker && byte != '\n');
        if (!is_in_marker && std::isspace(static_cast<unsigned char>(byte)) == 0) break;
    }
    return offset;
}

}  // namespace assay
