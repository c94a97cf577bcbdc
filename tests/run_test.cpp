#include <sstream>

#include "support/project.h"

namespace {

class Running : public Project {
protected:
    /// Rows that expect `f(a)` to return `a`, from 1 on.
    void write_identity_rows(int count) const {
        std::string rows;
        for (int a = 1; a <= count; ++a)
            rows += (a == 1 ? "" : ",\n") + json{{"in", {{"a", a}}}, {"out", {{"return", a}}}}.dump();
        write_table("int (int)", R"("a")", rows);
    }
};

TEST_F(Running, AFailureSaysWhatWasCalledWhatDifferedAndWhatToDo) {
    write("f.c", "int f(int a) { return a == 2 ? 29 : a; }\n");
    write_identity_rows(3);
    EXPECT_EQ(expect(1, "assay run"),
              "FAIL  f.c: f, row 2                                     tests/f.rows.json:3\n"
              "      f(a = 2)\n"
              "      returned 29, expected 2\n"
              "      debug: assay run tests/f.rows.json --row 2 --debug\n"
              "      accept: assay learn tests/f.rows.json --row 2\n"
              "\n"
              "2 passed, 1 failed, 0 skipped\n");
}

TEST_F(Running, TheRightRowIsBlamedAndTheRestStillRun) {
    write("f.c", R"(#include <stdio.h>
#include <stdlib.h>
int f(int a) {
    if (a == 2) return *(volatile int *)0;
    if (a == 4) exit(0);
    while (a == 6) {}
    if (a == 7) abort();
    while (a == 8) puts("chatter");
    if (a == 9) ((volatile char *)malloc(5))[5] = 1;
    return a;
})");
    write_identity_rows(10);
    for (const std::string jobs : {"1", "3"}) {
        EXPECT_EQ(verdicts("--timeout 0.5 -j " + jobs),
                  "passed crashed passed crashed passed timeout crashed failed crashed passed");
    }
    EXPECT_THAT(expect(1, "assay run --row 2"), HasSubstr("crashed: SIGSEGV (segmentation fault) at f.c:4"));
}

TEST_F(Running, RowsDoNotDependOnEarlierOnes) {
    write("f.c", R"(int total; static _Thread_local int mine; static char large[1 << 22];
int f(int a) { static int calls; int before = calls++ + mine++ + large[99999]++; mine = large[99999] = 0; mine = 1; large[99999] = 1; return a + before; })");
    write_identity_rows(3);
    expect(0, "assay learn");
    EXPECT_EQ(verdicts("-j 1"), "passed passed passed");
    EXPECT_EQ(json::parse(read("tests/f.rows.json"))["rows"][2]["out"]["return"], 3);
}

TEST_F(Running, SanitizerReportsFail) {
    write("f.c",
          "#include <stdlib.h>\nint f(int a) { volatile int big = 2147483646; if (a == 3) return malloc(9) ? "
          "a : 0; big += a; return a; }\n");
    write_identity_rows(3);
    EXPECT_EQ(verdicts(), "passed passed passed");
    EXPECT_EQ(verdicts("-- -fsanitize=address,undefined"), "passed crashed crashed");
}

TEST_F(Running, RepeatsFindARowThatOnlySometimesPasses) {
    write("f.c",
          "#include <stdlib.h>\nint f(int a) { signed char *fresh = malloc(1); return a == 2 && *fresh > 0 ? "
          "0 : a; }\n");
    write_identity_rows(2);
    EXPECT_EQ(verdicts("--repeat 4"), "passed flaky");
    EXPECT_THAT(expect(1, "assay run --repeat 4"), HasSubstr("passed 2 of 4 runs"));
}

TEST_F(Running, EveryListedIdSelectsItself) {
    write("f.c", "int f(int a) { return a; }\n");
    write_identity_rows(3);
    replace("tests/f.rows.json", "\n]}", R"(, {"in": {"a": 1}, "out": {"return": 1}}]})");
    std::istringstream ids(expect(0, "assay list"));
    int count = 0;
    for (std::string id; std::getline(ids, id); ++count) {
        EXPECT_EQ(expect(0, "assay list -k " + id), id + "\n");
        EXPECT_EQ(expect(0, "assay run " + id), "1 passed, 0 failed, 0 skipped\n");
    }
    EXPECT_EQ(count, 4);
}

TEST_F(Running, RunningNothingIsNoSuccess) {
    expect(4, "assay run");
    write("f.c", "int f(int a) { return a; }\n");
    write_identity_rows(1);
    expect(4, "assay run -k typo");
    expect(4, "assay run --row 2");
    expect(2, "assay run tests typo");
    expect(2, "assay run tests/f.rows.json::typo");
    write("other.c", "");
    expect(2, "assay run tests other.c");
}

TEST_F(Running, TestsAreSoughtWhereTheSettingsSayAndNotInWhatGitIgnores) {
    write("f.c", "int f(int a) { return a + OFFSET; }\n");
    write_identity_rows(1);
    expect(3, "assay run");
    write("compile_commands.json",
          json{{{"directory", folder()}, {"file", "f.c"}, {"command", "cc -DOFFSET=1 -Werror -c f.c -o f.o"}}}
              .dump());
    expect(1, "assay run");
    write("assay.toml", "flags = ['-DOFFSET=0']\npaths = ['.']\n");
    expect(0, "git init -q . && cp -r tests old && echo old >.gitignore");
    EXPECT_EQ(expect(0, "assay run"), "1 passed, 0 failed, 0 skipped\n");
    EXPECT_EQ(expect(0, "assay run old"), "1 passed, 0 failed, 0 skipped\n");
    expect(1, "assay run -- -DOFFSET=2");
    EXPECT_THAT(expect(0, "git status --short"), Not(HasSubstr(".assay")));
    write("assay.toml", "flag = []\n");
    EXPECT_THAT(expect(2, "assay run"),
                HasSubstr("assay.toml:1:1: error: unknown setting \"flag\"; did you mean \"flags\"?"));
}

TEST_F(Running, TheCacheIsNeverStale) {
    write("f.c", "#include <offset.h>\nint other(void);\nint f(int a) { return a + OFFSET + other(); }\n");
    write("late/offset.h", "#define OFFSET 0\n");
    write("other.c", "int other(void) { return 0; }\n");
    write("assay.toml", "flags = ['-Iearly', '-Ilate', 'libother.a']\n");
    write_identity_rows(1);
    const std::string archive = "$CC -fPIC -c other.c && ar rcs libother.a other.o && ";
    expect(0, archive + "assay run");
    expect(1,
           "cp -p late/offset.h kept && sed -i s/0/1/ late/offset.h && touch -r kept late/offset.h && assay "
           "run");
    expect(0, "cp kept late/offset.h && assay run");
    write("early/offset.h", "#define OFFSET 2\n");
    expect(1, "assay run");
    expect(0, "rm -r early && assay run");
    expect(1, "sed -i s/0/5/ other.c && " + archive + "assay run");
}

TEST_F(Running, ACompileErrorIsShownAtTheUsersLine) {
    write("f.c", "int f(int a) { return a; }\n");
    write_identity_rows(2);
    expect(0, "assay run");
    write("f.c", "int f(int a) {\n    return b;\n}\n");
    const std::string output = expect(3, "assay run");
    EXPECT_THAT(output, HasSubstr("f.c:2:12: error: "));
    EXPECT_THAT(output, EndsWith("0 passed, 2 failed, 0 skipped\n"));
    EXPECT_EQ(verdicts(), "error error");
}

TEST_F(Running, OneRowRunsUnderTheDebugger) {
    write("f.c", "int f(int a) {\n    return a;\n}\n");
    write_identity_rows(3);
    EXPECT_THAT(expect(0, "printf 'print a * 100\\ncontinue\\n' | assay run --row 3 --debug"),
                HasSubstr("$1 = 300"));
    expect(2, "assay run --debug");
}

TEST_F(Running, CoverageIsAppendedForEachTest) {
    write("f.c", "int f(int a) {\n    if (a == 2) return *(volatile int *)0;\n    return a;\n}\n");
    write_identity_rows(2);
    expect(0, "assay run --row 1 --coverage cover.jsonl");
    expect(1, "assay run --row 2 --coverage cover.jsonl");
    std::istringstream text(read("cover.jsonl"));
    std::vector<json> lines;
    for (std::string line; std::getline(text, line);) lines.push_back(json::parse(line));
    ASSERT_EQ(lines.size(), 4U);
    EXPECT_EQ(lines[0], R"({"format": "assay coverage", "version": 1})"_json);
    EXPECT_EQ(
        lines[1]["branches"][2],
        R"({"file": "f.c", "line": 2, "function": "f", "kind": "branch", "when": "a == 2 is true"})"_json);
    EXPECT_EQ(lines[2]["taken"], json({0, 1}));
    EXPECT_EQ(lines[3]["taken"], json({0, 2}));
    EXPECT_EQ(lines[3]["completed"], false);

    const std::string source = read("f.c");
    EXPECT_THAT(expect(2, "assay run --coverage f.c"),
                HasSubstr("f.c:1: error: this is not a coverage file"));
    EXPECT_EQ(read("f.c"), source);
}

TEST_F(Running, ALargeTableIsJudgedRowByRow) {
    write("f.c", "int f(int a) { return a == 17001 ? 0 : a; }\n");
    write_identity_rows(20'000);
    const std::string output = expect(1, "assay run");
    EXPECT_THAT(output, HasSubstr("tests/f.rows.json:17002\n"));
    EXPECT_THAT(output, EndsWith("19999 passed, 1 failed, 0 skipped\n"));
}

}  // namespace
