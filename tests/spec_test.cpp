#include "support/project.h"

namespace {

class Spec : public Project {
protected:
    /// One test for each of the checks, separated by line breaks. Gives a letter for each verdict.
    std::string initials(const std::string& head, const std::vector<std::string>& checks) const {
        std::string text = head;
        for (const std::string& check : checks) text += "\nTEST: " + check + " END";
        write("tests/x.tst", text);
        std::string letters;
        std::istringstream words(verdicts());
        for (std::string word; words >> word;) letters += word.front();
        return letters;
    }
};

TEST_F(Spec, ValuesAreComparedAlikeInCAndCpp) {
    const std::vector<std::string> passing = {
        R"(CHECK "1.0" IS {1.001})",
        R"(CHECK "0.1f" IS {EXACTLY(0.1)})",
        R"(CHECK "NAN" IS {NAN})",
        R"(CHECK "INFINITY" IS {INFINITY})",
        R"(CHECK "bits.low" IS {-2})",
        R"(CHECK "text" IS "a\tb")",
        R"(CHECK "text" IS {"a\tb"})",
        R"(CHECK "none" IS {NULL})",
        R"(CHECK "text + 4" IS {&text[4]})",
        R"(CHECK "18446744073709551615u" IS {~0ul})",
        R"(CHECK "2 == 2" IS {TRUE})",
        R"(DO "int n = 0;" CHECK "n++" IS {0} CHECK "n++" IS {1} CHECK "n++" IS {n - 1})",
        "CHECK { '}' == 125 /* } */ }"};
    const std::vector<std::string> failing = {R"(CHECK "1.0" IS {1.0011})",
                                              R"(CHECK "0.1" IS {EXACTLY(0.1000001)})",
                                              R"(CHECK "NAN" IS {1})",
                                              R"(CHECK "1" IS {NAN})",
                                              R"(CHECK "INFINITY" IS {1e308})",
                                              R"(CHECK "-1" IS {4294967295u})",
                                              R"(CHECK "~0ul" IS {-1})",
                                              R"(CHECK "9007199254740993" IS {9007199254740992})",
                                              R"(CHECK "none" IS "")",
                                              R"(CHECK "text" IS "a")",
                                              R"(CHECK "7" IS "a")",
                                              R"(CHECK "text" IS {NULL})",
                                              R"(CHECK "&bits" IS {&bits + 1})",
                                              "CHECK { 0 }",
                                              R"(DO "return;" CHECK { 1 })"};
    for (const std::string source : {"x.c", "x.cpp"}) {
        write("tests/" + source,
              "struct { int low : 3; } bits = {-2}; char text[] = \"a\\tb\"; const char *none;\n");
        EXPECT_EQ(initials("SOURCE \"" + source + "\"", passing), std::string(passing.size(), 'p')) << source;
        EXPECT_EQ(initials("SOURCE \"" + source + "\"", failing), std::string(failing.size(), 'f')) << source;
    }
}

TEST_F(Spec, ClassesAndExceptions) {
    EXPECT_EQ(
        initials(
            R"(HEADER "<string>" "<vector>" "<stdexcept>" GLOBAL { enum class E { a, b }; struct K { static const int n = 4; }; })",
            {R"x(CHECK "std::string(3, 'a')" IS "aaa")x", R"x(CHECK "std::string(3, 'a')" IS {"aab"})x",
             R"x(CHECK "std::vector<int>(2, 1)" IS {std::vector<int>{1, 1}})x",
             R"x(CHECK "std::vector<int>(2, 1)" IS {std::vector<int>{1}})x",
             R"(CHECK "E::b" IS {E::b} CHECK "4" IS {K::n})", R"(DO { throw std::runtime_error("x"); })",
             R"(DO { throw std::runtime_error("x"); } EXPECT THROW {std::exception})",
             "DO { throw 1; } EXPECT THROW {std::exception}", "DO {} EXPECT THROW"}),
        "pfpfpfpff");
}

TEST_F(Spec, AFailedCheckShowsItsLineAndBothValues) {
    write("x.tst",
          "TEST sums:\n  SPEC \"Small sums.\"\n  DO \"int two = 2;\"\n  CHECK \"two + two\" IS {5}\n  CHECK "
          "\"two\" IS {two * 3}\nEND\n");
    EXPECT_EQ(expect(1, "assay run x.tst"),
              "FAIL  x.tst: sums                                       x.tst:1\n"
              "      Small sums.\n"
              "      x.tst:4: two + two is 4, expected 5\n"
              "      x.tst:5: two is 2, expected 6 (two * 3)\n"
              "      debug: assay run x.tst::sums --debug\n\n"
              "0 passed, 1 failed, 0 skipped\n");
    EXPECT_THAT(expect(0, R"(printf 'next\nnext\nprint two\nkill\n' | assay run x.tst::sums --debug)"),
                HasSubstr("$1 = 2"));
    replace("x.tst", "int two = 2;", "int two = three;");
    EXPECT_THAT(expect(3, "assay run x.tst"), HasSubstr("x.tst:3:"));
}

TEST_F(Spec, AFileIsASequenceUnlessItIsIsolated) {
    write("tests/x.tst", R"(GLOBAL "int count;"
TEST a: CHECK "++count" IS {1} END
TEST b: CHECK "++count" IS {2} END
TEST crash: DO "*(volatile int *)0 = 1;" END
TEST reset: CHECK "++count" IS {1} END
TEST leave: DO "exit(0);" END
TEST hang: DO "for (volatile int i = 0;;) i = 1;" END
TEST last: CHECK "count" IS {0} END)");
    EXPECT_EQ(verdicts("--timeout 0.5"), "passed passed crashed passed crashed timeout passed");
    EXPECT_EQ(verdicts("--timeout 0.5 --isolate"), "passed failed crashed passed crashed timeout passed");
    EXPECT_EQ(expect(0, "assay run tests/x.tst::b --repeat 3"), "1 passed, 0 failed, 0 skipped\n");
    EXPECT_THAT(expect(0, "assay run tests/x.tst::reset"), HasSubstr("state was reset"));
}

TEST_F(Spec, StreamsTheShellAndEndings) {
    write("tests/x.c",
          "#include <stdio.h>\nint echo(void) { int c = getchar(); return c == EOF ? 0 : putchar(c); }\n");
    EXPECT_EQ(
        initials(
            "SOURCE \"x.c\"",
            {R"(DO "echo();" IO STDIN "ab" STDOUT "a" STDERR "")", R"x(CHECK "echo()" IS {0})x",
             R"(DO "echo();" IO STDIN "a" STDOUT "a\n")",
             R"(ONASSIGN { echo "it's }" > in } DO { freopen("in", "r", stdin); } CHECK { echo() == 'i' })",
             "ONASSIGN { test ! -e in }", "ONEXECUTE { false\n true }",
             R"(DECLARE n AS "int n = 1;" DO "n = 2; exit(3);" EXPECT EXIT {3} CHECK "n" IS {2})",
             R"(DO "exit(3);" EXPECT EXIT {4})", R"(DO "abort();" EXPECT ABORT)",
             R"(DO "abort();" EXPECT EXIT)", "DO {} EXPECT ABORT",
             R"(DO { puts("x"); fclose(stdout); } IO STDOUT "x\n")", R"(DO { puts("y"); } IO STDOUT "y\n")",
             R"(DO "abort();")", R"(DO "for (;;) printf(\"%9999d\", 1);")"}),
        "ppfppfpfpffppcf");
}

TEST_F(Spec, ResultsLogAndCoverageGoToTheirOwnFiles) {
    write("x.cpp", R"(#include <cstdio>
enum class Way { up, down };
template <class T> T least(T a, T b) { if constexpr (sizeof(T) > 0) { return a < b ? a : b; } }
constexpr int twice(int n) { return n > 0 ? 2 * n : 0; }
int go(Way way) {
    static_assert(twice(1) == 2);
    if (int n = least(1, 2); n > 0) std::puts("going");
    switch (way) { case Way::up: return 1; default: return 2; }
})");
    write("x.tst", R"x(SOURCE "x.cpp" TEST up: CHECK "go(Way::up)" IS {1} END)x");
    expect(2, "assay run x.tst --log x.tst");
    expect(2, "assay run x.tst --json x.cpp");
    expect(0, "assay run x.tst --json results --log log --coverage coverage");
    EXPECT_EQ(json::parse(read("results"))["tests"], R"([{"id": "x.tst::up", "verdict": "passed"}])"_json);
    EXPECT_EQ(read("log"), "=== x.tst::up: passed\ngoing\n");
    const json branches = json::parse(expect(0, "sed -n 2p coverage"))["branches"];
    const json test = json::parse(expect(0, "sed -n 3p coverage"));
    std::string taken;
    for (const std::size_t index : test["taken"]) taken += branches[index]["when"].get<std::string>() + "; ";
    EXPECT_EQ(taken, "least is called; a < b is true; go is called; n > 0 is true; case Way::up; ");
}

TEST_F(Spec, LearnChangesOnlyTheQuestionMarks) {
    const auto spec = [](const std::string& number, const std::string& real, const std::string& text) {
        return "\xEF\xBB\xBF\\ caf\xE9?\r\nTEST a:\r\n CHECK \"1 ? 6 * 7 : 0\" IS {" + number +
               "} CHECK \"1.0 / 3\" IS { " + real + " }\r\n CHECK {\"a\\\"\\n\"} IS {" + text +
               "}\r\nEND\r\n\x1a";
    };
    write("tests/x.tst", spec("?", "?", "?"));
    EXPECT_EQ(verdicts(), "error");
    expect(0, "assay learn && assay run");
    EXPECT_EQ(read("tests/x.tst"), spec("42", "EXACTLY(0.3333333333333333)", R"("a\"\n")"));
    replace("tests/x.tst", "1.0 / 3", "1.0001 / 3");
    expect(1, "assay run");

    const std::string unsound =
        R"x(INCLUDE "<unistd.h>" TEST: CHECK "getpid()" IS {?} END TEST: CHECK "&errno" IS {?} END TEST: CHECK "1" IS {?} CLEANUP "abort();" END)x";
    write("tests/x.tst", unsound);
    EXPECT_THAT(expect(1, "assay learn"), HasSubstr("0 learned, 3 still failing"));
    EXPECT_EQ(read("tests/x.tst"), unsound);
}

TEST_F(Spec, SyntaxErrorsHaveTheirPlaceAndACaret) {
    write("x.tst", "TEST a:\n  CHEK \"x\" IS {1}\nEND\n");
    EXPECT_EQ(expect(2, "assay list x.tst"),
              "x.tst:2:3: error: expected a keyword such as CHECK or END; did you mean \"CHECK\"?\n      "
              "CHEK \"x\" IS {1}\n      ^\n");
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"SORCE \"x.c\"", "1:1: error: expected a keyword such as TEST; did you mean \"SOURCE\"?"},
             {"TEST a:\n CHECK { 1 }\nTEST b: END", "1:1: error: this test has no END"},
             {"TEST a: CHECK \"x IS {1}\nEND", "1:15: error: this string does not end"},
             {"TEST a: DO { if (1) { END", "1:12: error: this brace is never closed"},
             {"TEST a: CHECK \"x\" END", "1:19: error: expected IS or NONE"},
             {"TEST a: CHECK { x } SI {1} END", "1:21: error: expected a keyword"},
             {"TEST a: CHECK \"x\" NONE END", "1:16: error: this test inherits no such check"},
             {"TEST first: END TEST LIKE frist: END",
              "1:27: error: no earlier test is named frist; did you mean \"first\"?"},
             {"TEST a: IO STDOTU \"\" END",
              "1:12: error: expected STDIN, STDOUT or STDERR; did you mean \"STDOUT\"?"},
             {R"(TEST a: IO STDIN "\q" END)", "1:19: error: this is no escape"},
             {"TEST a: CLEANUP f();\n CHEK \"x\" IS {1}\nEND",
              "2:2: error: expected a keyword such as CHECK or END; did you mean"},
             {"CHECK_DELTA -1", "1:13: error: expected a number"},
             {"INTEGRATION-TEST STUB f {}", "1:23: error: an INTEGRATION-TEST runs the real functions"},
             {"TEST: EXECUTE REFINEMENT END", "1:7: error: only a test inside a web"}}) {
        write("x.tst", text);
        EXPECT_THAT(expect(2, "assay run x.tst"),
                    testing::AllOf(HasSubstr("x.tst:" + message), HasSubstr("^\n")));
    }
}

}  // namespace
