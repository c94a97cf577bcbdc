#include "support/project.h"

namespace {

using Rules = Project;

TEST_F(Rules, RangesLengthsAndPreconditionsBoundTheSearch) {
    write("f.c",
          "#include <stddef.h>\nstatic const int days[12] = {31, 28};\n"
          "int month(int m) { return m > 6 ? days[m - 1] : 1 + days[m - 1]; }\n"
          "int last(int k, const int *v) { return v[k - 1] == 5 ? 1 : 2; }\n"
          "int gap(unsigned lo, unsigned hi) { return 100 / (hi - lo) > 3 ? 1 : 2; }\n");
    expect(1, "assay discover f.c --fail-on-findings -d before");
    write("assay.toml",
          "[[function]]\nname = \"month\"\nranges = { m = [1, 12] }\n"
          "[[function]]\nname = \"last\"\nlengths = { v = \"k\" }\nrequire = [\"v != NULL\", \"k > 0\"]\n"
          "[[function]]\nname = \"g*\"\nrequire = \"lo + 17 <= hi && lo < 1000\"\n");
    EXPECT_THAT(expect(0, "assay discover f.c --fail-on-findings"),
                HasSubstr("cover 6 of 6 branches; 0 findings,"));
    for (const json& row : rows("f.c", "last")) EXPECT_EQ(row["in"]["k"], row["in"]["v"].size());
    for (const json& row : rows("f.c", "gap"))
        EXPECT_GE(row["in"]["hi"].get<long>() - row["in"]["lo"].get<long>(), 17);
    EXPECT_EQ(run_exported("f").status, 0);
}

TEST_F(Rules, IgnoredOutputsAndTolerancesApplyToStoredRows) {
    write("f.c",
          "struct r { double x; int stamp; };\nint calls;\nstruct r f(int a) { return (struct r){a * 0.25, "
          "7}; }\n");
    expect(0, "assay discover f.c");
    replace("f.c", "return (struct r){a * 0.25, 7}", "calls++; return (struct r){a * 0.25000001, 8}");
    expect(1, "assay run");
    write("assay.toml",
          "[[function]]\nname = \"f\"\nignore = [\"return.stamp\", \"calls\"]\ntolerance = 1e-6\n");
    expect(0, "assay run");
    EXPECT_EQ(run_exported("f").status, 0);
    replace("f.c", "0.25000001", "0.2501");
    expect(1, "assay run");
    EXPECT_EQ(run_exported("f").status, 1);
}

TEST_F(Rules, AMistakeIsNamedWithItsPlace) {
    write("f.c", "int f(int count) { return count; }\nint scale(int a) { return a; }\n");
    for (const auto& [line, message] :
         {std::pair("ranges = { cuont = [1, 2] }", R"(f has no input "cuont"; did you mean "count"?)"),
          {"ranges = { count = [2, 1] }", "assay.toml:3:20: error: \"count\" must be two numbers"},
          {"require = \"count >\"", "a precondition for f.c does not compile"},
          {"tolerence = 1", R"(did you mean "tolerance"?)"},
          {"lengths = { count = 3 }", "count is no pointer"}}) {
        write("assay.toml", std::string("[[function]]\nname = \"f\"\n") + line + "\n");
        EXPECT_THAT(expect(2, "assay discover f.c"), HasSubstr(message));
    }
    write("assay.toml", "[[function]]\nname = \"scael\"\nranges = { count = [1, 2] }\n");
    EXPECT_THAT(expect(0, "assay discover f.c"),
                HasSubstr(R"(none of these sources defines "scael"; did you mean "scale"?)"));
}

}  // namespace
