#include "model/diff.h"

#include <fmt/core.h>

namespace assay {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::size_t context = 2;
constexpr std::size_t most_compared = 300;
constexpr std::size_t most_shown = 20;
constexpr std::size_t widest = 160;

/// Each with its newline, if it has one.
Lines first_lines(std::string_view text) {
    Lines lines;
    while (!text.empty() && lines.size() < most_compared) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

std::string revealed(std::string_view line, std::size_t from) {
    const bool is_ended = line.ends_with('\n');
    line.remove_suffix(is_ended ? 1 : 0);
    from = line.size() > widest ? std::min(from, line.size()) : 0;
    const std::string quoted = visible_string(line.substr(from, widest));
    std::string text =
        (from != 0 ? "..." : "") + replace_all(quoted.substr(1, quoted.size() - 2), "\\\"", "\"");
    if (line.size() > from + widest) return text + "...";
    if (text.ends_with(' ')) text.replace(text.size() - 1, 1, "\\x20");
    return is_ended ? text : text + "  (no newline at the end)";
}

struct DiffLine {
    char sign = ' ';
    std::string_view text;
};

// dtl would do this, but Clang 19 refuses its header.
std::vector<DiffLine> align(const Lines& before, const Lines& after) {
    // The most lines that the two can share from each pair of places on.
    std::vector<std::vector<int>> shared(before.size() + 1, std::vector<int>(after.size() + 1));
    for (std::size_t old_at = before.size(); old_at-- != 0;) {
        for (std::size_t new_at = after.size(); new_at-- != 0;) {
            shared[old_at][new_at] = before[old_at] == after[new_at]
                                         ? shared[old_at + 1][new_at + 1] + 1
                                         : std::max(shared[old_at + 1][new_at], shared[old_at][new_at + 1]);
        }
    }
    std::vector<DiffLine> lines;
    for (std::size_t old_at = 0, new_at = 0; old_at < before.size() || new_at < after.size();) {
        const bool has_both = old_at < before.size() && new_at < after.size();
        if (has_both && before[old_at] == after[new_at]) {
            lines.push_back({' ', before[old_at++]});
            ++new_at;
        } else if (has_both ? shared[old_at + 1][new_at] >= shared[old_at][new_at + 1]
                            : old_at < before.size()) {
            lines.push_back({'-', before[old_at++]});
        } else {
            lines.push_back({'+', after[new_at++]});
        }
    }
    return lines;
}

std::size_t start_of_line(std::string_view text, std::size_t offset) {
    return text.substr(0, offset).rfind('\n') + 1;
}

}  // namespace

Strings diff_lines(std::string_view expected, std::string_view actual) {
    const auto common =
        static_cast<std::size_t>(std::ranges::mismatch(expected, actual).in1 - expected.begin());
    std::size_t start = start_of_line(expected, common);
    const std::size_t first_column = common - start - std::min(common - start, widest / 2);
    for (std::size_t back = 0; back < context && start != 0; ++back)
        start = start_of_line(expected, start - 1);
    auto number = static_cast<std::size_t>(std::ranges::count(expected.substr(0, start), '\n')) + 1;

    const std::vector<DiffLine> edits =
        align(first_lines(expected.substr(start)), first_lines(actual.substr(start)));
    const auto is_change = [](const DiffLine& edit) { return edit.sign != ' '; };
    Strings lines;
    bool is_in_hunk = false;
    for (std::size_t at = 0; at < edits.size() && lines.size() <= most_shown; ++at) {
        const auto [sign, line] = edits[at];
        const bool is_near = std::any_of(edits.data() + at - std::min(at, context),
                                         edits.data() + std::min(edits.size(), at + context + 1), is_change);
        if (is_near && !is_in_hunk) lines.push_back(fmt::format("@@ line {} @@", number));
        is_in_hunk = is_near;
        if (is_near) lines.push_back(sign + revealed(line, first_column));
        if (sign != '+') ++number;
    }
    if (lines.size() > most_shown) lines.back() = "...";
    return lines;
}

}  // namespace assay
