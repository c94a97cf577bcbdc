#include "discover/skimming.h"

#include <cctype>
#include <optional>

#include "model/language.h"

namespace assay {
namespace {

using Words = std::vector<std::string_view>;

bool is_name_letter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// Just past the first of `ends` that no backslash escapes.
std::size_t past_unescaped(std::string_view text, std::size_t at, std::string_view ends) {
    while (at < text.size() && !ends.contains(text[at])) at += text[at] == '\\' ? 2 : 1;
    return at + 1;
}

/// Names and single marks, without comments, literals and directives.
Words words_of(std::string_view text) {
    Words words;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        if (rest.starts_with("/*")) {
            at = std::min(text.find("*/", at + 2), text.size()) + 2;
        } else if (rest.starts_with("//") || rest.front() == '#') {
            at = past_unescaped(text, at, "\n");
        } else if (rest.front() == '"' || rest.front() == '\'') {
            at = past_unescaped(text, at + 1, rest.front() == '"' ? "\"\n" : "'\n");
        } else {
            const auto length =
                static_cast<std::size_t>(std::ranges::find_if_not(rest, is_name_letter) - rest.begin());
            const std::string_view word = rest.substr(0, std::max<std::size_t>(length, 1));
            if (std::isspace(static_cast<unsigned char>(word.front())) == 0) words.push_back(word);
            at += word.size();
        }
    }
    return words;
}

/// Whether a body, or what can only lead to one, follows the parameters that open at `at`.
bool has_body(const Words& words, std::size_t at) {
    for (int depth = 0; at + 1 < words.size() && words[at] != ";"; ++at) {
        if (words[at] == "(") ++depth;
        if (words[at] != ")" || --depth != 0) continue;
        const std::string_view next = words[at + 1];
        const bool is_attribute =
            next.front() == '_' || std::isupper(static_cast<unsigned char>(next.front())) != 0;
        return is_among(next, "{ : -") || (is_name_letter(next.front()) && !is_attribute);
    }
    return false;
}

/// What has been seen of a declaration outside all functions.
struct DeclarationSoFar {
    bool is_private = false;
    bool is_extern = false;
    bool is_namespace = false;
    int parentheses = 0;

    void take(std::string_view word) {
        is_private = is_private || word == "static" || word == "typedef";
        is_extern = is_extern || word == "extern";
        is_namespace = is_namespace || word == "namespace";
        if (word == "(") ++parentheses;
        if (word == ")") --parentheses;
    }

    bool defines(const Words& words, std::size_t at) const {
        if (is_private || !is_name_letter(words[at].front())) return false;
        const std::string_view next = words[at + 1];
        if (parentheses != 0) return !is_extern && at >= 2 && words[at - 2] == "(" && words[at - 1] == "*";
        if (next == "(") return has_body(words, at + 1);
        return next == "=" || (!is_extern && is_among(next, "; [ ,"));
    }
};

/// `# 12 "file" 1 3`
struct LineMarker {
    std::string_view file;
    std::string_view flags;
};

std::optional<LineMarker> line_marker(std::string_view line) {
    const std::size_t first = line.starts_with("# ") ? line.find('"') : std::string_view::npos;
    if (first == std::string_view::npos || line.rfind('"') == first) return std::nullopt;
    const std::size_t last = line.rfind('"');
    return LineMarker{line.substr(first + 1, last - first - 1), line.substr(last + 1)};
}

}  // namespace

std::set<std::string> names_seemingly_defined(std::string_view text) {
    const Words words = words_of(text);
    std::set<std::string> names;
    DeclarationSoFar declaration;
    int braces = 0;
    for (std::size_t at = 0; at + 1 < words.size(); ++at) {
        const std::string_view word = words[at];
        if (word == "{") {
            const bool is_scope = declaration.is_namespace || (at > 0 && words[at - 1] == "extern");
            if (!is_scope) ++braces;
        } else if (word == "}") {
            // Both arms of an #if may have opened a brace. One at the start of a line closes them all.
            const bool starts_line = at > 0 && *std::prev(word.data()) == '\n';
            braces = starts_line ? 0 : std::max(braces - 1, 0);
        } else if (braces == 0) {
            if (declaration.defines(words, at)) names.emplace(word);
            declaration.take(word);
        }
        if (word == "{" || word == ";") declaration = {};
    }
    return names;
}

std::set<fs::path> included_sources(std::string_view preprocessed) {
    std::set<fs::path> sources;
    for (const std::string_view line : split(preprocessed, '\n')) {
        const std::optional<LineMarker> marker = line_marker(line);
        if (marker && marker->flags.contains('1') && is_source(marker->file))
            sources.insert(resolved(marker->file));
    }
    return sources;
}

std::map<std::string, std::vector<fs::path>> system_headers_of(std::string_view preprocessed,
                                                               std::set<std::string, std::less<>> names) {
    std::map<std::string, std::vector<fs::path>> headers;
    std::vector<LineMarker> open;
    for (const std::string_view line : split(preprocessed, '\n')) {
        if (names.empty()) break;
        if (const std::optional<LineMarker> marker = line_marker(line)) {
            if (marker->flags.contains('1')) open.push_back(*marker);
            if (marker->flags.contains('2') && !open.empty()) open.pop_back();
            continue;
        }
        for (const std::string_view word : words_of(line)) {
            const auto name = names.find(word);
            if (name == names.end()) continue;
            for (auto file = open.rbegin(); file != open.rend(); ++file) {
                // What pkg-config's -I leads to is installed too, though the compiler does not mark it.
                const bool is_installed =
                    file->file.starts_with("/usr/include/") || file->file.starts_with("/usr/local/include/");
                if (!file->flags.contains('3') && !is_installed) break;
                headers[*name].emplace_back(file->file);
            }
            names.erase(name);
        }
    }
    return headers;
}

std::string unqualified(std::string_view name) {
    name = name.substr(0, name.find_first_of("(<"));
    return std::string(name.substr(name.rfind(':') + 1));
}

}  // namespace assay
