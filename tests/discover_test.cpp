#include "support/project.h"

namespace {

using Discover = Project;

TEST_F(Discover, TakesTheHardBranchesWithinTenThousandTries) {
    copy("bench/corpus/hard");
    const std::string summary = expect(0, "assay discover *.c --max-tries 10000");
    EXPECT_GE(std::stoi(summary.substr(summary.find(" cover ") + 7)), 270) << summary;
    EXPECT_THAT(summary, HasSubstr(" of 284 branches"));
    EXPECT_LE(std::stoi(expect(0, "assay run")), 150);
}

TEST_F(Discover, GivesTheSameTablesAtAnyNumberOfJobs) {
    copy("bench/corpus/hard");
    copy("tests/fixtures/kinds_of_input.c");
    expect(0,
           "assay discover *.c -j 1 -d one --seed 7 --max-tries 3000 && assay discover *.c -j 5 -d five "
           "--seed 7 --max-tries 3000");
    expect(0, "diff -r one five");
    expect(1, "assay discover *.c -d other --seed 8 --max-tries 3000; diff -r one other");
}

TEST_F(Discover, ASecondCallChangesNothingUntilTheCodeGrows) {
    copy("examples/date.c");
    expect(0, "assay discover date.c && assay review --validate && cp -r tests before");
    const std::string ids = expect(0, "assay list -k is_leap_year");
    EXPECT_THAT(expect(0, "assay discover date.c --seed 5"), HasSubstr("(0 new)"));
    expect(0, "diff -r before tests");

    replace("date.c", "    if (year % 100", "    if (year == 1582) return true;\n    if (year % 100");
    EXPECT_THAT(expect(0, "assay discover date.c"), HasSubstr("(1 new)"));
    EXPECT_EQ(rows("date.c", "is_leap_year").back(),
              R"({"in": {"year": 1582}, "out": {"return": true}, "for": "year == 1582 is true"})"_json);
    EXPECT_THAT(expect(0, "assay list -k is_leap_year"), testing::StartsWith(ids));
}

TEST_F(Discover, LeavesARowThatNowFails) {
    write("f.c", "int f(int a) { return a > 5 ? 1 : 2; }\n");
    expect(0, "assay discover f.c");
    const std::string before = read(table("f.c", "f"));
    replace("f.c", "? 1", "? 7");
    EXPECT_THAT(expect(1, "assay discover f.c"), HasSubstr("returned 7, expected 1"));
    EXPECT_EQ(read(table("f.c", "f")), before);
}

TEST_F(Discover, ReplacesOnlyItsOwnRowAndOnlyWithABetterOne) {
    write("f.c", "int f(int n) { int s = 1; while (n > 0 && n < 9) s += n--; return s; }\n");
    const std::string header =
        R"j({"version": 1, "function": "f", "signature": "int (int)", "parameters": ["n"], "source": "../../../f.c", "rows": [)j";
    const std::string row = R"({"in": {"n": 1}, "out": {"return": 2})";
    for (const auto& [rest, stays] : std::vector<std::pair<std::string, bool>>{
             {R"(, "for": "x"})", false}, {R"(, "for": "x", "validated": true})", true}, {"}", true}}) {
        write(table("f.c", "f"), std::string(header).append(row).append(rest).append("]}"));
        expect(0, "assay discover f.c");
        EXPECT_EQ(read(table("f.c", "f")).contains(row), stays) << rest;
    }
}

TEST_F(Discover, PublicOnlyCoversStaticsThroughTheirCallers) {
    copy("examples/date.c");
    EXPECT_THAT(expect(0, "assay discover date.c --public-only"),
                testing::ContainsRegex("is_leap_year +2/2 +branches +through its callers"));
    EXPECT_FALSE(exists(table("date.c", "is_leap_year")));
    replace("date.c", "year % 400 == 0", "year % 400 != 0");
    expect(1, "assay run");
}

TEST_F(Discover, SourcesCallEachOther) {
    write("a.c",
          "#define NINE 1\nextern int base; int b(int);\nstatic int same(void) { return 1; }\nint a(int x) { "
          "return b(x) == "
          "99 ? base : same(); }\nint main(void) { return 0; }\n");
    write("b.c",
          "#ifndef NINE\n#define NINE 9\n#endif\nint base = 4;\nstatic int same(void) { return NINE; }\nint "
          "b(int x) { return x == 1234 ? 11 * same() "
          ": 0; }\nint main(void) { return 1; }\n");
    EXPECT_THAT(expect(0, "assay discover a.c"), Not(HasSubstr("stubs")));
    EXPECT_THAT(expect(0, "assay discover a.c b.c"), HasSubstr("cover 4 of 4 branches"));
    EXPECT_THAT(expect(0, "assay discover a.c"), HasSubstr("cover 2 of 2 branches"));
    EXPECT_EQ(run_exported("a").status, 0);
    replace("b.c", "NINE 9", "NINE 8");
    EXPECT_THAT(expect(1, "mkdir deep && cd deep && assay run ../a.c"), HasSubstr("a(x = 1234)"));
}

TEST_F(Discover, NamesThatWouldCollideGetTheirOwnFiles) {
    write("x/util.c", "int get(void) { return 1; }\nint Get(void) { return 2; }\n");
    write("y/util.c", "int get(void) { return 3; }\n");
    expect(0, "assay discover x/util.c && assay discover y/util.c && assay discover y/util.c x/util.c");
    EXPECT_EQ(expect(0, "find tests -type f | tr A-Z a-z | sort -u | wc -l"), "3\n");
    EXPECT_EQ(expect(0, "assay run"), "3 passed, 0 failed, 0 skipped\n");
    EXPECT_EQ(expect(0, "assay export -o out"), "out/util_test.c: 2 rows\nout/util_2_test.c: 1 row\n");
}

TEST_F(Discover, TablesRememberTheirFlagsAndMoveWithTheProject) {
    write("p q/include/lib.h",
          "#ifdef LIB_IMPLEMENTATION\n#include <limit.h>\nint f(int a) { return a > LIMIT; }\n#endif\n");
    write("p q/config/limit.h", "#define LIMIT 40\n");
    EXPECT_THAT(expect(4, "cd 'p q' && assay discover include/lib.h"), HasSubstr("defines no function"));
    expect(0, "cd 'p q' && assay discover include/lib.h -- -DLIB_IMPLEMENTATION -I config");
    EXPECT_EQ(expect(0, "mv 'p q' moved && assay run moved"), "2 passed, 0 failed, 0 skipped\n");
}

TEST_F(Discover, ReadsSourceAsPeopleSaveIt) {
    write("f.c",
          "\xEF\xBB\xBF/* caf\xE9 */\r\nint f(const char *s)\r\n{\r\n    if (s[0] == '\xE9') return 1;\r\n   "
          " return 2;\r\n}\r\n");
    EXPECT_THAT(expect(0, "assay discover f.c -- -funsigned-char"), HasSubstr("cover 2 of 2 branches"));
    expect(0, "assay run");
    EXPECT_EQ(run_exported("f", "-funsigned-char").status, 0);
}

TEST_F(Discover, BadUseIsExplained) {
    write("f.c", "int first(int a) {\n    return a +;\n}\n");
    EXPECT_THAT(expect(3, "assay discover f.c"), HasSubstr("f.c:2:15: error: expected expression"));
    replace("f.c", "+", "");
    EXPECT_THAT(expect(2, "assay discover f.c -t frist"), HasSubstr("did you mean \"first\"?"));
    EXPECT_THAT(expect(2, "assay discover g.c"), HasSubstr("g.c: error: there is no such source file"));
    EXPECT_THAT(expect(2, "assay discovr f.c"), HasSubstr("did you mean \"discover\"?"));
    EXPECT_THAT(expect(3, "CC=no-such-compiler assay discover f.c"), HasSubstr("does not run"));
    expect(2, "assay discover f.c --max-tries -1");
    EXPECT_FALSE(exists("tests"));
}

const char* const endless_search = "int f(unsigned a) { if (a * a == 2) return 1; return a > 7 ? 2 : 3; }\n";

TEST_F(Discover, StopsByItselfOrWhenTimeIsUp) {
    write("f.c", endless_search);
    EXPECT_THAT(expect(0, "assay discover f.c"), HasSubstr("open: f.c:1: a * a == 2 is true"));
    EXPECT_THAT(expect(0, "assay discover f.c -d timed --patience 1e9 --max-time 0.5"),
                HasSubstr("cover 3 of 4"));
}

TEST_F(Discover, ShowsProgressOnATerminalAndSavesOnAnInterrupt) {
    write("f.c", endless_search);
    const std::string screen = expect(130, R"(touch screen
        (until grep -q '[1-9][0-9]* tries; searching f' screen; do sleep 0.05; done; printf '\003'; sleep 2) |
        script -qefc 'exec assay discover f.c --patience 1e9' screen)");
    EXPECT_THAT(screen, HasSubstr("\x1b[33m"));
    EXPECT_EQ(expect(0, "assay run"), "2 passed, 0 failed, 0 skipped\n");
    EXPECT_THAT(expect(0, "NO_COLOR=1 script -qec 'assay run' /dev/null"), Not(HasSubstr("\x1b[32m")));
}

TEST_F(Discover, SavesWhileItSearches) {
    write("f.c", endless_search);
    expect(0, R"(assay discover f.c --patience 1e9 >/dev/null & search=$!
        until [ -f tests/assay/f.c/f.rows.json ]; do kill -0 $search || exit 1; sleep 0.2; done; kill -9 $search)");
    EXPECT_EQ(expect(0, "assay run"), "2 passed, 0 failed, 0 skipped\n");
}

}  // namespace
