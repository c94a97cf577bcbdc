#include "support/project.h"

namespace {

constexpr auto driver = "assay cocotestengine -e t -d data ";

class Targets : public Project {
protected:
    void SetUp() override {
        Project::SetUp();
        write("lib.c", "int sign(int x) {\n    if (x == 4711) return 7;\n    return x < 0 ? -1 : 1;\n}\n");
        write("t.c", R"(#include "CocoTestEngine.h"
int sign(int x);
COCOTEST(sign) {
    COCOTEST_FETCH(int, x);
    int r = sign(x);
    COCOTEST_CHECK(r);
}
)");
    }

    void build() const { expect(0, "assay cc $CC -Wall -Wextra -Werror t.c lib.c -o t"); }
    std::string drive(int status, const std::string& options = "") const {
        return expect(status, driver + options);
    }
    json stored(const std::string& test = "sign") const {
        return json::parse(read("data/" + test + ".rows.json")).at("rows");
    }

    void store(const std::string& rows) const {
        write(
            "data/sign.rows.json",
            R"json({"version": 1, "function": "sign", "signature": "test (int)", "parameters": ["x"], "source": "../t.c", "flags": [], "rows": [)json" +
                rows + "]}");
    }
};

TEST_F(Targets, AreDiscoveredTestedAndLearned) {
    build();
    EXPECT_EQ(drive(0, "--list"), "sign\n");
    EXPECT_THAT(drive(0, "-t sign --discover"),
                HasSubstr("Rows found: 3 (3 new). Coverage: 100.0% (4 of 4 branches)."));
    EXPECT_EQ(drive(0), "Rows run: 3. Passed: 3, Failed: 0.\n");
    EXPECT_THAT(expect(0, "assay review data --validate && assay run data"), HasSubstr("3 passed"));

    replace("lib.c", "return 7", "return 8");
    drive(0);
    build();
    EXPECT_THAT(drive(66),
                HasSubstr(":\nIn:  x=4711\nOut: r=8 (should be 7)\nRows run: 3. Passed: 2, Failed: 1.\n"));
    EXPECT_THAT(drive(66, "-t sign --discover"), HasSubstr("1 row from before did not pass"));
    EXPECT_THAT(drive(0, "--cs-learn"),
                HasSubstr("Out: r=8 (was 7)\nRows learned: 1. No longer validated: 1."));
    for (const json& row : stored()) EXPECT_EQ(row.contains("validated"), row.at("in").at("x") != 4711);
    expect(0, "ln -s $(which assay) cocotestengine && ./cocotestengine -e t --data-dir=data && ./t -d data");
    EXPECT_EQ(expect(0, "grep -c '\"test\"' t.coverage.jsonl"), "24\n");
}

TEST_F(Targets, NeverPassWithoutACheckedRow) {
    build();
    EXPECT_THAT(drive(65), HasSubstr("there is no such data file"));
    drive(65, "--learn");
    EXPECT_THAT(drive(64, "-t sing"), HasSubstr("did you mean \"sign\""));
    for (const char* rows : {"", "{", R"({"in": {"x": 1}})", R"({"in": {"y": 1}, "out": {"r": 1}})",
                             R"({"in": {"x": 1}, "out": {"r": {"$any": true}}})"}) {
        store(rows);
        drive(65);
        EXPECT_NE(shell("./t -t sign -d data --row 1").status, 0) << rows;
    }
    store(R"({"in": {"x": 1}, "out": {}})");
    EXPECT_NE(shell(driver).status, 0);
    store(R"({"in": {"x": 1}, "out": {"r": 1}})");
    replace("t.c", "int, x", "long, x");
    expect(0, "assay cc $CC t.c lib.c -o t");
    EXPECT_THAT(drive(65), HasSubstr("the signature of sign has changed"));
    drive(65, "-t sign --discover");
}

TEST_F(Targets, RefuseBadCommandLinesAndOtherPrograms) {
    build();
    for (const char* options : {"--discover", "--learn --discover -t sign", "--max-tries=x", "--max-time=-1",
                                "--timeout=0", "--batch-size", "--what", "word", "-t ''"})
        drive(64, options);
    expect(64, "assay cocotestengine");
    EXPECT_THAT(expect(0, "assay cocotestengine -h"), HasSubstr("--save-interval"));
    write("main.c", "int main(void) { return 0; }\n");
    expect(0, "$CC main.c -o plain && assay cc $CC main.c -o probed");
    for (const std::string program : {"plain", "probed", "main.c", "none", "."})
        expect(69, "assay cocotestengine -l -e " + program);
    EXPECT_THAT(expect(1, "assay cc $CC lib.c"), HasSubstr("main"));
}

TEST_F(Targets, GoOnAfterACrashOrAHang) {
    write("lib.c", R"(#include <stdlib.h>
int sign(int x) {
    if (x == 1) abort();
    if (x == 2) exit(0);
    for (volatile int turn = 0; x == 3 && turn == 0;) continue;
    return 5;
}
)");
    build();
    store(
        R"({"in": {"x": 1}, "out": {"r": 5}}, {"in": {"x": 2}, "out": {"r": 5}}, {"in": {"x": 4}, "out": {"r": 6}}, {"in": {"x": 5}, "out": {"r": 5}})");
    EXPECT_THAT(drive(67), EndsWith("Rows run: 4. Passed: 1, Failed: 3.\n"));
    expect(67, "./t -t sign -d data --row 2");
    expect(66, "./t -t sign -d data --row 3");
    expect(0, "./t -t sign -d data --row=4");
    expect(64, "./t -t sign -d data --row 5");
    drive(67, "--learn");
    EXPECT_EQ(stored().at(2).at("out").at("r"), 5);
    store(R"({"in": {"x": 3}, "out": {"r": 5}})");
    drive(66, "--timeout=200");
    EXPECT_THAT(expect(0, "rm -r data && " + std::string(driver) + "-t sign --discover"), HasSubstr("FOUND"));
    drive(0);
}

TEST_F(Targets, KeepTheirCodeThroughArchivesAndLibraries) {
    replace("lib.c", "return 7",
            "{ extern int far(void), shared(void); return far() + shared(); } if (0) return 0");
    write("far.c", "int forty = 40;\nint far(void) { return forty; }\n");
    write("shared.c", "int shared(void) { return 2; }\n");
    expect(
        0,
        R"(mkdir out && cd out && assay cc $CC -O2 -D_FORTIFY_SOURCE=2 -MMD -c ../t.c ../lib.c && $CC -c ../far.c &&
        assay cc $CC -shared -fPIC ../shared.c -o libshared.so && ar rc libparts.a lib.o &&
        assay cc $CC t.o -L. -lparts far.o -lshared -Wl,--gc-sections -o ../t && strip ../t && rm t.o lib.o libparts.a ../*.c)");
    drive(0, "-t sign --discover");
    EXPECT_THAT(drive(0, "-v"), HasSubstr("In:  x=4711\nOut: r=42\n"));
    expect(0,
           "mkdir -p else/where && mv data else/where && assay cocotestengine -e t -d else/where/data && mv "
           "else/where/data .");
    EXPECT_THAT(expect(69, "echo >> out/far.o && " + std::string(driver)), HasSubstr("far.o has changed"));
}

TEST_F(Targets, StopAtTheirLimitsAndSaveWhenInterrupted) {
    write("lib.c", R"(int sign(int x) {
    unsigned mixed = (unsigned)x;
    for (int turn = 0; turn < 9; ++turn) mixed = (mixed ^ (mixed >> 13)) * 2654435761U;
    if (mixed % 2 == 1 && mixed % 4 == 2) return 0;
    return x == 4711 ? 7 : 1;
}
)");
    build();
    EXPECT_THAT(drive(0, "-t sign --discover --max-tries=50"), HasSubstr("Tries: 50."));
    const std::string long_search = "-t sign --discover --max-tries=2000000000 ";
    expect(0, "rm -r data && timeout 20 " + (driver + long_search) + "--max-coverage=50");
    expect(0, "rm -r data && timeout 20 " + (driver + long_search) + "--max-time=1");
    const std::string start = "rm -r data; " + (driver + long_search);
    const std::string stop = " do sleep 0.1; done; kill -INT $!; wait $!";
    EXPECT_THAT(expect(0, start + "--update=1 --save-interval=0 > log & until grep -qs Rows log;" + stop +
                              " && cat log"),
                HasSubstr("Interrupted. The rows so far"));
    drive(0);
    expect(0, start + "--save-interval=1 & until test -e data/sign.rows.json;" + stop);
}

TEST_F(Targets, TakeEachTypeInWorkersAndInGoogleTest) {
    write("t.cpp", R"(#include <stdexcept>
#include <vector>
#include "CocoTestEngine.h"
static int calls;
COCOTEST(types) {
    COCOTEST_FETCH(bool, b);
    COCOTEST_FETCH(unsigned long long, u);
    COCOTEST_FETCH(double, d);
    COCOTEST_FETCH(std::string, s);
    COCOTEST_FETCH(std::vector<long>, v);
    if (s == "longer than a short string") throw std::runtime_error(s);
    if (b && u > 1ULL << 63 && d < -0.5 && v.size() == 2) COCOTEST_CHECK(v);
    COCOTEST_CHECK(b);
    COCOTEST_CHECK(u);
    COCOTEST_CHECK(d / 3);
    COCOTEST_CHECK(s + "!");
    COCOTEST_CHECK(++calls);
}
)");
    write("google.cpp", "#include \"assay_gtest.h\"\nASSAY_GOOGLE_TESTS(\"data\");\n");
    expect(
        0,
        "assay cc $CXX -Wall -Wextra -Werror -c t.cpp google.cpp && assay cc $CXX t.o google.o -lgtest -o t");
    EXPECT_THAT(expect(1, "./t"), HasSubstr("[  FAILED  ] types.table"));
    EXPECT_THAT(drive(0, "-t types --discover"), HasSubstr("100.0%"));
    EXPECT_THAT(expect(0, "./t"), HasSubstr("[       OK ] types.row_5"));
    replace("data/types.rows.json", "\"++calls\": 1", "\"++calls\": 2");
    EXPECT_THAT(expect(1, "./t"), HasSubstr("++calls=1 (should be 2)"));
}

TEST_F(Targets, ShareASourceWithGoogleTests) {
    write("t.cpp", R"(#include "assay_gtest.h"
extern "C" int sign(int x);
ASSAY_TEST(sign) {
    ASSAY_FETCH(int, x);
    ASSAY_RECORD_AS("r", sign(x));
}
TEST(sign, IsOneForOne) { EXPECT_EQ(sign(1), 1); }
ASSAY_GOOGLE_TESTS("data");
)");
    replace("lib.c", "return 7", "{ void exit(int); exit(0); }");
    EXPECT_EQ(expect(0, "assay cc $CC -c lib.c && assay cc $CXX t.cpp lib.o -lgtest_main -lgtest -o t"), "");
    store(R"({"in": {"x": 4711}, "out": {"r": 7}}, {"in": {"x": 1}, "out": {"r": 1}})");
    const std::string output = expect(1, "./t");
    EXPECT_THAT(output, HasSubstr("[  FAILED  ] sign.row_1"));
    EXPECT_THAT(output, HasSubstr("[  PASSED  ] 2 tests."));
    EXPECT_THAT(drive(67), HasSubstr("Passed: 1, Failed: 1."));
}

TEST_F(Targets, AreRefusedIfATestWouldBeLeftOut) {
    write("more.c", "#include \"assay_test.h\"\nASSAY_TEST(more) { ASSAY_RECORD(1); }\n");
    expect(0, "assay cc --write-headers . && $CC -c more.c && assay cc $CC t.c lib.c more.o -o t");
    store(R"({"in": {"x": 1}, "out": {"r": 1}})");
    EXPECT_THAT(drive(69), HasSubstr("some of its tests were not compiled by `assay cc`"));
}

TEST_F(Targets, NeedNoDriver) {
    copy("examples/target");
    EXPECT_THAT(expect(0, "assay discover target.cpp postage.cpp -t prices && assay run"),
                HasSubstr(" 0 failed"));
    expect(0, "assay cc $CXX target.cpp postage.cpp -o t && assay cocotestengine -e t -d tests/assay");
    expect(0, "assay cc --write-headers include && $CC -Iinclude -Wall -Wextra -Wpedantic -Werror -c t.c");
}

}  // namespace
