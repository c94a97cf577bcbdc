#include "support/text.h"

#include <fmt/format.h>

#include <cctype>
#include <numeric>

namespace assay {
namespace {

std::size_t edit_distance(std::string_view left, std::string_view right) {
    std::vector<std::size_t> row(right.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : left) {
        std::size_t diagonal = row[0]++;
        for (std::size_t at = 1; at < row.size(); ++at) {
            const std::size_t replaced = diagonal + (letter == right[at - 1] ? 0 : 1);
            diagonal = row[at];
            row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
        }
    }
    return row.back();
}

enum class Reader : std::uint8_t { Person, Compiler };

std::string escaped(std::string_view bytes, Reader reader) {
    std::string text = "\"";
    for (const char byte : bytes) {
        const auto code = static_cast<unsigned char>(byte);
        const bool starts_trigraph = reader == Reader::Compiler && byte == '?' && text.back() == '?';
        if (byte == '"' || byte == '\\' || starts_trigraph) {
            text += {'\\', byte};
        } else if (const std::size_t at = std::string_view("\n\t\r").find(byte); at != std::string::npos) {
            text += {'\\', "ntr"[at]};
        } else if (code >= ' ' && code <= '~') {
            text += byte;
        } else {
            // In C a hexadecimal escape would swallow the digits after it.
            text += reader == Reader::Person ? fmt::format("\\x{:02x}", code) : fmt::format("\\{:03o}", code);
        }
    }
    return text + '"';
}

}  // namespace

bool is_among(std::string_view word, std::string_view words) {
    if (word.empty()) return false;
    for (std::size_t at = words.find(word); at != std::string::npos; at = words.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
    }
    return false;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        parts.push_back(text.substr(0, text.find(separator)));
        text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
    }
    return parts;
}

std::string join(const Strings& parts, std::string_view separator) {
    return fmt::to_string(fmt::join(parts, separator));
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural_ending) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural_ending);
}

std::string visible_string(std::string_view bytes) {
    return escaped(bytes, Reader::Person);
}

std::string c_literal(std::string_view bytes) {
    return escaped(bytes, Reader::Compiler);
}

std::string c_comment_text(std::string_view text) {
    std::string plain(text);
    std::ranges::replace_if(plain, [](char byte) { return byte >= 0 && byte < ' '; }, ' ');
    return replace_all(replace_all(replace_all(plain, "*/", "* /"), "/*", "/ *"), "??", "? ?");
}

std::string shell_word(std::string_view word) {
    const auto is_plain = [](unsigned char byte) {
        return std::isalnum(byte) != 0 || std::string_view("_-+=.,/:@%").contains(static_cast<char>(byte));
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
    return "'" + replace_all(word, "'", "'\\''") + "'";
}

Strings shell_words(std::string_view line) {
    Strings words;
    bool in_word = false;
    char quote = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char byte = line[at];
        if (quote == 0 && std::isspace(static_cast<unsigned char>(byte)) != 0) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true)) words.emplace_back();
        const bool escapes =
            byte == '\\' && at + 1 < line.size() &&
            (quote == 0 || (quote == '"' && std::string_view("\"\\$`").contains(line[at + 1])));
        if (escapes) {
            words.back() += line[++at];
        } else if (quote == 0 && (byte == '"' || byte == '\'')) {
            quote = byte;
        } else if (quote != 0 && byte == quote) {
            quote = 0;
        } else {
            words.back() += byte;
        }
    }
    return words;
}

std::string suggestion(std::string_view word, const Strings& known) {
    std::size_t nearest = 3;
    std::string advice;
    for (const std::string& candidate : known) {
        const std::size_t distance = edit_distance(lower_case(word), lower_case(candidate));
        if (distance >= nearest) continue;
        nearest = distance;
        advice = "; did you mean \"" + candidate + "\"?";
    }
    return advice;
}

std::string fill_template(std::string_view text,
                          std::initializer_list<std::pair<std::string_view, std::string_view>> values) {
    std::string result;
    bool is_name = false;
    for (const std::string_view piece : split(text, '@')) {
        const auto* value = std::ranges::find(values, piece, [](const auto& entry) { return entry.first; });
        result += is_name && value != values.end() ? value->second : piece;
        is_name = !is_name;
    }
    return result;
}

}  // namespace assay
