#include "source/condition_text.h"

#include <map>

#include "support/files.h"
#include "support/text.h"

namespace assay {
namespace {

int nesting_change(char byte) {
    return static_cast<int>(byte == '(') - static_cast<int>(byte == ')');
}

/// Without the negations and brackets that belong to the logic around a condition.
std::string_view bare_condition(std::string_view piece) {
    for (;;) {
        piece = trimmed(piece);
        int depth = 0;
        bool is_enclosed = piece.starts_with('(');
        for (std::size_t at = 0; at < piece.size(); ++at) {
            depth += nesting_change(piece[at]);
            if (depth < 0) return bare_condition(piece.substr(0, at));
            is_enclosed = is_enclosed && (depth > 0 || at + 1 == piece.size());
        }
        if (!piece.starts_with('!') && !is_enclosed) return piece;
        piece.remove_prefix(1);
    }
}

/// The conditions on a line that opens an `if` or a `while`, or continues one.
Strings conditions_on(std::string_view line) {
    line = trimmed(line.substr(0, std::min(line.find("/*"), line.find("//"))));
    bool has_keyword = false;
    for (const std::string_view lead : {"}", "else ", "return ", "if", "while"}) {
        const std::string_view rest = trimmed(line.substr(std::min(lead.size(), line.size())));
        const bool is_keyword = lead == "if" || lead == "while";
        if (!line.starts_with(lead) || (is_keyword && !rest.starts_with('('))) continue;
        line = rest;
        has_keyword = is_keyword;
    }
    Strings conditions;
    const std::string separated = replace_all(replace_all(line, "&&", "\n"), "||", "\n");
    for (const std::string_view piece : split(separated, '\n')) {
        const std::string_view rest = trimmed(piece);
        const bool opens = conditions.empty() && has_keyword;
        const std::string_view condition = bare_condition(opens ? rest.substr(1) : rest);
        const bool is_statement = std::ranges::count(condition, '(') != std::ranges::count(condition, ')') ||
                                  condition.contains(" = ") || condition.contains("if (") ||
                                  condition.contains("if(");
        if (is_statement || condition.find_first_of(";?{") != std::string::npos ||
            condition.starts_with("case "))
            return {};
        if (!condition.empty()) conditions.push_back(tidy_code(condition));
    }
    return conditions;
}

/// `isspace(c)`, from what glibc's macro expands to.
std::string with_class_tests(const std::string& text) {
    constexpr std::string_view start = "(*__ctype_b_loc ())[(int) ((";
    constexpr std::string_view middle = "))] & (unsigned short int) _IS";
    const std::size_t at = text.rfind(middle);
    if (!text.starts_with(start) || at == std::string::npos) return text;
    return "is" + text.substr(at + middle.size()) + "(" +
           std::string(trimmed(text.substr(start.size(), at - start.size()))) + ")";
}

void restore_cases(Site& site, const std::vector<std::string_view>& lines) {
    std::map<std::size_t, std::size_t> searched_to;
    for (Case& label : site.cases) {
        if (label.line == 0 || label.line > lines.size()) continue;
        const std::string_view line = lines[label.line - 1];
        const std::size_t start = line.find("case ", searched_to[label.line]);
        if (start == std::string::npos) continue;
        searched_to[label.line] = start + 1;
        const std::size_t colon = replace_all(line, "::", "  ").find(':', start);
        const std::string_view name = trimmed(line.substr(start + 5, colon - start - 5));
        if (!name.contains('\'')) label.text = tidy_code(name);
    }
}

}  // namespace

std::string tidy_code(std::string_view code) {
    constexpr std::size_t longest = 72;
    std::string text;
    for (const std::string_view line : split(code, '\n')) {
        if (line.starts_with('#')) continue;
        for (const std::string_view word : split(trimmed(line), ' ')) {
            if (!word.empty()) text.append(text.empty() ? "" : " ").append(word);
        }
    }
    text = replace_all(replace_all(text, "((void *)0)", "NULL"), "((void*)0)", "NULL");
    text = with_class_tests(text);
    text = replace_all(text, "(*__errno_location ())", "errno");
    return text.size() > longest ? text.substr(0, longest - 3) + "..." : text;
}

void restore_written_text(std::vector<Site>& sites) {
    std::map<std::string, std::vector<Site*>> by_file;
    for (Site& site : sites) by_file[site.place.file].push_back(&site);
    for (const auto& [file, in_file] : by_file) {
        const std::string text = read_file(file).value_or("");
        const std::vector<std::string_view> lines = split(text, '\n');
        std::map<std::size_t, std::vector<Site*>> by_line;
        for (Site* site : in_file) {
            restore_cases(*site, lines);
            if (site->kind == SiteKind::Condition || site->kind == SiteKind::Loop)
                by_line[site->place.line].push_back(site);
        }
        for (const auto& [line, on_line] : by_line) {
            const Strings written =
                line != 0 && line <= lines.size() ? conditions_on(lines[line - 1]) : Strings{};
            if (written.size() != on_line.size()) continue;
            for (std::size_t index = 0; index < written.size(); ++index)
                on_line[index]->text = written[index];
        }
    }
}

}  // namespace assay
