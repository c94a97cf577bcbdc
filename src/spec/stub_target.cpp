#include "spec/stub_target.h"

#include <span>

#include "spec/c_text.h"
#include "spec/spec.h"

namespace assay {
namespace {

using TokenSpan = std::span<const std::string_view>;

std::string text_of(TokenSpan tokens) {
    return tokens.empty() ? "" : std::string(tokens.front().begin(), tokens.back().end());
}

StubTarget::Parameter parameter_of(TokenSpan tokens) {
    constexpr std::string_view qualifiers = "const volatile struct union enum class : restrict __restrict";
    constexpr std::string_view types =
        "char short int long signed unsigned float double bool void const volatile";
    // The name is in `(*name)`, or else comes last before any brackets.
    auto name =
        std::ranges::adjacent_find(tokens, [](auto left, auto right) { return left == "(" && right == "*"; });
    name = name != tokens.end() && name + 2 < tokens.end() ? name + 2 : std::ranges::find(tokens, "[");
    if ((name == tokens.end() || *name == "[") && name != tokens.begin()) --name;
    const auto is_type = [&](std::string_view token) { return !is_among(token, qualifiers); };
    const bool is_named = is_word_byte(name->front()) && !is_among(*name, types) &&
                          std::any_of(tokens.begin(), name, is_type) && name[-1] != ":";
    if (!is_named) return {text_of(tokens), ""};
    return {text_of({tokens.begin(), name}) + text_of({name + 1, tokens.end()}), std::string(*name)};
}

}  // namespace

StubTarget StubTarget::parse(std::string_view text) {
    const std::vector<std::string_view> tokens = c_tokens(text);
    auto open = std::ranges::find(tokens, "(");
    const auto keyword = std::ranges::find(tokens, "operator");
    if (keyword != tokens.end() && keyword + 1 == open)
        open = std::find(std::min(open + 1, tokens.end()), tokens.end(), "(");
    auto first = keyword < open
                     ? keyword
                     : std::max(open, tokens.begin() + (tokens.empty() ? 0 : 1)) - (tokens.empty() ? 0 : 1);
    while (first - tokens.begin() >= 3 && first[-1] == ":" && first[-2] == ":") first -= 3;
    StubTarget target{.name = without_blanks(text_of({first, open})),
                      .result = text_of({tokens.begin(), first})};
    if (open == tokens.end()) return target;

    target.parameters.emplace();
    auto start = open + 1;
    int depth = 0;
    for (auto token = start; token != tokens.end() && depth >= 0; ++token) {
        depth += static_cast<int>(*token == "(" || *token == "<") -
                 static_cast<int>(*token == ")" || *token == ">");
        if (depth > 0 || (depth == 0 && *token != ",")) continue;
        const std::string piece = text_of({start, token});
        target.is_variadic = piece == "...";
        if (!piece.empty() && piece != "void" && piece != "...")
            target.parameters->push_back(parameter_of({start, token}));
        start = token + 1;
    }
    target.is_const = std::find(start, tokens.end(), "const") != tokens.end();
    return target;
}

std::string StubTarget::key() const {
    if (!parameters) return name;
    Strings types;
    for (const Parameter& parameter : *parameters) types.push_back(without_blanks(parameter.type));
    return name + "(" + join(types, ",") + ")" + (is_const ? "const" : "");
}

}  // namespace assay
