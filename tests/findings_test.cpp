#include "support/project.h"

namespace {

using Findings = Project;
using testing::ContainsRegex;

TEST_F(Findings, EachSiteIsReportedOnceWithItsSmallestInput) {
    copy("tests/fixtures/misbehaving.c");
    const std::string summary = expect(0, "assay discover misbehaving.c");
    for (const char* finding : {R"(division by zero +misbehaving.c:7\s+divides\(a = 2, b = 0\))",
                                R"(signed integer overflow.* misbehaving.c:9\s+overflows\(a = 2147483647\))",
                                R"(heap-buffer-overflow.* misbehaving.c:12\s+reads_past\(text = "\\\\"\))",
                                R"(misbehaving.c:16\s+reads_before\(text = ""\))",
                                R"(stack-buffer-overflow.* misbehaving.c:20\s+smashes\()",
                                R"(does not end +misbehaving.c:25\s+hangs\(n = 77\))",
                                R"(stack-overflow +misbehaving.c:36\s+recurses\(n = 55\))",
                                R"(fails the assertion n != 31 +misbehaving.c:44\s+asserts\(n = 31\))",
                                R"(leaks memory +misbehaving.c:49\s+leaks\(n = 12\))",
                                R"(frees memory twice +misbehaving.c:58\s+frees_twice\(n = 13\))"}) {
        EXPECT_THAT(summary, ContainsRegex(finding));
    }
    EXPECT_THAT(summary, HasSubstr("; 10 findings"));
    EXPECT_THAT(summary,
                HasSubstr("open: misbehaving.c:39: n == 9 is true\n      no row where it calls exit"));
    EXPECT_THAT(summary, HasSubstr("stubs stand in for what no source or library defines: missing"));
    expect(0, "assay run --repeat 4");
    EXPECT_EQ(run_exported("misbehaving").status, 0);
}

TEST_F(Findings, FailTheCommandOnlyOnRequest) {
    write("f.c", "int f(int a) { return 6 / a; }\nint g(void) { return 1; }\n");
    expect(0, "assay discover f.c");
    expect(1, "assay discover f.c --fail-on-findings");
    expect(0, "assay discover f.c --fail-on-findings -t g");
}

TEST_F(Findings, OutputsThatVaryAreNotStored) {
    copy("tests/fixtures/misbehaving.c");
    expect(0, "assay discover misbehaving.c -t forgets -t tells_address -t half_set -t half_set_pointer");
    EXPECT_FALSE(exists(table("misbehaving.c", "tells_address")));
    const json forgets = rows("misbehaving.c", "forgets");
    ASSERT_EQ(forgets.size(), 1U);
    EXPECT_EQ(forgets[0]["in"]["n"], 101);
    EXPECT_EQ(rows("misbehaving.c", "half_set")[0]["out"],
              R"({"return": {"set": 7, "unset": {"$any": true}}})"_json);
    EXPECT_EQ(rows("misbehaving.c", "half_set_pointer")[0]["out"],
              R"({"return": {"count": 7, "unset": {"$any": true}}})"_json);
}

TEST_F(Findings, AResultThatDependsOnTheOptimiserIsNotStored) {
    write("f.c", "int f(int a) { int b = 1; return a == 5 ? __builtin_constant_p(b) + 7 : 3; }\n");
    EXPECT_THAT(expect(0, "assay discover f.c"), HasSubstr("the result depends on the build"));
    EXPECT_THAT(read(table("f.c", "f")), Not(HasSubstr(R"("a": 5)")));
}

TEST_F(Findings, ASlowCallIsNoHang) {
    write(
        "f.c",
        "int f(int a) { unsigned s = 0; for (int i = 0; i < 1000000; i++) s += 3; return a > 9 ? s : 1; }\n");
    EXPECT_THAT(expect(0, "assay discover f.c"), HasSubstr("cover 4 of 4 branches; 0 findings"));
}

}  // namespace
