#include "checked/oracle_source.h"

#include <fmt/core.h>

#include "scheme/printer.h"

namespace assay {
namespace {

std::string on_one_line(std::string_view code, scheme::Span span) {
    constexpr std::size_t longest = 200;
    Strings parts;
    for (const std::string_view line : split(code.substr(span.begin, span.end - span.begin), '\n')) {
        if (!trimmed(line).empty()) parts.emplace_back(trimmed(line));
    }
    std::string text = join(parts, " ");
    std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
    return text.size() > longest ? text.substr(0, longest) + "..." : text;
}

}  // namespace

Strings lines_of(const Diagnostic& error) {
    const std::string text = replace_all(to_text(error), ": error: ", ": ");
    const std::vector<std::string_view> lines = split(text, '\n');
    return {lines.begin(), lines.end()};
}

Strings OracleSource::explain(const scheme::Check& check) const {
    const Place place{file, error_at(file, text, start + check.span.begin, "").place.line};
    Strings lines = {fmt::format("{}: {} is false", to_text(place), on_one_line(code, check.span))};
    for (const auto& [span, value] : check.operands) {
        std::string line = fmt::format("  {} is {}", on_one_line(code, span), scheme::to_text(value));
        if (!contains(lines, line)) lines.push_back(std::move(line));
    }
    return lines;
}

Strings OracleSource::explain(const scheme::Stop& stop) const {
    return lines_of(
        error_at(file, text, std::min(start + stop.offset.value_or(0), text.size()), stop.message));
}

}  // namespace assay
