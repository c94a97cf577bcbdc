#pragma once

#include <string_view>

#include "spec/spec.h"

namespace assay {

/// Reads the words, strings and blocks of a spec, passing over blanks and comments.
class Scanner {
public:
    enum class Escapes : std::uint8_t {
        Code,  ///< Only `\"` and `\\`.
        C,
        None,  ///< For paths, in which a backslash is itself.
    };

    explicit Scanner(const Lines& lines);

    /// The next byte; 0 at the end.
    char peek();
    bool is_at_end() { return peek() == '\0' && at_ == text_.size(); }
    bool is_at_text() { return peek() == '"' || peek() == '{'; }
    /// The next word in capitals, or nothing.
    std::string peek_keyword();
    /// The rest of the next line that is not blank.
    std::string_view peek_line();
    bool take(std::string_view keyword);
    bool take(char byte);

    /// A run of letters, digits, underscores and any of `more`.
    Result<Phrase> word(std::string_view what, std::string_view more = "");
    Result<Phrase> string(Escapes escapes);
    Result<Phrase> block(bool is_shell = false);
    /// TeX in braces.
    Result<Phrase> prose();
    Phrase rest_of_line();
    /// Where what was last read ends, if nothing has been peeked at since.
    std::size_t end_of_last() const { return at_; }

    std::size_t offset() { return peek(), at_; }
    Place place_at(std::size_t offset) const;
    /// How many question marks come before `offset` on its line.
    std::size_t marks_before(std::size_t offset) const;
    std::unexpected<Diagnostic> error(std::string message) { return error(offset(), std::move(message)); }
    std::unexpected<Diagnostic> error(std::size_t offset, std::string message) const;
    std::unexpected<Diagnostic> error(const Place& place, std::string message) const;
    std::string_view text() const { return text_; }

private:
    Result<Phrase> balanced(std::size_t (*end_of_token)(std::string_view, std::size_t));
    Result<char> escape();
    std::size_t line_at(std::size_t offset) const;

    const Lines& lines_;
    std::string text_;
    std::vector<std::size_t> starts_;
    std::size_t at_ = 0;
};

}  // namespace assay
