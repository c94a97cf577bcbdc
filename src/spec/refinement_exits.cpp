#include "spec/refinement_exits.h"

#include <fmt/core.h>

#include "source/rewriter.h"
#include "spec/c_text.h"
#include "spec/driver.h"

namespace assay {
namespace {

using Tokens = std::vector<std::string_view>;
using Token = Tokens::const_iterator;

/// The first `wanted` from `token` on that is inside no further brackets.
Token find_outer(Token token, Token end, std::string_view wanted) {
    for (int depth = 0; token != end && (depth != 0 || *token != wanted); ++token) {
        depth += static_cast<int>(is_among(*token, "( [ {")) - static_cast<int>(is_among(*token, ") ] }"));
    }
    return token;
}

/// The closing brace of the lambda that starts here; `token` if none does.
Token end_of_lambda(Token token, Token end) {
    if (*token != "[" || !is_among(token[-1], "= ( , return")) return token;
    const auto body = std::find(token, end, "{");
    return body != end ? find_outer(body + 1, end, "}") : token;
}

/// Without the line markers that may lie between the tokens.
std::string on_one_line(Token first, Token end) {
    std::string text;
    for (auto token = first; token != end; ++token)
        text.append(token != first && token[-1].end() != token->begin() ? " " : "").append(*token);
    return text;
}

class Exits {
public:
    explicit Exits(const std::string& text) : text_(text) {}

    void catch_in(std::size_t begin, std::size_t end, const std::string& result_check) {
        const Tokens tokens = c_tokens(std::string_view(text_).substr(begin, end - begin));
        const auto has_label = [&](std::string_view name) {
            return std::ranges::adjacent_find(tokens, [&](auto left, auto right) {
                       return left == name && right == ":";
                   }) != tokens.end();
        };
        for (auto token = tokens.begin() + 1; token < tokens.end(); ++token) {
            token = end_of_lambda(token, tokens.end());
            if (token == tokens.end() || !is_among(*token, "return goto")) continue;
            const auto last = find_outer(token, tokens.end(), ";");
            if (last == tokens.end()) break;
            if (*token == "goto" && token[1] != "*" && !has_label(token[1])) {
                replace(*token, "do { assay_ending = \"goes to " + std::string(token[1]) + "\"; goto");
                replace(token[1], "assay_left; } while (0)");
            } else if (*token == "return") {
                const std::size_t hole = result_check.find(marker::result);
                const bool is_checked = hole != std::string::npos && last != token + 1;

                replace(*token, "do { " + (is_checked ? replace_all(result_check, marker::result,
                                                                    on_one_line(token + 1, last)) +
                                                            "; if (0)"
                                                      : ""));
                replace(*last, "; assay_ending = \"returns\"; goto assay_left; } while (0);");
            }
        }
    }

    void replace(std::string_view piece, std::string text) {
        edits_.push_back({static_cast<unsigned>(piece.data() - text_.data()),
                          static_cast<unsigned>(piece.size()), std::move(text)});
    }

    std::string finish() && { return rewrite(text_, std::move(edits_)); }

private:
    const std::string& text_;
    std::vector<Edit> edits_;
};

}  // namespace

std::string with_caught_exits(std::string text) {
    if (!text.contains(marker::refinement)) return text;
    Exits exits(text);
    const std::string_view view = text;
    std::size_t done = 0;
    for (std::size_t begin = view.find(marker::refinement); begin != std::string::npos;
         begin = view.find(marker::refinement, done)) {
        const std::size_t end = view.find(marker::end_of_refinement, begin);
        if (end == std::string::npos)
            break;  // An unclosed comment swallowed it, and the compiler will say so.
        const std::size_t check = std::min(view.substr(0, begin).find(marker::result_check, done), begin);
        const std::string_view result_check = view.substr(check, begin - check);
        exits.catch_in(
            begin, end,
            std::string(result_check.substr(std::min(result_check.size(), marker::result_check.size()))));
        exits.replace(result_check,
                      std::string(static_cast<std::size_t>(std::ranges::count(result_check, '\n')), '\n'));
        // As strings the markers do nothing, and coverage can still find them.
        exits.replace(view.substr(begin, marker::refinement.size()),
                      fmt::format("(void)\"{}\";", marker::refinement));
        exits.replace(view.substr(end, marker::end_of_refinement.size()),
                      fmt::format(";(void)\"{}\"", marker::end_of_refinement));
        done = end + 1;
    }
    return std::move(exits).finish();
}

}  // namespace assay
