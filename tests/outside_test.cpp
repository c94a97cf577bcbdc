#include "support/project.h"

namespace {

using Outside = Project;
using testing::ContainsRegex;

TEST_F(Outside, FirmwareThatCannotLinkGetsTests) {
    copy("tests/fixtures/firmware.c");
    write("abc", "mine");
    EXPECT_THAT(expect(0, "assay discover firmware.c"), HasSubstr("cover 67 of 68 branches; 0 findings"));
    EXPECT_THAT(read(table("firmware.c", "regulate")),
                HasSubstr(R"("stubs": ["adc_read", "gpio_write", "log_line"])"));
    EXPECT_THAT(read(table("firmware.c", "copy_first_line")), HasSubstr("remove('abc')"));
    expect(0, "assay run --repeat 2");
    const Ran exported = run_exported("firmware");
    EXPECT_EQ(exported.status, 0) << exported.output;
    EXPECT_EQ(read("abc"), "mine");
    EXPECT_FALSE(exists("def"));
}

TEST_F(Outside, EachKindOfChangeToTheCallsFailsBothWays) {
    copy("tests/fixtures/firmware.c");
    expect(0, "assay discover firmware.c");
    const std::string original = read("firmware.c");
    for (const auto& [from, to] : {std::pair("gpio_write(5, 1)", "gpio_write(6, 1)"),
                                   {"gpio_write(5, 0);", ""},
                                   {"\"over %d\"", "\"above %d\""},
                                   {"{1, 400}", "{1, 100}"},
                                   {"uart_send(reply, 2)", "uart_send(reply, 1)"},
                                   {"\"> %s\"", "\"< %s\""},
                                   {"\"%d words\\n\"", "\"%d\\n\""},
                                   {"    close(file);\n", "    close(file);\n    close(file);\n"},
                                   {"    if (!pair) return NULL;\n", ""}}) {
        replace("firmware.c", from, to);
        expect(1, "assay run");
        EXPECT_EQ(shell("assay export -o out && $CC -w out/firmware_test.c -o out/test && out/test").status,
                  1)
            << from;
        write("firmware.c", original);
    }
}

TEST_F(Outside, ArraysThatAreSentAndArithmeticOnAnswersAreChecked) {
    write("f.c",
          "#include <stdlib.h>\nvoid send_words(const unsigned short *words, int count);\n"
          "void tell(void) { unsigned short words[] = {1, 777}; send_words(words, 2); }\nint roll(void) { "
          "return rand() % 6 + 1; }\n");
    expect(0, "assay discover f.c");
    replace("f.c", "777", "778");
    replace("f.c", "% 6", "% 5");
    EXPECT_EQ(verdicts(), "failed failed");
}

TEST_F(Outside, ALeakInALinkedLibraryIsAFinding) {
    write("lib.c",
          "#include <stdlib.h>\nvoid *take(void) { return malloc(100000); }\nvoid give(void *p) { free(p); "
          "}\n");
    write("f.c",
          "void *take(void); void give(void *);\nint f(int a) { void *p = take(); if (a == 9) return 1; "
          "give(p); return 2; }\n");
    EXPECT_THAT(expect(0, "$CC -shared -fPIC lib.c -o libtake.so && assay discover f.c -- -L. -ltake"),
                ContainsRegex(R"(leaks memory.*f\(a = 9\))"));
}

TEST_F(Outside, FileStreamsOfCppStayInMemory) {
    write("f.cpp",
          "#include <fstream>\n#include <string>\nint f(const std::string &path) {\n"
          "    std::ifstream in(path);\n    std::string word;\n    if (!(in >> word)) return -1;\n"
          "    if (word != \"save\") return 0;\n    std::ofstream(\"saved\") << word << 1;\n    return "
          "1;\n}\n");
    EXPECT_THAT(expect(0, "assay discover f.cpp"), HasSubstr("cover 4 of 4"));
    EXPECT_THAT(read(table("f.cpp", "f")), HasSubstr("file 2 holds 'save1'"));
    EXPECT_EQ(run_exported("f").status, 0);
    EXPECT_FALSE(exists("saved"));
}

}  // namespace
