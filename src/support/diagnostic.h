#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <string>
#include <utility>

namespace assay {

/// What has to be put right. The command line turns it into an exit status.
enum class Cause : std::uint8_t { Input, Build };

struct Place {
    std::string file;
    std::size_t line = 0;    ///< From 1; 0 when the whole file is meant.
    std::size_t column = 0;  ///< From 1; 0 when the whole line is meant.

    void serialize(auto& archive) { archive(file, line, column); }
    auto operator<=>(const Place&) const = default;
};

struct Diagnostic {
    std::string message;
    Place place;
    std::string detail;  ///< Shown below the message as it is: an excerpt, or a compiler's output.
    Cause cause = Cause::Input;
};

template <class T = void>
using Result = std::expected<T, Diagnostic>;

inline std::unexpected<Diagnostic> fail(std::string message, Place place = {}) {
    return std::unexpected(Diagnostic{.message = std::move(message), .place = std::move(place)});
}

/// `file:line:column`, relative to the working folder where that is shorter.
std::string to_text(const Place& place);
std::string to_text(const Diagnostic& diagnostic, std::string_view severity = "error");

/// An error at a byte of `text`, with its line and a caret.
Diagnostic error_at(std::string file, std::string_view text, std::size_t offset, std::string message);

}  // namespace assay

/// Yields the value of a Result, or returns its Diagnostic from the enclosing function.
#define TRY(...)                                                      \
    ({                                                                \
        auto tried = (__VA_ARGS__);                                   \
        if (!tried) return std::unexpected(std::move(tried).error()); \
        *std::move(tried);                                            \
    })
