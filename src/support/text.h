#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay {

using Strings = std::vector<std::string>;

bool contains(const auto& range, const auto& item) {
    return std::find(std::begin(range), std::end(range), item) != std::end(range);
}

template <class Item>
void append(std::vector<Item>& list, const std::vector<Item>& more) {
    list.insert(list.end(), more.begin(), more.end());
}

/// Whether `word` is one of the space-separated `words`.
bool is_among(std::string_view word, std::string_view words);

std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator);
std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// `1 row`, `2 rows`.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural_ending = "s");

/// In double quotes, for people: every byte outside printable ASCII is an escape such as `\xNN`.
std::string visible_string(std::string_view bytes);

/// A C string literal with exactly these bytes.
std::string c_literal(std::string_view bytes);

/// Text that can stand inside a C comment.
std::string c_comment_text(std::string_view text);

/// As a POSIX shell must be given it to see one word.
std::string shell_word(std::string_view word);

/// Splits as a POSIX shell does, with quotes and backslashes but no expansion.
Strings shell_words(std::string_view line);

/// `; did you mean "x"?` if one of `known` is close to `word`, else nothing.
std::string suggestion(std::string_view word, const Strings& known);

/// Replaces each `@NAME@`. The inserted text is never searched again.
std::string fill_template(std::string_view text,
                          std::initializer_list<std::pair<std::string_view, std::string_view>> values);

}  // namespace assay
