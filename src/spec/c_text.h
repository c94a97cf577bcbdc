#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

// As much of the syntax of C, C++ and the shell as it takes to find where things end.
namespace assay {

bool is_word_byte(char byte);

/// The end of the token that starts at `at`: a word, a number, a literal, a comment or a single byte.
std::size_t end_of_c_token(std::string_view text, std::size_t at);

/// The end of the quotation, escape or comment that starts at `at`, else of the one byte.
std::size_t end_of_shell_token(std::string_view text, std::size_t at);

/// Without blanks, comments and the preprocessor's line markers.
std::vector<std::string_view> c_tokens(std::string_view text);

}  // namespace assay
