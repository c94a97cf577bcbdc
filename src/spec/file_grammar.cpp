#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "spec/grammar.h"

namespace assay {
namespace {

class FileParser {
public:
    FileParser(const Lines& lines, Spec& spec) : scanner_(lines), spec_(spec) {}

    Result<> run() {
        while (!scanner_.is_at_end()) {
            const std::size_t start = scanner_.offset();
            const std::string keyword = scanner_.peek_keyword();
            if (!is_among(keyword, file_keywords)) return stray_word(keyword);
            scanner_.take(keyword);
            const std::string setting = keyword.starts_with("SETTING") ? "SETTINGS" : keyword;
            if (is_among(setting, "TESTING SETTINGS CREATE CHECK_DELTA") && !given_.insert(setting).second)
                return scanner_.error(start, setting + " is given twice");
            TRY(parse_item(keyword, start));
        }
        return check_stubs();
    }

private:
    std::unexpected<Diagnostic> stray_word(const std::string& keyword) {
        if (!keyword.empty() && is_among(keyword, test_keywords))
            return scanner_.error(keyword + " belongs inside a test, between TEST and END");
        return expected_one_of(scanner_, file_keywords, "a keyword such as TEST");
    }

    Result<> parse_item(const std::string& keyword, std::size_t start) {
        if (keyword == "TEST" || keyword == "TESTCASE") return parse_test(start);
        if (keyword == "CHECK_DELTA") return parse_delta();
        if (keyword == "SOURCE") return parse_paths(spec_.sources);
        if (keyword == "LINK") return parse_paths(spec_.links);
        if (keyword == "INCLUDE" || keyword == "HEADER") return parse_paths(spec_.headers);
        if (keyword == "TESTING") spec_.title = TRY(scanner_.string(Scanner::Escapes::Code));
        if (keyword == "CREATE") spec_.driver_name = TRY(scanner_.string(Scanner::Escapes::None));
        if (keyword.starts_with("GLOBAL")) append(spec_.globals, TRY(parse_code(scanner_)));
        if (keyword == "STUB") spec_.stubs.push_back(TRY(parse_stub(scanner_)));
        if (keyword.starts_with("SETTING")) {
            spec_.uses_mfc = scanner_.take("MFC");
            if (!spec_.uses_mfc && !scanner_.take("ANSI"))
                return expected_one_of(scanner_, "ANSI MFC", "ANSI or MFC");
        }
        if (keyword.ends_with("-TEST")) {
            const Scope scope = keyword == "UNIT-TEST" ? Scope::Unit : Scope::Integration;
            if (spec_.scope != Scope::Unstated && spec_.scope != scope)
                return scanner_.error(start, "a file is either a UNIT-TEST or an INTEGRATION-TEST");
            spec_.scope = scope;
        }
        return {};
    }

    Result<> parse_paths(std::vector<Phrase>& paths) {
        do {
            paths.push_back(TRY(scanner_.string(Scanner::Escapes::None)));
            if (paths.back().text.empty())
                return scanner_.error(paths.back().place, "expected the name of a file");
        } while (scanner_.peek() == '"');
        return {};
    }

    Result<> parse_delta() {
        const Phrase number = TRY(scanner_.word("a number", ".+-"));
        char* end = nullptr;
        const double delta = std::strtod(number.text.c_str(), &end);
        if (*end != '\0' || !std::isfinite(delta) || delta < 0)
            return scanner_.error(number.place, "expected a number that is not negative");
        spec_.delta = fmt::format("{}", delta);
        return {};
    }

    Result<> parse_test(std::size_t start) {
        Test test{.place = scanner_.place_at(start)};
        std::vector<Phrase> words;
        while (words.size() < 3 && !scanner_.peek_keyword().empty() &&
               scanner_.place_at(scanner_.offset()).line <= test.place.line + 1) {
            words.push_back(TRY(scanner_.word("a name")));
        }
        const std::size_t like = words.size() > 1 ? words.size() - 2 : 0;
        const bool has_parent = words.size() > 1 && lower_case(words[like].text) == "like";
        if (words.size() > 1 && !has_parent) {
            return scanner_.error(words[1].place, "expected LIKE or a colon after the name of the test" +
                                                      suggestion(words[1].text, {"LIKE"}));
        }
        if (!scanner_.take(':')) return scanner_.error("expected a colon after the name of the test");
        if (words.size() % 2 == 1) test.name = words.front().text;
        const auto parent = has_parent ? by_name_.find(words.back().text) : by_name_.end();
        if (has_parent && parent == by_name_.end()) {
            Strings names;
            for (const auto& [name, index] : by_name_) names.push_back(name);
            return scanner_.error(words.back().place, "no earlier test is named " + words.back().text +
                                                          suggestion(words.back().text, names));
        }
        TRY(parse_test_body(scanner_, test));
        Result<Test> whole = inherit(has_parent ? spec_.tests[parent->second] : Test{}, std::move(test));
        if (!whole) return scanner_.error(whole.error().place, whole.error().message);
        if (whole->refinement && !spec_.web)
            return scanner_.error(whole->refinement->place,
                                  "only a test inside a web can execute a refinement");
        if (!whole->name.empty()) by_name_[whole->name] = spec_.tests.size();
        spec_.tests.push_back(std::move(*whole));
        return {};
    }

    Result<> check_stubs() {
        const auto check = [&](const std::vector<Stub>& stubs) -> Result<> {
            std::set<std::string> targets;
            for (const Stub& stub : stubs) {
                if (spec_.scope == Scope::Integration)
                    return scanner_.error(
                        stub.target.place,
                        "an INTEGRATION-TEST runs the real functions, and cannot have a STUB");
                if (!targets.insert(without_blanks(stub.target.text)).second)
                    return scanner_.error(stub.target.place, "this function has two stubs");
            }
            return {};
        };
        for (const Test& test : spec_.tests) TRY(check(test.stubs));
        return check(spec_.stubs);
    }

    Scanner scanner_;
    Spec& spec_;
    std::set<std::string> given_;
    std::map<std::string, std::size_t> by_name_;
};

}  // namespace

bool is_web(const fs::path& path) {
    return lower_case(path.extension().native()) == ".w";
}

Result<Spec> read_spec(const fs::path& path, const std::optional<fs::path>& changes) {
    Spec spec{.path = resolved(path)};
    if (is_web(path)) spec.web = TRY(load_web(path, changes));
    const Lines lines = spec.web ? spec.web->tests : TRY(read_lines(path));
    TRY(FileParser(lines, spec).run());
    return spec;
}

}  // namespace assay
