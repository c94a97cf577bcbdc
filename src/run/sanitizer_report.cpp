#include "run/sanitizer_report.h"

#include <cstdlib>

#include "support/text.h"

namespace assay {
namespace {

std::string_view after(std::string_view text, std::string_view marker) {
    const std::size_t at = text.find(marker);
    return at == std::string::npos ? std::string_view() : text.substr(at + marker.size());
}

std::size_t number_at(std::string_view text, int base) {
    return std::strtoull(std::string(text).c_str(), nullptr, base);
}

/// Addresses would make equal faults look different.
std::string without_addresses(std::string_view text) {
    Strings words;
    for (const std::string_view word : split(text, ' '))
        words.emplace_back(word.starts_with("0x") ? "0x..." : word);
    return join(words, " ");
}

/// `file:line:column`, where the column may be missing.
Place parse_place(std::string_view text) {
    Place place;
    for (std::size_t colon = text.rfind(':'); colon != std::string::npos && place.column == 0;
         colon = text.rfind(':')) {
        place.column = std::exchange(place.line, number_at(text.substr(colon + 1), 10));
        text = text.substr(0, colon);
    }
    place.file = text;
    return place;
}

/// `#0 0x7f01  (/path/library.so+0x1a2b)`
void add_frame(std::string_view line, std::vector<StackFrame>& stack) {
    const std::string_view location = after(line, " (");
    const std::size_t plus = location.find("+0x");
    if (plus == std::string::npos) return;
    stack.push_back({std::string(location.substr(0, plus)), number_at(location.substr(plus + 1), 16)});
}

}  // namespace

std::optional<SanitizerReport> parse_sanitizer_report(std::string_view log) {
    constexpr std::string_view undefined = ": runtime error: ";
    std::optional<SanitizerReport> report;
    for (const std::string_view line : split(log, '\n')) {
        if (!report && line.contains(undefined)) {
            const std::string_view what = after(line, undefined);
            return SanitizerReport{.summary = without_addresses(what.substr(0, what.find("; "))),
                                   .place = parse_place(line.substr(0, line.find(undefined)))};
        }
        if (!report) {
            const std::string_view kind = after(after(line, "ERROR: "), "Sanitizer: ");
            if (kind.empty()) continue;
            const std::string_view name =
                kind.substr(0, std::min({kind.find(" on "), kind.find(':'), kind.find(" (")}));
            report = SanitizerReport{.summary =
                                         name == "SEGV" ? "invalid memory access" : without_addresses(name)};
        } else if (line.starts_with("READ of size") || line.starts_with("WRITE of size")) {
            report->summary += " (" + lower_case(line.substr(0, line.find(" at "))) + ")";
        } else if (trimmed(line).starts_with('#')) {
            add_frame(line, report->stack);
        } else if (!report->stack.empty()) {
            break;
        }
    }
    return report;
}

}  // namespace assay
