#include "spec/scanner.h"

#include <algorithm>
#include <charconv>

#include "spec/c_text.h"

namespace assay {

Scanner::Scanner(const Lines& lines) : lines_(lines) {
    for (const Line& line : lines) {
        starts_.push_back(text_.size());
        text_.append(line.text) += '\n';
    }
}

char Scanner::peek() {
    for (; at_ < text_.size(); ++at_) {
        if (text_[at_] == '/' || text_[at_] == '\\') at_ = text_.find('\n', at_);
        if (std::isspace(static_cast<unsigned char>(text_[at_])) == 0) break;
    }
    return text_[at_];
}

std::string Scanner::peek_keyword() {
    std::string word;
    for (std::size_t at = offset(); is_word_byte(text_[at]) || (text_[at] == '-' && !word.empty()); ++at) {
        word += static_cast<char>(std::toupper(static_cast<unsigned char>(text_[at])));
    }
    return word;
}

std::string_view Scanner::peek_line() {
    const std::size_t start = offset();
    std::size_t end = start;
    while (end < text_.size() && text_[end] != '\n' && text_[end] != '\\') end = end_of_c_token(text_, end);
    return trimmed(std::string_view(text_).substr(start, end - start));
}

bool Scanner::take(std::string_view keyword) {
    if (peek_keyword() != keyword) return false;
    at_ += keyword.size();
    return true;
}

bool Scanner::take(char byte) {
    if (peek() != byte) return false;
    ++at_;
    return true;
}

Result<Phrase> Scanner::word(std::string_view what, std::string_view more) {
    const std::size_t start = offset();
    while (is_word_byte(text_[at_]) || (text_[at_] != '\0' && more.contains(text_[at_]))) ++at_;
    if (at_ == start) return error("expected " + std::string(what));
    return Phrase{text_.substr(start, at_ - start), place_at(start)};
}

Result<char> Scanner::escape() {
    constexpr std::string_view letters = "abfnrtv\\\"'?e";
    constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\\"'?\x1b";
    const std::size_t start = at_++;
    if (const std::size_t index = letters.find(text_[at_]); index != std::string::npos)
        return meanings[index];
    const bool is_hex = text_[at_] == 'x';
    const char* first = &text_[at_ + (is_hex ? 1 : 0)];
    const char* last = text_.data() + text_.size();
    unsigned char byte = 0;
    const auto [end, failure] =
        std::from_chars(first, is_hex ? last : std::min(first + 3, last), byte, is_hex ? 16 : 8);
    if (failure != std::errc{})
        return error(start, R"(this is no escape of C for one byte; a backslash is written \\)");
    at_ = static_cast<std::size_t>(end - text_.data()) - 1;
    return static_cast<char>(byte);
}

Result<Phrase> Scanner::string(Escapes escapes) {
    const std::size_t start = offset();
    if (!take('"')) return error("expected a string in double quotes");
    Phrase phrase{.place = place_at(at_)};
    for (; text_[at_] != '"'; ++at_) {
        if (text_[at_] == '\n') return error(start, "this string does not end on its line");
        const bool is_escape = text_[at_] == '\\' && escapes != Escapes::None;
        if (is_escape && escapes == Escapes::C) {
            phrase.text += TRY(escape());
            continue;
        }
        if (is_escape && (text_[at_ + 1] == '"' || text_[at_ + 1] == '\\')) ++at_;
        phrase.text += text_[at_];
    }
    ++at_;
    return phrase;
}

Result<Phrase> Scanner::block(bool is_shell) {
    return balanced(is_shell ? end_of_shell_token : end_of_c_token);
}

Result<Phrase> Scanner::prose() {
    return balanced([](std::string_view text, std::size_t at) { return at + (text[at] == '\\' ? 2 : 1); });
}

Result<Phrase> Scanner::balanced(std::size_t (*end_of_token)(std::string_view, std::size_t)) {
    const std::size_t start = offset();
    if (!take('{')) return error("expected code in braces");
    for (std::size_t depth = 1; at_ < text_.size(); at_ = end_of_token(text_, at_)) {
        if (text_[at_] == '{') ++depth;
        if (text_[at_] == '}' && --depth == 0)
            return Phrase{text_.substr(start + 1, at_++ - start - 1), place_at(start + 1)};
    }
    return error(start, "this brace is never closed");
}

Phrase Scanner::rest_of_line() {
    Phrase phrase{std::string(peek_line()), place_at(offset())};
    at_ += phrase.text.size();
    return phrase;
}

std::size_t Scanner::line_at(std::size_t offset) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin()) - 1;
}

Place Scanner::place_at(std::size_t offset) const {
    const std::size_t line = line_at(offset);
    Place place = lines_[line].place;
    place.column = std::min(offset - starts_[line], lines_[line].text.size()) + 1;
    return place;
}

std::size_t Scanner::marks_before(std::size_t offset) const {
    const std::size_t start = starts_[line_at(offset)];
    return static_cast<std::size_t>(
        std::ranges::count(std::string_view(text_).substr(start, offset - start), '?'));
}

std::unexpected<Diagnostic> Scanner::error(std::size_t offset, std::string message) const {
    return error(place_at(offset), std::move(message));
}

std::unexpected<Diagnostic> Scanner::error(const Place& place, std::string message) const {
    const auto line = std::ranges::find(lines_, Place{place.file, place.line}, &Line::place);
    Diagnostic diagnostic = error_at(place.file, line->text, place.column - 1, std::move(message));
    diagnostic.place = place;
    return std::unexpected(std::move(diagnostic));
}

}  // namespace assay
