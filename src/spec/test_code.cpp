#include <fmt/core.h>

#include "spec/code_writer.h"

namespace assay {
namespace {

using Form = Expectation::Form;

bool is_small_number(std::string_view text) {
    if (text.starts_with('-')) text.remove_prefix(1);
    return !text.empty() && text.size() < 10 && text.find_first_not_of("0123456789") == std::string::npos;
}

std::string ending_of(const Expectation& expectation) {
    constexpr std::array<std::string_view, 8> endings = {"exits",  "aborts",    "throws",   "returns",
                                                         "breaks", "continues", "goes to ", "falls through"};
    return std::string(endings.at(static_cast<std::size_t>(expectation.form))) +
           (expectation.form == Form::Goto ? expectation.detail->text : "");
}

Expectation usual_ending(const Test& test) {
    if (!test.refinement) return {.place = test.place};
    return {.form = test.refinement->selector ? Form::Break : Form::FallThrough,
            .place = test.refinement->place};
}

class TestWriter {
public:
    TestWriter(CodeWriter& writer, const Test& test, const fs::path& refinement, Language language)
        : writer_(writer),
          test_(test),
          refinement_(refinement),
          language_(language),
          expectation_(test.expectation.value_or(usual_ending(test))) {}

    Result<std::vector<Claim>> write(std::size_t index, const std::string& preparation) && {
        const bool jumps = test_.expects_process_end();
        if (expectation_.form == Form::Throw && language_ == Language::C)
            return fail("C has no exceptions to expect", expectation_.place);
        writer_.move_to(test_.place);
        writer_.add(fmt::format("{}static void {}(void) {{ {}", jumps ? "ASSAY_KEEPS_VARIABLES " : "",
                                function_name(index), preparation));
        if (jumps) writer_.add("jmp_buf assay_landing_place; ");
        prepare_streams();
        writer_.add("{");
        for (const Declaration& declaration : test_.declarations) TRY(writer_.add(declaration.code));
        TRY(writer_.add(test_.assignment));
        add_shell("ONASSIGN", test_.after_assignment);
        const bool stays_inside = test_.refinement && expectation_.form == Form::FallThrough;
        TRY(add_execution(jumps, stays_inside));
        if (!stays_inside) TRY(add_aftermath());
        writer_.add("}");
        for (std::size_t stream = 1; stream <= 2; ++stream) {
            const std::optional<Phrase>& text = test_.streams.at(stream);
            if (!text) continue;
            const std::size_t number =
                claim({text->place, stream == 1 ? "STDOUT" : "STDERR", visible_string(text->text)});
            writer_.add(fmt::format(" assay_expect_output({}, {}, {}, {});", number, stream,
                                    c_literal(text->text), text->text.size()));
        }
        writer_.add("}\n");
        return std::move(claims_);
    }

private:
    std::size_t claim(Claim claim) {
        claims_.push_back(std::move(claim));
        return claims_.size() - 1;
    }

    void prepare_streams() {
        if (const std::optional<Phrase>& input = test_.streams[0]) {
            writer_.add(fmt::format("assay_give_input({}, {}); ASSAY_RESET_INPUT; ", c_literal(input->text),
                                    input->text.size()));
        }
        for (std::size_t stream = 1; stream <= 2; ++stream) {
            if (test_.streams.at(stream)) writer_.add(fmt::format("assay_watch_output({}); ", stream));
        }
    }

    void add_shell(const std::string& keyword, const Code& script) {
        if (script.empty()) return;
        std::string text;
        for (const Phrase& phrase : script) text += phrase.text + "\n";
        writer_.add(
            fmt::format(";assay_shell({}, {});\n", claim({script.front().place, keyword}), c_literal(text)));
    }

    Result<> add_execution(bool jumps, bool stays_inside) {
        if (jumps)
            writer_.add(";assay_catch_end(&assay_landing_place); if (setjmp(assay_landing_place) == 0) {");
        if (expectation_.form == Form::Throw) writer_.add(";try {");
        TRY(test_.refinement ? add_refinement(stays_inside) : writer_.add(test_.execution));
        if (!test_.refinement && expectation_.form == Form::FallThrough) return {};
        writer_.move_to(expectation_.place);
        if (jumps) writer_.add("}");
        if (expectation_.form == Form::Throw) {
            writer_.add(fmt::format("}} catch ({}) {{ assay_ending = \"throws\"; }}",
                                    expectation_.detail ? expectation_.detail->text + " const &" : "..."));
        }
        const std::string ending = ending_of(expectation_);
        writer_.add(fmt::format(" assay_expect_ending({}, {});",
                                claim({expectation_.place, "EXECUTE", ending}), c_literal(ending)));
        if (expectation_.form != Form::Exit || !expectation_.detail) return {};
        writer_.add(
            fmt::format(" if (*assay_ending == 'e') {};",
                        TRY(comparison("assay_exit_status", "the exit status", *expectation_.detail))));
        return {};
    }

