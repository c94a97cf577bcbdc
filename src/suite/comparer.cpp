#include "suite/comparer.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <array>

#include "model/diff.h"

namespace assay {
namespace {

constexpr std::string_view date_pattern =
    R"(\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z| ?[+-]\d\d:?\d\d)?)?)"
    R"(|\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? +)?(?:MONTH +\d\d?,?|\d\d? MONTH)(?: +\d{4})?(?: +TIME)?(?: \d{4}\b)?)"
    R"(|\b\d\d?/\d\d?/\d\d(?:\d\d)?\b|\b\d\d?:\d\d:\d\d(?:[.,]\d+)?)";
constexpr std::string_view month_pattern =
    "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:tember)?|Oct(?:"
    "ober)?|Nov(?:ember)?|Dec(?:ember)?)\\b";
constexpr std::string_view time_pattern =
    R"(\d\d?:\d\d(?::\d\d)?(?: [AP]M)?(?: [A-Z]{2,4}T\b| UTC| [+-]\d{4})?)";

std::string pattern_for(const std::string& scrubber) {
    if (scrubber == "dates")
        return replace_all(replace_all(date_pattern, "MONTH", month_pattern), "TIME", time_pattern);
    return scrubber == "addresses" ? R"(\b0x[0-9a-fA-F]{6,16}\b)" : "(?m)" + scrubber;
}

std::string_view file_name(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

constexpr std::array<std::string_view, 6> leads = {"\n", "ample: ", "sage: ", "or: ", "Try '", "Try `"};

/// Whether a word of this size starts the text, and the line goes on.
bool starts_with_word(std::string_view text, std::size_t size) {
    return size < text.size() && (text[size] == ':' || text[size] == ' ');
}

/// Whether the texts differ only where each program gives its own name, as in a line on usage.
bool are_same_but_for_names(std::string_view expected, std::string_view actual, std::string_view old_name,
                            std::string_view new_name) {
    if (old_name.empty() || new_name.empty() || old_name == new_name) return false;
    const std::string_view whole = expected;
    const auto skip = [&](std::string_view old_text, std::string_view new_text) {
        if (!expected.starts_with(old_text) || !actual.starts_with(new_text)) return false;
        expected.remove_prefix(old_text.size());
        actual.remove_prefix(new_text.size());
        return true;
    };
    while (!expected.empty()) {
        // Elsewhere, a bare word such as `v1` could be part of a real change.
        const std::string_view before = whole.substr(0, whole.size() - expected.size());
        const bool can_be_name = before.empty() || std::ranges::any_of(leads, [&](std::string_view lead) {
                                     return before.ends_with(lead);
                                 });
        const bool is_skipped = ((can_be_name || old_name.contains('/')) && skip(old_name, new_name)) ||
                                (can_be_name && starts_with_word(expected, file_name(old_name).size()) &&
                                 skip(file_name(old_name), file_name(new_name)));
        if (!is_skipped && !skip(expected.substr(0, 1), expected.substr(0, 1))) return false;
    }
    return actual.empty();
}

std::map<std::string_view, const std::string*> by_name(const std::vector<OutputFile>& files) {
    std::map<std::string_view, const std::string*> contents;
    for (const OutputFile& file : files) contents.emplace(file.name, &file.content);
    return contents;
}

std::string described(const std::string& status) {
    return std::isdigit(static_cast<unsigned char>(status[0])) != 0 ? "exit status " + status : status;
}

}  // namespace

Result<Comparer> Comparer::create(const SuiteSettings& settings) {
    Comparer comparer;
    comparer.ignored_ = settings.ignored;
    RE2::Options options(RE2::Latin1);
    options.set_log_errors(false);
    for (const std::string& scrubber : settings.scrubbers) {
        const auto pattern = std::make_shared<const RE2>(pattern_for(scrubber), options);
        if (!pattern->ok())
            return fail(
                "the scrubber " + visible_string(scrubber) + " is no regular expression: " + pattern->error(),
                settings.place);
        comparer.scrubbers_.push_back(pattern);
    }
    return comparer;
}

std::string Comparer::scrubbed(std::string text) const {
    for (const auto& scrubber : scrubbers_) RE2::GlobalReplace(&text, *scrubber, "<scrubbed>");
    return text;
}

void Comparer::compare(const Outputs& expected, const Outputs& actual, const Report& report) const {
    const auto compare_texts = [&](const std::string& name, const std::string& old_text,
                                   const std::string& new_text) {
        if (old_text == new_text) return;
        const std::string old_clean = scrubbed(old_text);
        const std::string new_clean = scrubbed(new_text);
        if (old_clean != new_clean &&
            !are_same_but_for_names(old_clean, new_clean, expected.program, actual.program))
            report(name + " differs (- expected, + now)", old_clean, new_clean);
    };
    if (expected.status && expected.status != actual.status && !contains(ignored_, "status"))
        report(described(*actual.status) + ", expected " + described(*expected.status), "", "");
    compare_texts("standard output", expected.printed, actual.printed);
    if (expected.errors && !contains(ignored_, "stderr"))
        compare_texts("standard error", *expected.errors, *actual.errors);
    const auto old_files = by_name(expected.files);
    const auto new_files = by_name(actual.files);
    for (const auto& [name, content] : old_files) {
        const auto found = new_files.find(name);
        found != new_files.end() ? compare_texts("the file " + visible_string(name), *content, *found->second)
                                 : report(visible_string(name) + " was not made", "", "");
    }
    for (const auto& [name, content] : new_files) {
        if (!old_files.contains(name))
            report(visible_string(name) + " was made, and is not expected", "", "");
    }
}

bool Comparer::are_same(const Outputs& expected, const Outputs& actual) const {
    bool are_same = true;
    compare(expected, actual,
            [&](const std::string&, std::string_view, std::string_view) { are_same = false; });
    return are_same;
}

Strings Comparer::differences(const Outputs& expected, const Outputs& actual) const {
    constexpr std::size_t most_lines = 60;
    Strings lines;
    compare(expected, actual,
            [&](const std::string& heading, std::string_view old_text, std::string_view new_text) {
                if (lines.size() >= most_lines) {
                    lines.back() = "...";
                    return;
                }
                lines.push_back(heading);
                if (old_text == new_text) return;
                for (const std::string& line : diff_lines(old_text, new_text)) lines.push_back("  " + line);
            });
    return lines;
}

}  // namespace assay
