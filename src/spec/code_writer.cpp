#include "spec/code_writer.h"

#include <fmt/core.h>

#include "spec/c_text.h"

namespace assay {
namespace {

// Each header costs every build some time, and could clash with a name of the source's own.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> standard_names = {{
    {"stddef.h", "NULL size_t offsetof"},
    {"stdio.h",
     "printf fprintf sprintf snprintf scanf fscanf sscanf puts fputs putchar getchar fgets fopen fclose "
     "fflush fread fwrite FILE EOF stdin stdout stderr"},
    {"string.h",
     "strcpy strncpy strcat strncat strcmp strncmp strlen strchr strrchr strstr strdup memcpy memmove memset "
     "memcmp"},
    {"stdlib.h", "malloc calloc realloc free exit abort atoi atof strtol abs getenv rand"},
    {"math.h", "fabs sqrt pow NAN INFINITY"},
    {"errno.h", "errno"},
    {"stdarg.h", "va_list"},
}};

}  // namespace

void CodeWriter::move_to(const Place& place) {
    if (!text_.empty() && !text_.ends_with('\n')) text_ += '\n';
    const bool is_new_file = std::exchange(file_, place.file) != place.file || text_.empty();
    const std::string name =
        is_new_file
            ? " " + c_literal(inputs_.folder.empty() ? place.file : portable_path(place.file, inputs_.folder))
            : "";
    text_ += fmt::format("#line {}{}\n", place.line, name);
}

Result<std::string> CodeWriter::with_counts(const Phrase& phrase) {
    const std::vector<std::string_view> tokens = c_tokens(phrase.text);
    std::string text;
    const char* copied = phrase.text.data();
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
        if (!words_.contains(*token) && is_word_byte(token->front()) &&
            std::isdigit(static_cast<unsigned char>(token->front())) == 0)
            words_.emplace(*token);
        if (*token != "CALLS" || token + 1 == tokens.end() || token[1] != "(") continue;
        std::string name;
        auto last = token + 2;
        for (int depth = 0; last != tokens.end() && (*last != ")" || depth != 0); ++last) {
            depth += static_cast<int>(*last == "(") - static_cast<int>(*last == ")");
            name += *last;
        }
        if (last == tokens.end() || !counted_.contains(name)) {
            return fail(
                fmt::format("CALLS({0}) needs a STUB of {0} in this test; one with no body only counts",
                            name),
                phrase.place);
        }
        text.append(copied, token->begin()).append(fmt::format("assay_call_counts[{}]", counted_.at(name)));
        copied = last->end();
        token = last;
    }
    return text.append(copied, phrase.text.data() + phrase.text.size());
}

Result<> CodeWriter::add(const Code& code) {
    constexpr std::size_t widest_indent = 200;
    for (const Phrase& phrase : code) {
        move_to(phrase.place);
        text_.append(std::min(phrase.place.column - 1, widest_indent), ' ')
            .append(TRY(with_counts(phrase))) += '\n';
    }
    return {};
}

Result<std::string> CodeWriter::expression(const Phrase& phrase) {
    return "(" + TRY(with_counts(phrase)) + (phrase.text.contains("//") ? "\n)" : ")");
}

std::string CodeWriter::needed_headers() const {
    std::string lines;
    for (const auto& [header, names] : standard_names) {
        const auto is_used = [&](std::string_view name) { return words_.contains(name); };
        if (std::ranges::any_of(split(names, ' '), is_used)) lines += fmt::format("#include <{}>\n", header);
    }
    return lines;
}

}  // namespace assay
