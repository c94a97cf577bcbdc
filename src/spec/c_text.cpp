#include "spec/c_text.h"

#include <algorithm>
#include <cctype>
#include <string>

#include "support/text.h"

namespace assay {
namespace {

std::size_t after(std::string_view text, std::string_view closer, std::size_t from) {
    const std::size_t at = text.find(closer, from);
    return at == std::string::npos ? text.size() : at + closer.size();
}

std::size_t end_of_quotation(std::string_view text, std::size_t at, bool ends_with_line) {
    const char quote = text[at];
    for (++at; at < text.size() && text[at] != quote && (text[at] != '\n' || !ends_with_line); ++at) {
        if (text[at] == '\\') ++at;
    }
    return std::min(at + 1, text.size());
}

}  // namespace

bool is_word_byte(char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_' || byte < 0;
}

std::size_t end_of_c_token(std::string_view text, std::size_t at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//")) return std::min(text.find('\n', at), text.size());
    if (rest.starts_with("/*")) return after(text, "*/", at + 2);
    if (rest.front() == '"' || rest.front() == '\'') return end_of_quotation(text, at, true);
    const bool is_number = std::isdigit(static_cast<unsigned char>(rest.front())) != 0;
    std::size_t end = at;
    while (end < text.size() &&
           (is_word_byte(text[end]) ||
            (is_number && text[end] == '\'' && end + 1 < text.size() && is_word_byte(text[end + 1]))))
        ++end;
    if (end < text.size() && text[end] == '"' && is_among(text.substr(at, end - at), "R LR uR UR u8R")) {
        return after(text, ")" + std::string(text.substr(end + 1, text.find('(', end) - end - 1)) + "\"",
                     end);
    }
    return std::max(end, at + 1);
}

std::size_t end_of_shell_token(std::string_view text, std::size_t at) {
    if (text[at] == '\\') return std::min(at + 2, text.size());
    if (text[at] == '\'') return after(text, "'", at + 1);
    if (text[at] == '"') return end_of_quotation(text, at, false);
    const bool starts_word = at == 0 || std::isspace(static_cast<unsigned char>(text[at - 1])) != 0;
    return text[at] == '#' && starts_word ? std::min(text.find('\n', at), text.size()) : at + 1;
}

std::vector<std::string_view> c_tokens(std::string_view text) {
    std::vector<std::string_view> tokens;
    for (std::size_t at = 0; at < text.size();) {
        const bool is_marker = text.substr(at).starts_with("# ") && (at == 0 || text[at - 1] == '\n');
        const std::size_t end = is_marker ? after(text, "\n", at) : end_of_c_token(text, at);
        const std::string_view token = text.substr(at, end - at);
        if (!is_marker && !trimmed(token).empty() && !token.starts_with("//") && !token.starts_with("/*"))
            tokens.push_back(token);
        at = end;
    }
    return tokens;
}

}  // namespace assay
