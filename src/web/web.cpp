#include "web/web.h"

#include "support/text.h"

namespace assay {
namespace {

class Divider {
public:
    explicit Divider(Web& web) : web_(web) {}

    Result<> run() {
        for (const Line& line : web_.lines) {
            const std::string_view text = trimmed(line.text);
            if (test_start_ != nullptr && text.starts_with("\\endtest")) {
                test_start_ = nullptr;
            } else if (test_start_ != nullptr) {
                TRY(add_test_line(line));
            } else {
                scan(line);
                TRY(look_for_test(line));
            }
        }
        if (test_start_ != nullptr) return fail("this \\begintest has no \\endtest", test_start_->place);
        return {};
    }

private:
    enum class Part : std::uint8_t { Limbo, Documentation, Definitions, Code };

    /// A test that is passed over would be a false pass, so a marker out of place is an error.
    Result<> look_for_test(const Line& line) {
        std::string_view text = trimmed(line.text);
        if (text.starts_with("@ ")) text = trimmed(text.substr(2));
        const bool ends_with_start = text.ends_with("\\begintest") && !text.contains('%') &&
                                     !text.contains("\\def") && !text.contains("\\let");
        if (text == "\\endtest") return fail("this \\endtest has no \\begintest", line.place);
        if (!text.starts_with("\\begintest") && !ends_with_start) return {};
        if (!ends_with_start && !trimmed(text.substr(text.find("test") + 4)).starts_with('%'))
            return fail("\\begintest has to end its line", line.place);
        if (part_ != Part::Documentation)
            return fail(
                "a test belongs in the documentation part of a section, before its definitions and code",
                line.place);
        test_start_ = &line;
        return {};
    }

    Result<> add_test_line(const Line& line) {
        std::string text;
        for (std::size_t at = 0; at < line.text.size(); ++at) {
            const std::string_view rest = std::string_view(line.text).substr(at);
            if (rest.starts_with('|'))
                return refuse(line, at, R"(cweave cannot take a bar in a test; write each as \vb{})");
            if (rest.starts_with('@') && !rest.starts_with("@@"))
                return refuse(line, at, R"(in a test, @ is written @@; or is \endtest missing?)");
            const bool is_bar = rest.starts_with("\\vb{}");
            text += is_bar ? '|' : rest.front();
            if (is_bar) at += 4;
            if (rest.starts_with('@')) ++at;
        }
        web_.tests.push_back({text, line.place});
        web_.sections[line.place] = web_.code.size() - 1;
        return {};
    }

    static std::unexpected<Diagnostic> refuse(const Line& line, std::size_t column, std::string message) {
        Diagnostic error = error_at(line.place.file, line.text, column, std::move(message));
        error.place.line = line.place.line;
        return std::unexpected(std::move(error));
    }

    void scan(const Line& line) {
        const std::string text = line.text + ' ';
        std::size_t code_start = 0;
        for (std::size_t at = 0; at + 1 < text.size(); ++at) {
            const bool is_prose = part_ == Part::Documentation && !is_in_name_;
            if (is_prose && text[at] == '|') is_in_bars_ = !is_in_bars_;
            if (text[at] != '@') continue;
            const auto code = static_cast<char>(std::tolower(static_cast<unsigned char>(text[++at])));
            if (code == ' ' || code == '\t' || code == '*') {
                if (part_ == Part::Code && at > code_start + 1)
                    web_.code.back().push_back({text.substr(code_start, at - 1 - code_start), line.place});
                web_.code.emplace_back();
                part_ = Part::Documentation;
                is_in_name_ = is_in_bars_ = false;
            } else if (part_ == Part::Documentation || part_ == Part::Definitions) {
                code_start = follow(code, text, at + 1);
            }
        }
        if (part_ == Part::Code)
            web_.code.back().push_back(
                {line.text.substr(std::min(code_start, line.text.size())), line.place});
    }

    /// Takes a control code before the code part, and gives the offset where that would start.
    std::size_t follow(char code, const std::string& text, std::size_t after) {
        if (code == '<' || code == '(') is_in_name_ = true;
        if (code == '>' && std::exchange(is_in_name_, false)) {
            const std::size_t sign = text.find_first_not_of(" \t+", after);
            if (is_in_bars_ || sign == std::string::npos || text[sign] != '=') return 0;
            part_ = Part::Code;
            return sign + 1;
        }
        if (code == 'd' || code == 'f' || code == 's') part_ = Part::Definitions;
        if (code == 'c' || code == 'p') part_ = Part::Code;
        return after;
    }

    Web& web_;
    Part part_ = Part::Limbo;
    const Line* test_start_ = nullptr;
    bool is_in_name_ = false;
    bool is_in_bars_ = false;
};

}  // namespace

Result<Web> load_web(const fs::path& path, const std::optional<fs::path>& changes) {
    Web web{.path = resolved(path), .lines = TRY(read_web(path, changes))};
    TRY(Divider(web).run());
    return web;
}

}  // namespace assay
