#include "support/project.h"

namespace {

using Cpp = Project;

TEST_F(Cpp, EachKindOfFunctionAndValueGetsRowsThatNoticeAChange) {
    copy("tests/fixtures/shop.cpp");
    EXPECT_THAT(expect(0, "assay discover shop.cpp -- -std=c++20"),
                HasSubstr("cover 65 of 65 branches; 0 findings, 0 functions skipped"));
    EXPECT_THAT(read(table("shop.cpp", "shop.lookup")),
                HasSubstr(R"("throws": "std::out_of_range: no price for )"));
    EXPECT_TRUE(exists(table("shop.cpp", "shop.clamp_to-double")));
    const Ran exported = run_exported("shop", "-std=c++20");
    EXPECT_EQ(exported.status, 0) << exported.output;

    // One change in each of these functions.
    replace("shop.cpp", "? 900 : 1", "? 901 : 1");
    replace("shop.cpp", "std::out_of_range(", "std::range_error(");
    replace("shop.cpp", "found.insert(number)", "found.insert(number + 2)");
    replace("shop.cpp", "item->name = *name", "item->name += *name");
    replace("shop.cpp", "<< ',';", "<< ';';");
    replace("shop.cpp", "order_.push_back(name)", "order_.push_back(name + \"x\")");
    replace("shop.cpp", "= element;", "= element + 1;");
    const std::string failures = expect(1, "assay run");
    const std::string exported_failures = run_exported("shop", "-std=c++20").output;
    for (const std::string name : {"price(const std::basic_string<char> &)", "lookup", "evens", "rename",
                                   "total", "Basket::add", "Ring<long>::push"}) {
        EXPECT_THAT(failures, HasSubstr("shop::" + name + ", row"));
        EXPECT_THAT(exported_failures, HasSubstr("shop::" + name + ", row"));
    }
}

TEST_F(Cpp, DerivedClassesAndWhatIsMovedFromAreChecked) {
    write("f.cpp",
          "struct Base { virtual ~Base() = default; };\nstruct One : Base { int n = 55; };\nstruct Two : "
          "Base { int n = 55; };\n"
          "Base *make() { return new One; }\nBase *other() { return new Two; }\n"
          "struct File { int number; };\nint take(File &&file) { int number = file.number; file.number = -1; "
          "return number; }\n");
    expect(0, "assay discover f.cpp && assay run");
    EXPECT_EQ(run_exported("f").status, 0);
    replace("f.cpp", "new One", "new Two");
    replace("f.cpp", "Two : Base { int n = 55", "Two : Base { int n = 56");
    replace("f.cpp", "file.number = -1;", "");
    EXPECT_EQ(verdicts(), "failed failed failed");
}

TEST_F(Cpp, ATableOutlastsANewOverloadAndAHeaderNeedsNoFlag) {
    write("f.h", "namespace n { inline int f(int a) { return a > 3 ? 1 : 2; } }\n");
    expect(0, "assay discover f.h -t f");
    write(
        "f.h",
        "namespace n { inline int f(long) { return 7; }\ninline int f(int a) { return a > 3 ? 1 : 2; } }\n");
    EXPECT_EQ(verdicts(), "passed passed");
}

TEST_F(Cpp, AFunctionThatGeneratedCodeCannotCallDoesNotStopTheRest) {
    write("f.cpp", "struct S { int once() && { return 1; } };\nint g(int a) { return a == 4 ? 1 : 2; }\n");
    const std::string summary = expect(0, "assay discover f.cpp");
    EXPECT_THAT(summary, HasSubstr("does not let generated code call it"));
    EXPECT_THAT(summary, HasSubstr("cover 2 of 2"));
    EXPECT_EQ(verdicts(), "passed passed");
}

}  // namespace
