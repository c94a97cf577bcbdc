#include "support/project.h"

namespace {

class InputsAndOutputs : public Project {
protected:
    void SetUp() override {
        Project::SetUp();
        copy("tests/fixtures/kinds_of_input.c");
        summary_ = expect(0, "assay discover kinds_of_input.c");
    }

    std::string text_of(const std::string& function) const {
        return read(table("kinds_of_input.c", function));
    }
    const std::string& summary() const { return summary_; }

private:
    std::string summary_;
};

TEST_F(InputsAndOutputs, EveryBranchGetsARowThatPassesHereAndExported) {
    EXPECT_THAT(summary(),
                HasSubstr("cover 83 of 83 branches; 1 finding and 2 doubtful, 1 function skipped"));
    EXPECT_THAT(summary(), HasSubstr("length(node = [ring(value = 2)])"));
    EXPECT_THAT(summary(), HasSubstr("skipped: it is the program's entry point"));
    EXPECT_THAT(expect(0, "assay run --repeat 4"), EndsWith(" 0 failed, 0 skipped\n"));
    expect(0, "assay run -- -O2");
    expect(0, "assay run -- -fsanitize=address,undefined");
    const Ran exported = run_exported("kinds_of_input");
    EXPECT_EQ(exported.status, 0) << exported.output;
}

TEST_F(InputsAndOutputs, AreStoredByValue) {
    const std::vector<std::pair<std::string, std::string>> expected = {
        {"widths", R"("d": 18446744073709551615)"},
        {"widths", R"("c": -9223372036854775808)"},
        {"widen", R"({"a": 101}, "out": {"return": "128032710623051169551167023742976"})"},
        {"reals", R"("out": {"return": "nan"})"},
        {"both", R"({"a": true, "b": true}, "out": {"return": true})"},
        {"next_colour", R"({"in": {"colour": "RED"}, "out": {"return": "GREEN"}, "for": "case RED"})"},
        {"sum", R"({"values": [4242], "count": 1})"},
        {"find_colon",
         R"("end": {"$into": "begin", "$at": 2}}, "out": {"return": {"$into": "begin", "$at": 1}})"},
        {"swap_if_greater", R"({"pair": [3, 2]}, "out": {"*pair": [2, 3]})"},
        {"divide", R"("remainder": null)"},
        {"relabel", R"("flags": {"ready": 1, "level": -7, "code": 2000})"},
        {"ring", R"({"value": 2, "next": {"$into": "return", "$at": 0}})"},
        {"release", R"("*node": {"$freed": true})"},
        {"over_threshold", R"("::calls": 1)"},
        {"over_threshold", R"("::scale": )"},
        {"remember", R"("::last_word": "none")"},
        {"number", R"("errno": "EDOM")"},
        {"doubled", R"({"text": "abc"}, "out": {"return": "abcabc"})"},
        {"greet", R"("stdout": "hello, abc!\n")"},
        {"greet", R"("stderr": "no name\n")"},
        {"chooser", R"({"$function": "twice"})"},
        {"compare", R"({"$sign": -1})"},
        {"twice", R"({"x": 1001})"},
        {"old_style", R"("letter": 113)"}};
    for (const auto& [function, part] : expected) EXPECT_THAT(text_of(function), HasSubstr(part));
}

using CornersOfC = Project;

TEST_F(CornersOfC, AreDiscoveredRunAndExported) {
    copy("tests/fixtures/corners_of_c.c");
    const std::string summary = expect(0, "assay discover corners_of_c.c");
    EXPECT_THAT(summary, HasSubstr("cover 66 of 69 branches"));
    EXPECT_THAT(summary, HasSubstr("floods(size = 1000000)"));
    EXPECT_THAT(summary, Not(HasSubstr("wide(s = ")));
    expect(0, "assay run --repeat 4 && assay run -- -O2");
    const Ran exported = run_exported("corners_of_c");
    EXPECT_EQ(exported.status, 0) << exported.output;
}

struct Fault {
    std::string from;
    std::string to;
    std::string message;
};

TEST_F(InputsAndOutputs, AChangeToAnyOutputFailsHereAndExported) {
    const std::vector<Fault> faults = {
        {"*remainder = a % b", "*remainder = a % b + 1", "remainder[0] is "},
        {"pair[1] = first", "pair[1] = 0", "pair[1] is 0, expected 3"},
        {"out[n] = 0;", "", "*out is "},
        {"packet.at.y = 1", "packet.at.x = 1", "return.at.x is 1"},
        {"return begin;", "return begin + 1;", "returned begin + 2, expected begin + 1"},
        {"calls = (calls & 0xff) + 1;", "", "calls is unchanged"},
        {"return a / b;", "return calls = 3, a / b;", "calls is 3, expected unchanged"},
        {"errno = EDOM", "errno = ERANGE", R"(errno is "ERANGE", expected "EDOM")"},
        {"hello, %s", "hello %s", R"(printed "hello abc!\n", expected "hello, abc!\n")"},
        {"return d / 3;", "return d / 3 + 2e-16;", "returned 0.83333333333333"},
        {"return total;", "return printf(\"x\"), total;", "printed \"x\", expected nothing"}};
    expect(0, "assay export -o out");
    const std::string source = read("kinds_of_input.c");
    for (const auto& [from, to, message] : faults) {
        SCOPED_TRACE(from);
        replace("kinds_of_input.c", from, to);
        EXPECT_THAT(expect(1, "assay run"), HasSubstr(message));
        // An exported test watches only the globals that the function reached when it was written.
        if (!to.contains("calls = 3"))
            expect(1, "$CC -w out/kinds_of_input_test.c -lm -o out/test || exit 9; out/test");
        write("kinds_of_input.c", source);
    }
}

using EverydayCode = Project;

TEST_F(EverydayCode, HasNoFindingsAndItsFaultsAreCaught) {
    copy("tests/fixtures/everyday.c");
    EXPECT_THAT(expect(0, "assay discover everyday.c"),
                HasSubstr("; 0 findings and 1 doubtful, 0 functions skipped"));
    EXPECT_THAT(read(table("everyday.c", "blanks")), HasSubstr("isspace((unsigned char)*text) is true"));
    EXPECT_EQ(run_exported("everyday").status, 0);
    const std::string source = read("everyday.c");
    for (const auto& [from, to] : std::vector<std::pair<std::string, std::string>>{
             {"[%d]", "(%d)"},
             {"a), b)", "b), a)"},
             {"*y = kept;", ""},
             {"whole = n", "whole = 999"},
             {"many", "more"},
             {"strcpy(message->text, text);", "*message->text = 0;"},
             {"stack[--depth]", "stack[depth--]"},
             {"free(block);", ""}}) {
        SCOPED_TRACE(from);
        replace("everyday.c", from, to);
        expect(1, "assay run");
        EXPECT_EQ(run_exported("everyday").status, 1);
        write("everyday.c", source);
    }
}

}  // namespace
