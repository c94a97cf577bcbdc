#include "suite/invocation.h"

#include <fmt/core.h>

#include "suite/shell_text.h"

namespace assay {
namespace {

constexpr std::string_view blanks = " \t";
constexpr std::string_view flags_with_text = "PIOFSXsxCAD";
constexpr std::string_view open_quote = "this quote is never closed";

class FlagReader {
public:
    FlagReader(std::string_view line, std::size_t index, const Escapes& escapes)
        : line_(line), index_(index), escapes_(escapes) {}

    std::expected<Invocation, Flaw> read() {
        for (skip_blanks(); at_ < line_.size(); skip_blanks()) {
            start_ = at_;
            const char flag = line_[at_] == '-' && at_ + 1 < line_.size() ? line_[at_ + 1] : ' ';
            at_ += 2;
            if (flag == 'B') {
                test_.is_in_background = true;
                continue;
            }
            if (!flags_with_text.contains(flag)) return flaw(unknown_flag(flag));
            skip_blanks();
            if (!line_.substr(at_).starts_with('['))
                return flaw(fmt::format("-{} needs its text in [ ]", flag));
            const std::size_t first = ++at_;
            if (!read_text())
                return flaw(fmt::format("the [ of -{} is never closed; \\] stands for a plain ]", flag));
            const bool is_shell_text =
                std::string_view("PSXD").contains(flag) && !line_.contains("\\{QUOTE}");
            if (const auto quote = is_shell_text ? find_open_quote(text_) : std::nullopt) {
                return std::unexpected(Flaw{std::min(first + *quote, at_),
                                            std::string(open_quote) + "; inside [ ], write ] as \\]"});
            }
            if (const std::string trouble = apply(flag); !trouble.empty()) return flaw(trouble);
        }
        return std::move(test_);
    }

private:
    std::unexpected<Flaw> flaw(std::string message) const {
        return std::unexpected(Flaw{start_, std::move(message)});
    }
    void skip_blanks() { at_ = std::min(line_.size(), line_.find_first_not_of(blanks, at_)); }

    std::string unknown_flag(char flag) const {
        const auto capital = static_cast<char>(std::toupper(static_cast<unsigned char>(flag)));
        if (flags_with_text.contains(capital))
            return fmt::format("there is no flag -{}; did you mean -{}?", flag, capital);
        if (flag != ' ') return "there is no such flag; STImpL has -P -I -O -F -S -X -s -x -C -A -D and -B";
        if (start_ != 0) return "a flag such as -P[...] has to come here; inside [ ], write ] as \\]";
        return "in a STImpL file each line is flags such as -P[...], or sets a variable";
    }

    bool read_text() {
        text_.clear();
        bars_.clear();
        for (; at_ < line_.size() && line_[at_] != ']'; ++at_) {
            const std::string_view rest = line_.substr(at_);
            if (rest[0] == '|') bars_.push_back(text_.size());
            if (escapes_.are_all_decoded && rest.starts_with("\\{TEST}")) {
                text_ += std::to_string(index_ + 1);
                at_ += rest.find('}');
            } else if (escapes_.are_all_decoded && rest.starts_with("\\{QUOTE}")) {
                text_ += escapes_.quote;
                at_ += rest.find('}');
            } else {
                if (rest.starts_with("\\]") ||
                    (escapes_.are_all_decoded && rest[0] == '\\' && rest.size() > 1))
                    ++at_;
                text_ += line_[at_];
            }
        }
        return at_++ < line_.size();
    }

    /// Gives what is wrong, if anything.
    std::string apply(char flag) {
        const std::string text(trimmed(text_));
        if (flag == 'P') {
            test_.parameters += (test_.parameters.empty() || text_.empty() ? "" : " ") + text_;
            return {};
        }
        if (flag == 'C' || flag == 'A') {
            test_.comment = text_;
            return {};
        }
        if (text.empty()) return fmt::format("-{} needs a name", flag);
        switch (flag) {
        case 'I': return set_once(flag, test_.input, text);
        case 'O': return set_once(flag, test_.output, text);
        case 'D': return set_once(flag, test_.driver, text);
        case 'S': return add_hook(test_.run_before, text);
        case 'X': return add_hook(test_.run_after, text);
        case 's': return add_pasted(test_.pasted_before, text);
        case 'x': return add_pasted(test_.pasted_after, text);
        default: return add_move();
        }
    }

