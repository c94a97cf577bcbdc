#include "support/project.h"

namespace {

using Testman = Project;

TEST_F(Testman, TheArrystExampleGivesTheLinesOfTheManual) {
    copy("examples/arryst");
    expect(0, "assay testman arryst.tst");
    EXPECT_EQ(expect(0, "$CXX arry_tst.cpp arryst.cpp && ./a.out"),
              "ARRYST.CPP - class ArrayStatistics\n7 Tests\t 32 Checks\t 0 Failures\n");
    EXPECT_EQ(expect(1, "$CXX -DENABLEBUGS arry_tst.cpp arryst.cpp && ./a.out"),
              "ARRYST.CPP - class ArrayStatistics\n"
              "Test 1 (positive_array), FAIL: stats.Minimum() == sign*1.0\n"
              "Test 1 (positive_array), FAIL: stats.MinOccurredAt() == 0\n"
              "Test 2 (negative_array), FAIL: stats.Maximum() == sign*1.0\n"
              "Test 2 (negative_array), FAIL: stats.MaxOccurredAt() == 0\n"
              "Test 5 (count_is_1), FAIL: stats.Minimum() == value\n"
              "Test 5 (count_is_1), FAIL: stats.MinOccurredAt() == 0\n"
              "Test 6 (count_is_1b), FAIL: stats.Maximum() == value\n"
              "Test 6 (count_is_1b), FAIL: stats.MaxOccurredAt() == 0\n"
              "7 Tests\t 32 Checks\t 8 Failures\n");
    EXPECT_EQ(verdicts("arryst.tst -- arryst.cpp"), "passed passed passed passed passed passed passed");
    EXPECT_EQ(verdicts("arryst.tst -- arryst.cpp -DENABLEBUGS"),
              "failed failed passed passed failed failed passed");
}

TEST_F(Testman, EveryConstructWorksInBothWays) {
    write("inc/Mine.hpp", "inline BOOL is_even(UINT n) { return n % 2 == 0; }\n");
    write("X.TST", R"x(\ Saved in 1996.
TESTING "PROJECT: 100% \"mine\""
SETTING MFC
CREATE "out\x_tst.cpp"
INCLUDE "<ctype.h>"
INCLUDE "INC\mine.HPP"
CHECK_DELTA 1E-005
GLOBAL
	"int early = TESTFLAGS;" / a comment
	"const char *path = \"a/b\\\\c\";"
TEST first :
	DECLARE str AS "char *str = new char[10];"
	DECLARE word AS "char *word = \"XYZ\";"
	DO
		"strcpy(str,word);"
	CHECK "str" IS "XYZ"
	CHECK "path" IS "a/b\\c"
	CHECK "is_even(2)" IS {4/4}
	CLEANUP
		delete [] str;
END
TEST second LIKE first:
	DECLARE word AS "CString word = _T(\"AB\");"
	CHECK " str " NONE
	CHECK "word" IS "AB"
END
test like second:
	"INT flags = early + TESTFLAGS;"
	check "flags" is {510}
	CHECK "1.0001" IS {1}
END
)x");
    expect(
        0,
        R"x(sed -i 's/$/\r/' X.TST && printf '\032' >>X.TST && ln -s "$(command -v assay)" testman && ./testman x.tst)x");
    for (const std::string standard : {"c++98", "c++20"}) {
        EXPECT_EQ(expect(1, "$CXX -w -std=" + standard + " out/x_tst.cpp && ./a.out 255"),
                  "PROJECT: 100% \"mine\"\nTest 3, FAIL: 1.0001 == 1\n3 Tests\t 11 Checks\t 1 Failures\n");
    }
    EXPECT_EQ(verdicts("X.TST --testflags 255"), "passed passed failed");
    replace("X.TST", "1E-005", "0.01");
    expect(0, "assay run X.TST --testflags 255");
    expect(1, "assay run X.TST");
}

TEST_F(Testman, ADriverForCHasStreamsAndCannotPassByExiting) {
    write("x.c",
          "#include <stdio.h>\nstatic void greet(void) { printf(\"%c!\", getchar()); }\nint main(void) { "
          "return 1; }\n");
    write("x.tst", R"(TESTING "t" CREATE "driver.c" SOURCE "x.c"
TEST a: ONASSIGN { touch litter } DO "greet();" IO STDIN "a" STDOUT "a!" END
TEST b LIKE a: IO STDIN "b" END
TEST c: DO "exit(4);" EXPECT EXIT {4} END
TEST d: DO "exit(0);" END)");
    EXPECT_EQ(expect(1, "assay testman x.tst >/dev/null && $CC driver.c && ./a.out"),
              "t\nTest 2 (b), FAIL: STDOUT == \"a!\"\nTest 4 (d), FAIL: the program was ended\n4 Tests\t 6 "
              "Checks\t 2 Failures\n");
    EXPECT_FALSE(exists("litter"));
}

TEST_F(Testman, CreateReplacesOnlyItsOwnDriver) {
    write("mine.cpp", "mine");
    for (const std::string name : {"mine.cpp", "./x.tst"}) {
        const std::string spec = "CREATE \"" + name + "\" TEST: END";
        write("x.tst", spec);
        EXPECT_THAT(expect(2, "assay testman x.tst"), HasSubstr("will not replace it"));
        EXPECT_EQ(read("x.tst") + read("mine.cpp"), spec + "mine");
    }
    write("x.tst", "CREATE \"d.cpp\" TEST: END");
    expect(0, "assay testman x.tst && assay testman x.tst && cp d.cpp before");
    expect(2, "echo 'TEST broken' >>x.tst && assay testman x.tst");
    expect(0, "cmp d.cpp before");
}

}  // namespace
