#include "support/diagnostic.h"

#include <algorithm>

#include "support/files.h"

namespace assay {

std::string to_text(const Place& place) {
    std::string text = shown_path(place.file);
    if (place.line != 0) text += ":" + std::to_string(place.line);
    if (place.column != 0) text += ":" + std::to_string(place.column);
    return text;
}

std::string to_text(const Diagnostic& diagnostic, std::string_view severity) {
    std::string text = diagnostic.place.file.empty() ? "assay" : to_text(diagnostic.place);
    text += ": " + std::string(severity) + ": " + diagnostic.message + "\n" + diagnostic.detail;
    if (!text.ends_with('\n')) text += '\n';
    return text;
}

Diagnostic error_at(std::string file, std::string_view text, std::size_t offset, std::string message) {
    constexpr std::size_t context = 60;
    const std::string_view before = text.substr(0, offset);
    const std::size_t column = before.size() - (before.rfind('\n') + 1);
    const std::size_t lead = std::min(column, context);
    std::string excerpt(text.substr(before.size() - lead, lead + context));
    excerpt.resize(std::min(excerpt.size(), excerpt.find_first_of("\r\n", lead)));
    std::ranges::replace_if(excerpt, [](char byte) { return byte < ' ' || byte > '~'; }, ' ');
    const auto line = static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1;
    return {.message = std::move(message),
            .place = {std::move(file), line, column + 1},
            .detail = "    " + excerpt + "\n    " + std::string(lead, ' ') + "^\n"};
}

}  // namespace assay
