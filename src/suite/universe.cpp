#include "suite/universe.h"

#include "suite/shell_text.h"

namespace assay {
namespace {

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines = split(text, '\n');
    for (std::string_view& line : lines) line = line.substr(0, line.find_last_not_of('\r') + 1);
    return lines;
}

/// The words of an assignment list, with their quotes.
Strings written_words(std::string_view text) {
    Strings words;
    for (text = trimmed(text); !text.empty();) {
        const std::optional<std::size_t> blank =
            std::max(find_last_bare(text, ' '), find_last_bare(text, '\t'));
        words.emplace(words.begin(), text.substr(blank ? *blank + 1 : 0));
        text = trimmed(text.substr(0, blank.value_or(0)));
    }
    return words;
}

std::optional<Setting> parse_setting(std::string_view line) {
    constexpr std::string_view keyword = "setenv";
    line = trimmed(line);
    if (line.starts_with("CLASSPATH="))
        return Setting{.name = "CLASSPATH", .value = std::string(line.substr(line.find('=') + 1))};
    if (line.substr(0, line.find_first_of(" \t")) != keyword) return std::nullopt;
    line = trimmed(line.substr(keyword.size()));
    const std::string_view name = line.substr(0, line.find_first_of(" \t"));
    return Setting{.name = std::string(name), .value = std::string(trimmed(line.substr(name.size())))};
}

bool is_one_word(std::string_view text) {
    return text.contains('`') || text.contains("$(") ||
           std::ranges::none_of(std::string_view(" \t;&|<>()"),
                                [&](char byte) { return find_last_bare(text, byte).has_value(); });
}

}  // namespace

Result<Universe> Universe::read(const fs::path& path, std::string_view format, Escapes escapes) {
    return parse(path, TRY(read_text_file(path)), format, std::move(escapes));
}

Result<Universe> Universe::parse(fs::path path, std::string text, std::string_view format, Escapes escapes) {
    Universe universe;
    universe.path_ = std::move(path);
    universe.text_ = std::move(text);
    universe.escapes_ = std::move(escapes);
    const std::string_view whole = universe.text_;
    if (const std::size_t zero = whole.find('\0'); zero != std::string::npos) {
        return std::unexpected(error_at(
            universe.path_, whole, zero,
            "a universe is plain text, and this is a zero byte; if the file is UTF-16, save it as UTF-8"));
    }
    const std::vector<std::string_view> lines = lines_of(whole);
    universe.is_stimpl_ = format.empty() ? std::ranges::any_of(lines, starts_with_flag) : format == "stimpl";
    std::uint32_t number = 0;
    for (const std::string_view line : lines) {
        if (const std::optional<Flaw> flaw = universe.add(line, ++number)) {
            const auto start = static_cast<std::size_t>(line.data() - whole.data());
            return std::unexpected(error_at(universe.path_, whole, start + flaw->offset, flaw->message));
        }
    }
    return universe;
}

std::optional<Flaw> Universe::add(std::string_view line, std::uint32_t number) {
    if (is_stimpl_ && trimmed(line).empty()) return std::nullopt;
    if (std::optional<Setting> setting = is_stimpl_ ? parse_setting(line) : std::nullopt) {
        if (!is_variable_name(setting->name))
            return Flaw{0, "setenv takes the name of a variable, and then its value"};
        if (const auto quote = find_open_quote(line)) return Flaw{*quote, "this quote is never closed"};
        if (!is_one_word(setting->value)) {
            if (setting->value.find_first_of("'\"") != std::string::npos)
                return Flaw{0, "put the whole value in one pair of quotes"};
            setting->value = '"' + setting->value + '"';
        }
        setting->first_test = tests_.size();
        settings_.push_back(std::move(*setting));
        return std::nullopt;
    }
    tests_.push_back({static_cast<std::uint32_t>(line.data() - text_.data()),
                      static_cast<std::uint32_t>(line.size()), number});
    const std::expected<Invocation, Flaw> test = parse_test(tests_.size() - 1);
    return test ? std::nullopt : std::optional(test.error());
}

std::expected<Invocation, Flaw> Universe::parse_test(std::size_t index) const {
    return is_stimpl_ ? parse_stimpl(line(index), index, escapes_) : parse_bare(line(index));
}

std::vector<std::string_view> Universe::lines() const {
    std::vector<std::string_view> lines = lines_of(text_);
    if (is_stimpl_) std::erase_if(lines, [](std::string_view line) { return trimmed(line).empty(); });
    return lines;
}

Result<PastedScripts> PastedScripts::read(const Universe& universe, const fs::path& root) {
    PastedScripts scripts;
    for (std::size_t index = 0; index < universe.size(); ++index) {
        if (!universe.line(index).contains("-s") && !universe.line(index).contains("-x")) continue;
        Invocation test = universe.test(index);
        append(test.pasted_before, test.pasted_after);
        for (const Hook& hook : test.pasted_before) {
            if (scripts.texts_.contains(hook.name)) continue;
            const fs::path path = root / hooks_folder / hook.name;
            Result<std::string> text = read_text_file(path);
            if (!text)
                return fail("the script to paste, " + shown_path(path) + ": " + text.error().message,
                            universe.place(index));
            scripts.texts_.emplace(hook.name, std::move(*text));
        }
    }
    return scripts;
}

std::string PastedScripts::text_of(const std::vector<Hook>& hooks, std::string_view setter) const {
    std::string text;
    for (const Hook& hook : hooks) {
        std::string assignments;
        for (const std::string& word : written_words(hook.arguments))
            assignments.append(setter).append(word).append("\n");
        for (const std::string_view line : lines_of(texts_.at(hook.name))) {
            if (!line.starts_with('#')) text += std::exchange(assignments, {});
            text.append(line).append("\n");
        }
        text += assignments;
    }
    return text;
}

}  // namespace assay
