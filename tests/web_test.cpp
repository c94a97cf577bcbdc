#include "support/project.h"

namespace {

using Web = Project;

TEST_F(Web, TheExamplePassesAndNamesLinesOfTheWeb) {
    copy("examples/literate");
    EXPECT_EQ(expect(0, "assay run runs.w --coverage coverage"), "7 passed, 0 failed, 0 skipped\n");
    EXPECT_THAT(read("coverage"), HasSubstr(R"("file": "runs.w", "line": 62, "function": "a refinement")"));
    replace("runs.w", "] > numbers", "] >= numbers");
    EXPECT_THAT(expect(1, "assay run runs.w"), HasSubstr("runs.w:57: length is 2, expected 1"));
    replace("runs.w", "length++", "lenght++");
    EXPECT_THAT(expect(3, "assay run runs.w"), HasSubstr("runs.w:62:"));
}

TEST_F(Web, StillTanglesAndWeavesWithEveryCharacter) {
    copy("examples/literate");
    const std::string line =
        R"x(CHECK "f(\"aaaaaaaaaaaaaaaaaaaaaaaaa %d bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb\\n\")" IS {a_b^~c&'#'$)x";
    write("runs.w", read("runs.w") + "@ More.\n\\begintest\n" + line + "@@\\vb{}}\n\\endtest\n");
    expect(0,
           "assay macros && ctangle runs.w && $CC runs.c && cweave runs.w && pdftex -interaction=nonstopmode "
           "runs.tex");
    const std::string pages = expect(0, "pdftotext -layout runs.pdf - | tr -d ' \\n'");
    std::string squeezed = line + "@|}";
    std::erase(squeezed, ' ');
    EXPECT_THAT(pages, HasSubstr(squeezed));
    EXPECT_THAT(pages, HasSubstr("SPECAnequalnumberstartsanewrun."));
}

TEST_F(Web, RefinementsLeaveInEachWay) {
    write("x.w", R"(@ Exits.
@d fail_with(code) return code
@c
int f(n) int n; { for (;;) { @<Decide@>; } done: return 0; }
@ \begintest
TEST base: DECLARE n AS "int n = 0;" EXECUTE REFINEMENT CHECK "local" IS {8} END
TEST returns: ASSIGN "int n = 1;" EXECUTE REFINEMENT "Dec..." EXPECT RETURN {-n} CHECK "n" IS {1} END
TEST LIKE returns: EXPECT RETURN {5} END
TEST: ASSIGN "int n = 2;" EXECUTE REFINEMENT EXPECT BREAK END
TEST: ASSIGN "int n = 3;" EXECUTE REFINEMENT EXPECT CONTINUE END
TEST: ASSIGN "int n = 4;" EXECUTE REFINEMENT EXPECT GOTO done END
TEST: ASSIGN "int n = 4;" EXECUTE REFINEMENT EXPECT GOTO elsewhere END
TEST: ASSIGN "int n = 2;" EXECUTE REFINEMENT END
TEST: ASSIGN "int n = 0;" EXECUTE REFINEMENT EXPECT BREAK END
TEST: ASSIGN "int n = 0;" EXECUTE REFINEMENT "Cases" CASE {'b'} CHECK "n" IS {2} END
\endtest
@<Decide@>=
int local = 8;
if (n == 1) fail_with(-1);
if (n == 2) break;
if (n == 3) continue;
if (n == 4) goto done;
while (1) { goto inner; }
inner: while (1) break;
@ @<Cases@>=
case 'a': n = 1; break;
case 'b': n = 2; break;
)");
    EXPECT_EQ(verdicts("x.w"), "passed passed failed passed passed passed failed failed failed passed");
    EXPECT_THAT(expect(1, "assay run x.w --row 8"), HasSubstr("EXECUTE breaks; expected: falls through"));
}

TEST_F(Web, StubsCatchTheCallsOfARefinement) {
    write("x.w", R"x(@ \begintest
TEST: STUB malloc { return 0; } ASSIGN "char *p;" EXECUTE REFINEMENT EXPECT RETURN {-1} CHECK "CALLS(malloc)" IS {1} END
\endtest
@<Allocate@>=
if (!(p = malloc(9))) return -1;
@ @c
#include <stdlib.h>
int f(void) { char *p; @<Allocate@>; return 0; }
)x");
    expect(0, "assay run x.w && assay run x.w -- -O2");
}

TEST_F(Web, IncludesChangesAndOutputFiles) {
    write("p/x.w",
          "@ Main.\n@c\n#include \"x.h\"\nstatic int f(void) { @<Answer@> }\n@i part.w\n@ @(x.h@>=\n#define "
          "BASE 40\n@ @(../outside@>=\nint x;\n");
    write("p/part.w",
          "@ Part.\n\\begintest\nTEST: CHECK \"f()\" IS {42}\n CHECK {\"a\\vb{}@@?\"} IS {?} "
          "END\n\\endtest\n@<Answer@>=\nreturn BASE + 1;\n");
    write("p/x.ch", "@x\nreturn BASE + 1;\n@y\nreturn BASE + 2;\n@z\n");
    EXPECT_THAT(expect(1, "assay run p/x.w"), HasSubstr("p/part.w:3: f() is 41, expected 42"));
    expect(0, "assay learn p/x.w p/x.ch && assay run p/x.w p/x.ch");
    EXPECT_THAT(read("p/part.w"), HasSubstr(R"(IS {"a\vb{}@@)"));
    EXPECT_EQ(expect(0, "find . -name outside -not -path '*.web/*'; ls p"), "part.w\nx.ch\nx.w\n");
    replace("p/x.ch", "+ 2", "+ nothing");
    EXPECT_THAT(expect(3, "assay run p/x.w p/x.ch"), HasSubstr("x.ch:4:"));
    replace("p/x.ch", "+ 1", "+ 9");
    EXPECT_THAT(expect(2, "assay run p/x.w p/x.ch"), HasSubstr("x.ch:2: error: this change matches nothing"));
}

TEST_F(Web, MistakesAreExplained) {
    for (const auto& [status, text, message] : std::vector<std::tuple<int, std::string, std::string>>{
             {2, "@ A.\n\\begintest\nTEST: CHECK { 1 || 0 } END\n\\endtest\n",
              R"(x.w:3:17: error: cweave cannot take a bar in a test; write each as \vb{})"},
             {2, "@ A.\n\\begintest\nTEST: END\n", "x.w:2: error: this \\begintest has no \\endtest"},
             {2, "@ A.\n@c\n\\begintest\nTEST: END\n\\endtest\n",
              "x.w:3: error: a test belongs in the documentation part"},
             {3, "@ A.\n\\begintest\nTEST: EXECUTE REFINEMENT \"Gone\" END\n\\endtest\n@c\nint x;\n",
              "x.w:3: error: ctangle: Not present"}}) {
        write("x.w", text);
        EXPECT_THAT(expect(status, "assay run x.w"), HasSubstr(message));
    }
    EXPECT_THAT(expect(3, "PATH=$(dirname \"$(command -v assay)\") assay run x.w"),
                HasSubstr("install the package texlive-binaries"));
}

}  // namespace