    /// The loop is what `break` and `continue` leave. `return` and `goto` are rewritten once macros are
    /// expanded. A refinement that is to fall through has the checks in its scope, so that they see what it
    /// declares.
    Result<> add_refinement(bool stays_inside) {
        const Refinement& refinement = *test_.refinement;
        writer_.move_to(refinement.place);
        writer_.add(
            R"(;{ int assay_turn; for (assay_turn = 0; assay_turn == 0; assay_turn++, assay_ending = "continues") { assay_ending = "breaks"; )");
        if (expectation_.form == Form::Return && expectation_.detail) {
            writer_.add(fmt::format("{} {} ", marker::result_check,
                                    TRY(comparison("(" + std::string(marker::result) + ")", "the result",
                                                   *expectation_.detail))));
        }
        const std::string opening =
            refinement.selector ? "switch " + TRY(writer_.expression(*refinement.selector)) + " {" : "";
        writer_.add(fmt::format("{} {}\n#include {}\n", marker::refinement, opening,
                                c_literal(refinement_.native())));
        writer_.forget_file();
        writer_.move_to(refinement.place);
        writer_.add(fmt::format(R"({} ; assay_ending = "falls through";)", marker::end_of_refinement));
        if (stays_inside) TRY(add_aftermath());
        writer_.add(R"(; assay_ending = "falls through"; goto assay_left; )");
        writer_.add(refinement.selector ? "} break; } } assay_left: ;" : "} } assay_left: ;");
        return {};
    }

    Result<> add_aftermath() {
        add_shell("ONEXECUTE", test_.after_execution);
        for (const Check& check : test_.checks) TRY(add_check(check));
        return writer_.add(test_.cleanup);
    }

    Result<std::string> comparison(const std::string& left, const std::string& subject,
                                   const Phrase& expected, const Check* check = nullptr) {
        const std::string_view value = trimmed(expected.text);
        const bool is_exact = check != nullptr && check->form == Check::Form::Exact;
        const std::size_t number = claim({check != nullptr ? check->expression.place : expected.place,
                                          subject, (is_exact ? "EXACTLY" : "") + std::string(value), check});
        // One call in place of three makes a large spec compile much faster.
        if (is_small_number(value)) return fmt::format("ASSAY_IS_INT({}, {}, {})", number, value, left);
        return fmt::format("ASSAY_IS({}, {}, {}, {})", number,
                           is_exact ? "assay_exactly" : "assay_within_delta", left,
                           TRY(writer_.expression(expected)));
    }

    Result<> add_check(const Check& check) {
        const std::string left = TRY(writer_.expression(check.expression));
        const std::string subject(trimmed(check.expression.text));
        const Place& place = check.expression.place;
        std::string statement;
        if (check.form == Check::Form::Truth) {
            statement = fmt::format("assay_truth({}, {} ? 1 : 0)", claim({place, subject, "", &check}), left);
        } else if (check.form == Check::Form::Text) {
            statement = fmt::format(
                "ASSAY_PUT({}), assay_put(assay_sized_text, {}, {}L), assay_judge({}, assay_exactly)", left,
                c_literal(check.expected.text), check.expected.text.size(),
                claim({place, subject, visible_string(check.expected.text), &check}));
        } else if (check.form == Check::Form::Unknown) {
            statement = fmt::format("ASSAY_PUT({}), assay_judge({}, assay_to_be_learned)", left,
                                    claim({place, subject, "?", &check}));
        } else {
            statement = TRY(comparison(left, subject, check.expected, &check));
        }
        writer_.move_to(place);
        writer_.add(statement + ";\n");
        return {};
    }

    CodeWriter& writer_;
    const Test& test_;
    const fs::path& refinement_;
    Language language_;
    Expectation expectation_;
    std::vector<Claim> claims_;
};

}  // namespace

std::string function_name(std::size_t test) {
    return fmt::format("assay_test_{}", test + 1);
}

Result<std::vector<Claim>> write_test(CodeWriter& writer, const Test& test, std::size_t index,
                                      const std::string& preparation, const fs::path& refinement,
                                      Language language) {
    return TestWriter(writer, test, refinement, language).write(index, preparation);
}

}  // namespace assay
