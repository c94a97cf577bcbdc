#include "support/project.h"

namespace {

class TableFile : public Project {
protected:
    void SetUp() override {
        Project::SetUp();
        write("f.c", "int f(int a) { return a > 5 ? 1 : 2; }\n");
        expect(0, "assay discover f.c");
    }

    static std::string path() { return table("f.c", "f"); }
};

struct Damage {
    std::string from;
    std::string to;
    int line;
    std::string message;
};

TEST_F(TableFile, DamageIsNamedWithItsLineAndLeftAlone) {
    const std::string whole = read(path());
    const std::vector<Damage> damages = {
        {R"("return": 1})", R"("return": 1)", 11, "syntax error"},
        {R"("return": 1)", R"("return": 1x)", 10, "syntax error"},
        {"  ]\n}\n", "  ]\n}\n{}", 13, "syntax error"},
        {"  ]\n", "<<<<<<< ours\n  ]\n", 11, "unresolved merge conflict"},
        {R"("out": {"return": 1})", R"("otu": {"return": 1})", 10,
         R"(unknown key "otu"; did you mean "out"?)"},
        {R"("return": 1)", R"("return": 1, "return": 2)", 10, "is given twice"},
        {R"("return": 1)", R"("return": {"$anny": true})", 10, R"(did you mean "$any"?)"},
        {R"("return": 1)", R"("return": {"$any": false})", 10, "an unchecked part is written"},
        {R"("return": 1)", R"("return": )" + std::string(500, '[') + std::string(500, ']'), 10,
         "limit of 200"},
        {R"("version": 1)", R"("version": 2)", 2, "reads tables up to version 1"},
        {R"("flags": [])", R"("flags": 3)", 7, "must be a list of strings"},
        {whole, "", 1, "syntax error"}};
    for (const auto& [from, to, line, message] : damages) {
        SCOPED_TRACE(to);
        replace(path(), from, to);
        const std::string damaged = read(path());
        for (const char* command : {"assay run", "assay learn --prune", "assay discover f.c", "assay list",
                                    "assay export -o out"}) {
            const std::string output = expect(2, command);
            EXPECT_THAT(output, HasSubstr(path() + ":" + std::to_string(line) + ":"));
            EXPECT_THAT(output, HasSubstr(message));
        }
        EXPECT_EQ(read(path()), damaged);
        write(path(), whole);
    }
}

TEST_F(TableFile, ARowThatDoesNotFitOrChecksNothingCannotPass) {
    const std::string whole = read(path());
    for (const auto& [from, to, line, message] :
         std::vector<Damage>{{R"("a": 6)", R"("a": 4294967302)", 10, "does not fit int"},
                             {R"("a": 6)", R"("b": 6)", 10, "there is no parameter \"b\""},
                             {R"("a": 6)", "", 10, "gives no value for a"},
                             {R"({"return": 1})", "{}", 10, "returned 1"},
                             {R"({"return": 1})", R"({"$any": true})", 10, "checks nothing"},
                             {R"("return": 1)", R"("return": {"$any": true})", 10, "checks nothing"}}) {
        replace(path(), from, to);
        EXPECT_THAT(expect(1, "assay run"),
                    testing::AllOf(HasSubstr(message), HasSubstr(path() + ":" + std::to_string(line))));
        write(path(), whole);
    }
}

TEST_F(TableFile, ItsLayoutDoesNotMatter) {
    const std::string ids = expect(0, "assay list");
    const std::string pretty = json::parse(read(path())).dump(3);
    std::string saved_on_windows = "\xEF\xBB\xBF";
    for (const char byte : pretty) saved_on_windows += byte == '\n' ? "\r\n\r\n" : std::string(1, byte);
    write(path(), saved_on_windows);
    EXPECT_EQ(expect(0, "assay run"), "2 passed, 0 failed, 0 skipped\n");
    EXPECT_EQ(expect(0, "assay list"), ids);
}

TEST_F(TableFile, ExportReplacesOnlyItsOwnFiles) {
    expect(0, "assay export -o out && assay export -o out");
    write("f_test.c", "mine");
    expect(2, "assay export -o .");
    EXPECT_EQ(read("f_test.c"), "mine");
}

TEST_F(TableFile, ItsTextStaysTextWhenExported) {
    replace(path(), "a > 5 is true", R"(*/ oops \n#error ??/)");
    EXPECT_EQ(run_exported("f").output, "2 passed, 0 failed\n");
    write("f.c", "void exit(int);\nint f(int a) { exit(0); }\n");
    EXPECT_THAT(run_exported("f").output, EndsWith("0 passed, 2 failed\n"));
}

}  // namespace