    static std::string set_once(char flag, std::string& field, const std::string& text) {
        return std::exchange(field, text).empty() ? "" : fmt::format("-{} is given twice", flag);
    }

    static std::string add_hook(std::vector<Hook>& hooks, std::string_view text) {
        const std::string_view name = text.substr(0, text.find_first_of(blanks));
        hooks.push_back({std::string(name), std::string(trimmed(text.substr(name.size())))});
        return {};
    }

    static std::string add_pasted(std::vector<Hook>& hooks, std::string_view text) {
        add_hook(hooks, text);
        for (const std::string& word : shell_words(hooks.back().arguments)) {
            if (!word.contains('=') || !is_variable_name(word.substr(0, word.find('='))))
                return "a pasted script takes only NAME=VALUE, not " + visible_string(word);
        }
        return std::string(find_open_quote(hooks.back().arguments) ? open_quote : "");
    }

    std::string add_move() {
        const std::size_t bar = bars_.size() == 1 ? bars_.front() : 0;
        const Move move{std::string(trimmed(text_.substr(0, bar))),
                        std::string(trimmed(text_.substr(bar + 1)))};
        if (move.from.empty() || move.to.empty()) return "-F takes two names with one | between them";
        test_.moves.push_back(move);
        return {};
    }

    std::string_view line_;
    std::size_t index_;
    const Escapes& escapes_;
    std::size_t at_ = 0;
    std::size_t start_ = 0;  ///< Of the flag that is being read.
    std::string text_;
    std::vector<std::size_t> bars_;  ///< The unescaped ones in `text_`.
    Invocation test_;
};

}  // namespace

std::string Invocation::key() const {
    std::string key;
    const auto add = [&](char flag, std::string_view text) {
        if (!text.empty())
            key.append(key.empty() ? "-" : " -")
                .append({flag, '['})
                .append(replace_all(text, "]", "\\]"))
                .append("]");
    };
    const auto add_hooks = [&](char flag, const std::vector<Hook>& hooks) {
        for (const Hook& hook : hooks) add(flag, trimmed(hook.name + " " + hook.arguments));
    };
    add('D', driver);
    add('P', trimmed(parameters));
    add('I', input);
    add('O', output);
    for (const Move& move : moves) add('F', move.from + "|" + move.to);
    add_hooks('S', run_before);
    add_hooks('s', pasted_before);
    add_hooks('x', pasted_after);
    add_hooks('X', run_after);
    return (key.empty() ? "-P[]" : key) + (is_in_background ? " -B" : "");
}

bool starts_with_flag(std::string_view line) {
    line = trimmed(line);
    if (line.starts_with("-B")) line = trimmed(line.substr(2));
    return line.size() > 2 && line[0] == '-' && flags_with_text.contains(line[1]) &&
           trimmed(line.substr(2)).starts_with('[');
}

std::expected<Invocation, Flaw> parse_stimpl(std::string_view line, std::size_t index,
                                             const Escapes& escapes) {
    return FlagReader(line, index, escapes).read();
}

std::expected<Invocation, Flaw> parse_bare(std::string_view line) {
    if (const auto quote = find_open_quote(line))
        return std::unexpected(Flaw{*quote, std::string(open_quote)});
    const std::size_t arrow = find_last_bare(line, '<').value_or(line.size());
    Invocation test{.parameters = std::string(line.substr(0, arrow))};
    if (arrow == line.size()) return test;
    test.input = line.substr(arrow + 1);
    std::erase_if(test.input, [](char byte) { return blanks.contains(byte); });
    if (test.input.empty()) return std::unexpected(Flaw{arrow, "the name of a file has to follow this <"});
    return test;
}

}  // namespace assay
