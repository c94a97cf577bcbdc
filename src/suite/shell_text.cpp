#include "suite/shell_text.h"

#include <glob.h>

#include <span>

namespace assay {
namespace {

bool is_one_of(char byte, std::string_view bytes) {
    return bytes.contains(byte);
}

bool is_name_byte(char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_';
}

std::string escaped_for_glob(std::string_view text) {
    std::string pattern;
    for (const char byte : text) {
        if (is_one_of(byte, "\\*?[]!-^")) pattern += '\\';
        pattern += byte;
    }
    return pattern;
}

class CommandReader {
public:
    explicit CommandReader(std::string_view text) : rest_(text) {}

    std::optional<SimpleCommand> read() {
        SimpleCommand command;
        for (skip_blanks(); !rest_.empty(); skip_blanks()) {
            const bool is_numbered =
                rest_.size() > 1 && is_one_of(rest_[0], "0123456789") && is_one_of(rest_[1], "<>");
            if (is_numbered || is_one_of(rest_[0], "<>")) {
                const std::optional<Redirection> redirection = read_redirection(is_numbered);
                if (!redirection) return std::nullopt;
                command.redirections.push_back(*redirection);
            } else if (std::optional<Word> word = read_word()) {
                command.words.push_back(std::move(*word));
            } else {
                return std::nullopt;
            }
        }
        return command;
    }

private:
    void skip_blanks() { rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t"))); }

    char next() {
        const char byte = rest_.front();
        rest_.remove_prefix(1);
        return byte;
    }

    bool take(std::string_view text) {
        if (!rest_.starts_with(text)) return false;
        rest_.remove_prefix(text.size());
        return true;
    }

    std::optional<Redirection> read_redirection(bool is_numbered) {
        using Kind = Redirection::Kind;
        const int usual = rest_[0] == '<' ? 0 : 1;
        Redirection redirection{.descriptor = is_numbered ? next() - '0' : usual};
        if (redirection.descriptor > 2) return std::nullopt;
        const bool is_copy = take(">&");
        if (!is_copy) redirection.kind = take(">>") ? Kind::Append : Kind::Write;
        if (!is_copy && redirection.kind == Kind::Write && next() == '<') redirection.kind = Kind::Read;
        skip_blanks();
        const std::optional<Word> file =
            rest_.empty() || is_one_of(rest_[0], "<>") ? std::nullopt : read_word();
        // Such names as /dev/stdout mean something else in this process.
        if (!file || file->text.starts_with("/proc/") ||
            (file->text.starts_with("/dev/") && file->text != "/dev/null"))
            return std::nullopt;
        redirection.file = file->text;
        if (!is_copy) return redirection;
        redirection.kind = file->text == "1" ? Kind::CopyOutput : Kind::CopyErrors;
        return is_among(file->text, "1 2") ? std::optional(redirection) : std::nullopt;
    }

    bool starts_expansion(char byte) const {
        return byte == '`' || (byte == '$' && !rest_.empty() &&
                               (is_name_byte(rest_[0]) || is_one_of(rest_[0], "{([@*#?-$!")));
    }

    bool read_quoted(char quote, std::string& text) {
        while (!rest_.empty()) {
            const char byte = next();
            if (byte == quote) return true;
            if (quote == '"' && starts_expansion(byte)) return false;
            const bool escapes =
                quote == '"' && byte == '\\' && !rest_.empty() && is_one_of(rest_[0], "\"\\$`");
            text += escapes ? next() : byte;
        }
        return false;
    }

    std::optional<Word> read_word() {
        if (is_one_of(rest_[0], "#~")) return std::nullopt;
        Word word;
        bool has_wildcard = false;
        while (!rest_.empty() && !is_one_of(rest_[0], " \t<>")) {
            const char byte = next();
            std::string literal;
            if (byte == '\'' || byte == '"') {
                if (!read_quoted(byte, literal)) return std::nullopt;
            } else if (byte == '\\' && !rest_.empty()) {
                literal = next();
            } else if (is_one_of(byte, "|&;()\n\\") || starts_expansion(byte) ||
                       (byte == '^' && word.pattern.ends_with('['))) {
                return std::nullopt;
            } else {
                has_wildcard = has_wildcard || is_one_of(byte, "*?[");
                word.text += byte;
                word.pattern += byte;
            }
            word.text += literal;
            word.pattern += escaped_for_glob(literal);
        }
        if (!has_wildcard) word.pattern.clear();
        return word;
    }

    std::string_view rest_;
};

/// Calls `visit` for each byte outside quotes until it says no, and gives the start of a quote left open.
std::optional<std::size_t> scan_bare(std::string_view text, Shell shell, const auto& visit) {
    std::optional<std::size_t> open;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char quote = open ? text[*open] : ' ';
        if (text[at] == '\\' && quote != '\'' && (quote != '"' || shell == Shell::Sh)) {
            ++at;
        } else if (open) {
            if (text[at] == quote) open.reset();
        } else if (is_one_of(text[at], "'\"")) {
            open = at;
        } else if (!visit(at)) {
            break;
        }
    }
    return open;
}

}  // namespace

std::optional<SimpleCommand> parse_simple_command(std::string_view text) {
    return CommandReader(text).read();
}

std::optional<std::size_t> find_open_quote(std::string_view text, Shell shell) {
    if (text.contains("$(")) return std::nullopt;  // Quotes nest there.
    return scan_bare(text, shell, [&](std::size_t at) {
        return text[at] != '#' || (at != 0 && !is_one_of(text[at - 1], " \t"));
    });
}

std::optional<std::size_t> find_open_quote(std::string_view text) {
    return find_open_quote(text, Shell::Csh) ? find_open_quote(text, Shell::Sh) : std::nullopt;
}

std::optional<std::size_t> find_last_bare(std::string_view text, char wanted) {
    std::optional<std::size_t> last;
    scan_bare(text, Shell::Sh, [&](std::size_t at) {
        if (text[at] == wanted) last = at;
        return true;
    });
    return last;
}

Strings expand(const std::vector<Word>& words, const std::string& folder) {
    Strings expanded;
    for (const Word& word : words) {
        const std::string base = word.pattern.empty() || word.text.starts_with('/') ? "" : folder + "/";
        glob_t found{};
        if (word.pattern.empty() ||
            glob((escaped_for_glob(base) + word.pattern).c_str(), 0, nullptr, &found) != 0)
            expanded.push_back(word.text);
        for (const char* path : std::span(found.gl_pathv, found.gl_pathc))
            expanded.emplace_back(path + base.size());
        globfree(&found);
    }
    return expanded;
}

std::string name_for_shell(const std::string& name) {
    const auto command = parse_simple_command(replace_all(name, "$", "_"));
    return command && command->words.size() == 1 && command->redirections.empty() ? name : shell_word(name);
}

Word name_as_word(const std::string& name) {
    const auto command = parse_simple_command(name);
    return command && command->words.size() == 1 && command->redirections.empty() ? command->words.front()
                                                                                  : Word{name};
}

bool is_variable_name(std::string_view text) {
    return !text.empty() && !is_one_of(text[0], "0123456789") && std::ranges::all_of(text, is_name_byte);
}

}  // namespace assay
