#include "support/project.h"

namespace {

class Matrix : public Project {
protected:
    void SetUp() override {
        Project::SetUp();
        write("src/FaultSeeds.h",
              "#ifndef SEEDS_H\n#define SEEDS_H\n/* #define OFF_BY_ONE */\r\n// #define CRASHES\n/*\n#define "
              "HANGS\n#define UNUSED\n*/\n#endif\n");
        write("src/sign.c", R"(#include <stdio.h>
#include <stdlib.h>
#include "FaultSeeds.h"
int main(int count, char **words) {
    if (count < 2) return printf("usage: %s N\n", words[0]), 2;
    int n = atoi(words[1]);
    if (n == 99) abort();
#ifdef CRASHES
    if (n < 0) abort();
#endif
#ifdef HANGS
    while (n == 7) getenv("");
#endif
#ifdef OFF_BY_ONE
    n++;
#endif
    puts(n > 0 ? "above" : "not above");
    return 0;
}
)");
        write("u", "setenv A b\n-P[0]\n\n-P[-5] -C[a, \"b\"]\n-P[7]\n-P[]\n-P[99]\n");
    }
};

constexpr std::string_view cells =
    "\n1,-P[0],1,0,0,0\n2,\"-P[-5] -C[a, "
    "\"\"b\"\"]\",0,1,0,0\n3,-P[7],0,0,1,0\n4,-P[],0,0,0,0\n5,-P[99],0,0,0,0\n";

TEST_F(Matrix, BuildsAVersionForEachSeed) {
    const std::string said =
        expect(0, "assay matrix u --seeds src/FaultSeeds.h --timeout 0.5 -o m --csv m.csv -- -fno-builtin");
    EXPECT_THAT(said, HasSubstr("v2         1 of 5 tests differ  CRASHES"));
    EXPECT_THAT(said, HasSubstr("UNUSED gives the same program as the original"));
    EXPECT_EQ(read("m.csv"), "test,command,OFF_BY_ONE,CRASHES,HANGS,UNUSED" + std::string(cells));
    EXPECT_THAT(read("m"), testing::StartsWith(
                               "       4 listversions\n       5 listtests\nsetenv A b\n-P[0]\n-P[-5] -C[a, "
                               "\"b\"]\n-P[7]\n-P[]\n-P[99]\nunitest0:\nv1:\n       1\nv2:\n       0\n"));
    expect(0,
           "assay matrix u --seeds src/FaultSeeds.h --timeout 0.5 --csv again.csv --build '$CC -fno-builtin "
           "{flags} src/sign.c -o {exe}' && cmp m.csv again.csv");
    expect(0,
           "assay matrix --read m --csv read.csv && assay matrix --read m.csv -o read && grep -v setenv m | "
           "cmp - read");
    EXPECT_EQ(read("read.csv"), "test,command,v1,v2,v3,v4" + std::string(cells));
}

TEST_F(Matrix, ComparesExecutablesWithTheOriginalOrItsExpectations) {
    replace("u", "-P[99]\n", "");
    expect(0,
           "$CC src/sign.c -o good && $CC -DOFF_BY_ONE src/sign.c -o first && $CC -DCRASHES src/sign.c -o "
           "second");
    EXPECT_THAT(expect(2, "assay matrix u ./first"), HasSubstr("u:2: error: this test has no expectation"));
    expect(0,
           "assay matrix u ./first ./second ./good --exe ./good --csv a.csv && assay learn u --exe ./good && "
           "assay matrix u ./first ./second ./good --csv b.csv && cmp a.csv b.csv");
    EXPECT_EQ(expect(0, "tail -n 4 a.csv | grep -o '.....$'"), "1,0,0\n0,1,0\n0,0,0\n0,0,0\n");
    EXPECT_THAT(expect(2, "assay matrix u ./first -o src/sign.c"), HasSubstr("this is not a fault matrix"));
}

TEST_F(Matrix, GoesOnAfterAnInterruption) {
    write("u", "1\n2\n3\n");
    write_program("v0", "#!/bin/sh\necho $1\n");
    write_program("v1", "#!/bin/sh\necho ${SEEN-changed}\n");
    write_program("v2", "#!/bin/sh\ntest $1$STOP = 3yes && kill -INT $PPID && sleep 100; echo $1\n");
    const std::string command = " assay matrix u ./v1 ./v2 --exe ./v0 -j 1 --csv m.csv";
    expect(130, "STOP=yes" + command);
    EXPECT_FALSE(exists("m.csv"));
    EXPECT_THAT(expect(0, "SEEN=1" + command), HasSubstr("resumed after 5 cells"));
    EXPECT_EQ(read("m.csv"), "test,command,./v1,./v2\n1,1,1,0\n2,2,1,0\n3,3,1,0\n");
    expect(130, "STOP=yes" + command);
    write_program("v1", read("v0"));
    EXPECT_THAT(expect(0, command), HasSubstr("0 of 2 versions"));
}

TEST_F(Matrix, WhatAVersionLeavesBehindCounts) {
    write("inputs/a", "text\n");
    write("u", "1\n2\n3 < a\n");
    write_program("v0", "#!/bin/sh\n");
    write_program("v1",
                  "#!/bin/sh\ntest $1$STOP = 2yes && kill -INT $PPID && sleep 100; ls; test $1 != 1 || { "
                  "echo >left; rm ../inputs/a; }\n");
    const std::string command = " assay matrix u ./v1 --exe ./v0 -j 1 --csv m.csv";
    expect(130, "STOP=yes" + command);
    EXPECT_THAT(expect(0, command), HasSubstr("resumed after 1 cell"));
    EXPECT_EQ(read("m.csv"), "test,command,./v1\n1,1,0\n2,2,1\n3,3 < a,1\n");
}

TEST_F(Matrix, SaysWhenTheOriginalItselfVaries) {
    write_program("v", "#!/bin/sh\necho $$\n");
    EXPECT_THAT(expect(1, "assay matrix u ./v --exe ./v"),
                HasSubstr("the original itself gives varying results on 5 tests"));
}

TEST_F(Matrix, RefusesBadSeedsAndBadMatrices) {
    replace("src/FaultSeeds.h", "// #define", "#define");
    EXPECT_THAT(expect(2, "assay matrix u --seeds src/FaultSeeds.h"), HasSubstr("CRASHES is defined"));
    const std::string start = "2 listversions\n1 listtests\nx\nunitest0:\nv2:\n 1\n";
    for (const auto& [rest, message] : {std::pair{"", "unitest0 has no cell for v1"},
                                        {"v1:\n 2\n", "m:8: error: expected"},
                                        {"v3:\n 1\n", "m:7: error: the versions count from 1 to 2"},
                                        {"v2:\n 1\n", "given twice"}}) {
        write("m", start + rest);
        EXPECT_THAT(expect(2, "assay matrix --read m"), HasSubstr(message));
    }
}

TEST_F(Matrix, ReadsTheRealOnesByTheirLabels) {
    if (corpus().empty()) GTEST_SKIP() << "ASSAY_CORPUS is not set";
    for (const std::string file :
         {"tcas/fault-matrix", "xml-security/fault-matrix.v0.class.junit.universe"}) {
        const std::string cells_of =
            R"(awk '/^unitest/ { t = $1 } /^v[0-9]+:/ { v = $1; getline; print t, v, $1 }' )";
        const std::string path = "'" + corpus() + "/sir/" + file + "'";
        expect(0, "assay matrix --read " + path + " -o m && " + cells_of + path + " | sort >theirs && " +
                      cells_of + "m | sort >ours && test -s ours && cmp theirs ours");
    }
}

}  // namespace
