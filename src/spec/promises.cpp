#include "spec/promises.h"

#include "spec/c_text.h"
#include "support/text.h"

namespace assay {

std::vector<Edit> without_promises(std::string_view text, Stretch declaration) {
    // libclang leaves attributes in double brackets out of a declaration.
    const std::size_t before = text.find_last_not_of(" \n", declaration.first - 1);
    const std::size_t begin =
        before != std::string::npos && text[before] == ']' ? text.rfind("[[", before) : declaration.first;
    const std::vector<std::string_view> tokens = c_tokens(text.substr(begin, declaration.second - begin));
    std::vector<Edit> edits;
    int depth = 0;
    int attribute_depth = -1;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const std::string_view token = tokens[index];
        const bool opens_brackets = token == "[" && index + 1 < tokens.size() && tokens[index + 1] == "[";
        if (token == "__attribute__" || opens_brackets) attribute_depth = depth;
        depth += static_cast<int>(is_among(token, "( [")) - static_cast<int>(is_among(token, ") ]"));
        if (depth == attribute_depth && is_among(token, ") ]")) attribute_depth = -1;
        const bool is_promise =
            attribute_depth >= 0 && is_among(token, "noreturn __noreturn__ const __const__ pure __pure__");
        if (token != "_Noreturn" && !is_promise) continue;
        const bool has_scope = is_promise && tokens[index - 1] == ":";
        edits.push_back({static_cast<unsigned>(token.data() - text.data()),
                         static_cast<unsigned>(token.size()), has_scope ? "unused" : ""});
    }
    return edits;
}

}  // namespace assay
