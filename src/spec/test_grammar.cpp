#include "spec/grammar.h"

namespace assay {
namespace {

using Escapes = Scanner::Escapes;

Result<Phrase> parse_expression(Scanner& scanner) {
    if (!scanner.is_at_text()) return scanner.error("expected an expression in double quotes or in braces");
    const std::size_t start = scanner.offset();
    Phrase phrase = TRY(scanner.peek() == '{' ? scanner.block() : scanner.string(Escapes::Code));
    if (without_blanks(phrase.text).empty()) return scanner.error(start, "this expression is empty");
    return phrase;
}

class TestParser {
public:
    TestParser(Scanner& scanner, Test& test) : scanner_(scanner), test_(test) {}

    Result<> run() {
        while (!scanner_.take("END")) {
            const std::size_t start = scanner_.offset();
            const std::string keyword = scanner_.peek_keyword();
            if (scanner_.is_at_end() || keyword == "TEST" || keyword == "TESTCASE")
                return scanner_.error(test_.place, "this test has no END");
            if (scanner_.peek() == '"') {
                TRY(parse_execution(start));
                continue;
            }
            if (!keyword.empty() && is_among(keyword, file_keywords) && keyword != "STUB")
                return scanner_.error(keyword + " belongs outside any test");
            if (keyword.empty() || !is_among(keyword, test_keywords))
                return expected_one_of(scanner_, test_keywords, "a keyword such as CHECK or END");
            scanner_.take(keyword);
            TRY(parse_item(keyword, start));
        }
        return {};
    }

private:
    Result<> parse_item(const std::string& keyword, std::size_t start) {
        if (keyword == "CHECK") return parse_check();
        if (keyword == "DECLARE") return parse_declaration();
        if (keyword == "DO" || keyword == "EXECUTE") return parse_execution(start);
        if (keyword == "EXPECT") return parse_expectation(start);
        if (keyword == "CLEANUP") return parse_cleanup();
        if (keyword == "IO") return parse_streams();
        if (keyword == "STUB") test_.stubs.push_back(TRY(parse_stub(scanner_)));
        if (keyword == "ASSIGN") append(test_.assignment, TRY(parse_code(scanner_)));
        if (keyword == "ONASSIGN") append(test_.after_assignment, TRY(parse_code(scanner_, true)));
        if (keyword == "ONEXECUTE") append(test_.after_execution, TRY(parse_code(scanner_, true)));
        // Its text is TeX, in which only braces count.
        if (keyword == "SPEC")
            test_.purpose =
                TRY(scanner_.peek() == '{' ? scanner_.prose() : scanner_.string(Escapes::Code)).text;
        return {};
    }

    Result<> parse_declaration() {
        const Phrase name = TRY(scanner_.word("a name for the declaration"));
        if (std::ranges::find(test_.declarations, name.text, &Declaration::name) !=
            test_.declarations.end()) {
            return scanner_.error(name.place, "this test already declares " + name.text);
        }
        if (!scanner_.take("AS")) return expected_one_of(scanner_, "AS", "AS");
        if (!scanner_.is_at_text()) return scanner_.error("expected code in double quotes or in braces");
        test_.declarations.push_back(
            {name.text, {TRY(scanner_.peek() == '{' ? scanner_.block() : scanner_.string(Escapes::Code))}});
        return {};
    }

    Result<> parse_execution(std::size_t start) {
        const bool is_refinement = scanner_.take("REFINEMENT");
        if (test_.refinement || (is_refinement && !test_.execution.empty()))
            return scanner_.error(start, "a test executes either code or one refinement");
        if (!is_refinement && !scanner_.is_at_text())
            return expected_one_of(scanner_, "REFINEMENT", "code in double quotes or in braces");
        if (!is_refinement) {
            append(test_.execution, TRY(parse_code(scanner_)));
            return {};
        }
        Refinement refinement{.place = scanner_.place_at(start)};
        if (scanner_.peek() == '"') refinement.name = TRY(scanner_.string(Escapes::None)).text;
        if (scanner_.take("CASE")) refinement.selector = TRY(parse_expression(scanner_));
        test_.refinement = std::move(refinement);
        return {};
    }

    Result<> parse_check() {
        Check check{.expression = TRY(parse_expression(scanner_))};
        const bool is_braced = scanner_.text()[scanner_.end_of_last() - 1] == '}';
        if (scanner_.take("NONE")) {
            check.form = Check::Form::Removed;
        } else if (scanner_.take("IS")) {
            TRY(parse_expected(check));
        } else if (!is_braced) {
            return expected_one_of(scanner_, "IS NONE", "IS or NONE");
        }
        test_.checks.push_back(std::move(check));
        return {};
    }

