#include "support/project.h"

namespace {

class Learn : public Project {
protected:
    void SetUp() override {
        Project::SetUp();
        write("f.c",
              "#include <stdlib.h>\nint f(int a) { return a > 5 ? 1 : 2; }\nint g(void) { return 3; }\n");
        expect(0, "assay discover f.c");
    }

    std::string text() const { return read(table("f.c", "f")); }

    json row_for(int a) const {
        for (const json& row : rows("f.c", "f")) {
            if (row["in"]["a"] == a) return row;
        }
        return {};
    }
};

TEST_F(Learn, StoresTheChangeAndClearsOnlyItsValidation) {
    expect(0, "assay review --validate");
    const std::string before = text();
    replace("f.c", "? 1", "? 7");
    expect(1, "assay run");
    EXPECT_EQ(text(), before);
    EXPECT_THAT(expect(0, "assay learn"), HasSubstr("f(a = 6)\n      returned 7, was 1\n"));
    EXPECT_EQ(row_for(6), R"({"in": {"a": 6}, "out": {"return": 7}, "for": "a > 5 is true"})"_json);
    EXPECT_EQ(row_for(2)["validated"], true);
    expect(0, "assay run");
    expect(0, "assay learn --undo");
    EXPECT_EQ(text(), before);
    expect(2, "assay learn --undo");
}

TEST_F(Learn, UndoLosesNoLaterEdit) {
    replace("f.c", "? 1", "? 7");
    expect(0, "assay learn");
    replace(table("f.c", "f"), "a > 5 is true", "mine");
    expect(2, "assay learn --undo");
    EXPECT_THAT(text(), HasSubstr("mine"));
}

TEST_F(Learn, NeverStoresWhatIsNotTrue) {
    const std::string before = text();
    for (const std::string result : {"*(volatile int *)0", "({ for (;;); 0; })", "(exit(0), 1)",
                                     "*(int *)malloc(4)", "a + 2147483647", "(int)(long)&a"}) {
        write("f.c", "#include <stdlib.h>\nint f(int a) { return a > 5 ? " + result +
                         " : 2; }\nint g(void) { return 3; }\n");
        EXPECT_THAT(expect(1, "assay learn --timeout 0.5"), HasSubstr("0 learned, 1 still failing"))
            << result;
        EXPECT_EQ(text(), before);
    }
}

TEST_F(Learn, FillsInARowThatAPersonAdded) {
    replace(table("f.c", "f"), "\"rows\": [\n",
            "\"rows\": [\n{\"in\": {\"a\": 500}, \"note\": \"from the field\"},\n");
    EXPECT_EQ(verdicts("-k ::f/"), "error passed passed");
    EXPECT_THAT(expect(0, "assay learn"), HasSubstr("returned 1\n"));
    EXPECT_EQ(row_for(500), R"({"in": {"a": 500}, "out": {"return": 1}, "note": "from the field"})"_json);
}

TEST_F(Learn, RowsOfALostFunctionStayUntilTheyArePruned) {
    const std::string before = text();
    for (const auto& [source, message] : std::vector<std::pair<std::string, std::string>>{
             {"", "f.c no longer defines f"},
             {"int f(long a) { return 1; }",
              "the signature of f has changed from int (int) to int (long)"}}) {
        write("f.c", source + "\nint g(void) { return 3; }\n");
        for (const char* command : {"assay run", "assay learn", "assay discover f.c"})
            EXPECT_THAT(expect(1, command), HasSubstr(message));
        EXPECT_EQ(verdicts(), "error error passed");
        EXPECT_EQ(text(), before);
    }
    expect(3, "cp f.c good.c && echo broken >>f.c && assay learn --prune");
    EXPECT_EQ(text(), before);
    EXPECT_THAT(expect(0, "cp good.c f.c && assay learn --prune"), HasSubstr("2 pruned"));
    EXPECT_EQ(verdicts(), "passed");
    expect(0, "assay learn --undo");
    EXPECT_EQ(text(), before);
}

TEST_F(Learn, RenamingAParameterKeepsItsRows) {
    replace("f.c", "int f(int a) { return a", "typedef int age;\nint f(const age years) { return years");
    expect(0, "assay run && assay discover f.c && assay run");
}

TEST_F(Learn, ReviewValidatesOnlyWhatPassesAndAcceptsOnRequest) {
    replace("f.c", "? 1", "? 7");
    expect(1, "assay review --validate");
    EXPECT_EQ(row_for(2)["validated"], true);
    EXPECT_FALSE(row_for(6).contains("validated"));
    EXPECT_EQ(row_for(6)["out"]["return"], 1);
    expect(0, "assay review --accept && assay run");
    EXPECT_EQ(row_for(6)["out"]["return"], 7);
}

TEST_F(Learn, ReviewAsksAndKeepsTheAnswersWhenTheUserQuits) {
    replace("f.c", "? 1", "? 7");
    const std::string before = text();
    expect(1, "assay review");
    EXPECT_EQ(text(), before);
    EXPECT_THAT(expect(0, "printf 'Y\\r\\nq\\n' | assay review"),
                HasSubstr("1 accepted, 1 validated, 0 still failing"));
    EXPECT_EQ(row_for(6)["validated"], true);
    EXPECT_FALSE(row_for(2).contains("validated"));
}

}  // namespace