    Result<> parse_expected(Check& check) {
        if (!scanner_.is_at_text()) return scanner_.error("expected a string, or an expression in braces");
        const std::size_t start = scanner_.offset();
        check.form = scanner_.peek() == '"' ? Check::Form::Text : Check::Form::Value;
        check.expected =
            TRY(check.form == Check::Form::Text ? scanner_.string(Escapes::C) : parse_expression(scanner_));
        if (check.form == Check::Form::Text) return {};
        const std::string_view value = trimmed(check.expected.text);
        if (value.starts_with("EXACTLY(") && value.ends_with(')')) {
            check.form = Check::Form::Exact;
            check.expected.text = value.substr(value.find('('));
        } else if (value == "?") {
            const std::size_t mark = scanner_.text().find('?', start);
            check = {Check::Form::Unknown,
                     check.expression,
                     {"?", scanner_.place_at(mark)},
                     scanner_.marks_before(mark)};
        }
        return {};
    }

    Result<> parse_cleanup() {
        // The manual leaves the quotes out here. A line that ends like a statement is code, whatever its
        // first word.
        const auto is_at_bare_code = [&] {
            const std::string keyword = scanner_.peek_keyword();
            const std::string_view line = scanner_.peek_line();
            const bool is_keyword =
                !keyword.empty() && (is_among(keyword, test_keywords) || is_among(keyword, file_keywords));
            if (line.empty() || scanner_.is_at_text() || (is_keyword && line.starts_with(keyword)))
                return false;
            return line.ends_with(';') || (!is_keyword && line.find_first_of(";(){}") != std::string::npos &&
                                           !line.starts_with(keyword + " \""));
        };
        if (!is_at_bare_code()) append(test_.cleanup, TRY(parse_code(scanner_)));
        while (is_at_bare_code()) test_.cleanup.push_back(scanner_.rest_of_line());
        return {};
    }

    Result<> parse_streams() {
        constexpr std::array<std::string_view, 3> names = {"STDIN", "STDOUT", "STDERR"};
        for (bool is_first = true;; is_first = false) {
            const auto* const name = std::ranges::find(names, scanner_.peek_keyword());
            if (name == names.end() && !is_first && !scanner_.peek_keyword().starts_with("ST")) return {};
            if (name == names.end())
                return scanner_.peek_keyword() == "STUB" && !is_first
                           ? Result<>{}
                           : expected_one_of(scanner_, "STDIN STDOUT STDERR", "STDIN, STDOUT or STDERR");
            std::optional<Phrase>& stream = test_.streams.at(static_cast<std::size_t>(name - names.begin()));
            if (stream) return scanner_.error(std::string(*name) + " is given twice");
            scanner_.take(*name);
            stream = TRY(scanner_.string(Escapes::C));
            while (scanner_.peek() == '"') stream->text += TRY(scanner_.string(Escapes::C)).text;
        }
    }

    Result<> parse_expectation(std::size_t start) {
        using Form = Expectation::Form;
        constexpr std::string_view endings = "EXIT ABORT THROW RETURN BREAK CONTINUE GOTO FALLTHROUGH";
        const std::vector<std::string_view> words = split(endings, ' ');
        const auto word = std::ranges::find(words, scanner_.peek_keyword());
        if (word == words.end()) return expected_one_of(scanner_, endings, "one of " + std::string(endings));
        if (test_.expectation) return scanner_.error(start, "a test can end in only one way");
        scanner_.take(*word);
        Expectation expectation{.form = static_cast<Form>(word - words.begin()),
                                .place = scanner_.place_at(start)};
        const bool takes_code = expectation.form == Form::Exit || expectation.form == Form::Throw ||
                                expectation.form == Form::Return;
        if (takes_code && scanner_.is_at_text()) expectation.detail = TRY(parse_expression(scanner_));
        if (expectation.form == Form::Goto) expectation.detail = TRY(scanner_.word("a label"));
        test_.expectation = std::move(expectation);
        return {};
    }

    Scanner& scanner_;
    Test& test_;
};

}  // namespace

Result<Code> parse_code(Scanner& scanner, bool is_shell) {
    if (!scanner.is_at_text()) return scanner.error("expected code in double quotes or in braces");
    Code code;
    while (scanner.is_at_text())
        code.push_back(TRY(scanner.peek() == '{' ? scanner.block(is_shell) : scanner.string(Escapes::Code)));
    return code;
}

Result<Stub> parse_stub(Scanner& scanner) {
    Stub stub{.target = TRY(scanner.peek() == '"' ? scanner.string(Escapes::Code)
                                                  : scanner.word("the name of a function", ":"))};
    stub.is_removed = scanner.take("NONE");
    if (!stub.is_removed && scanner.is_at_text()) stub.body = TRY(parse_code(scanner));
    return stub;
}

Result<> parse_test_body(Scanner& scanner, Test& test) {
    return TestParser(scanner, test).run();
}

std::unexpected<Diagnostic> expected_one_of(Scanner& scanner, std::string_view keywords,
                                            std::string_view what) {
    const std::vector<std::string_view> known = split(keywords, ' ');
    const std::string word = scanner.peek_keyword();
    return scanner.error("expected " + std::string(what) +
                         (word.empty() ? "" : suggestion(word, {known.begin(), known.end()})));
}

}  // namespace assay
