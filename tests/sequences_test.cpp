#include "support/project.h"

namespace {

using Sequences = Project;
using testing::ContainsRegex;

TEST_F(Sequences, ObjectsAreMadeByTheirOwnFunctions) {
    copy("tests/fixtures/objects.c");
    EXPECT_THAT(expect(0, "assay discover objects.c"), ContainsRegex("stack_ratio +4/4"));
    for (const json& row : rows("objects.c", "stack_ratio"))
        EXPECT_EQ(row["in"]["stack"]["$calls"][0], R"({"stack_new": {}})"_json) << row;
    expect(0, "assay run --repeat 3");
    EXPECT_EQ(run_exported("objects").status, 0);

    replace("objects.c", "at(stack, 0) / at(stack, 8)", "at(stack, 0) / at(stack, 8) + 1");
    EXPECT_THAT(expect(1, "assay run"), HasSubstr("stack_ratio(stack = [stack_new(); stack_push(item = "));
    EXPECT_EQ(run_exported("objects").status, 1);
}

TEST_F(Sequences, WhatACallChangesInAnObjectIsAnOutput) {
    copy("tests/fixtures/objects.c");
    expect(0, "assay discover objects.c -t stack_push");
    replace("objects.c", "[stack->count++] = item;", "[stack->count++] = item + 1;");
    EXPECT_THAT(expect(1, "assay run"), HasSubstr("items[0] is 4, expected 3"));
    EXPECT_EQ(run_exported("objects").status, 1);
}

TEST_F(Sequences, StateInsideAFunctionIsReachedByEarlierCalls) {
    copy("tests/fixtures/objects.c");
    EXPECT_THAT(expect(0, "assay discover objects.c -t knock"), HasSubstr("cover 4 of 4"));
    EXPECT_THAT(
        read(table("objects.c", "knock")),
        HasSubstr(
            R"("code": 102, "$before": [{"knock": {"code": 100}}, {"knock": {"code": 101}}]}, "out": {"return": 1})"));
    EXPECT_EQ(run_exported("objects").status, 0);
}

TEST_F(Sequences, AFindingThatNoCallerCanCauseIsOnlyDoubtful) {
    copy("tests/fixtures/objects.c");
    const std::string summary = expect(0, "assay discover objects.c");
    EXPECT_THAT(summary,
                ContainsRegex("Doubtful.*objects.c:10: fails the assertion.*FOUND division by zero"));
    EXPECT_THAT(summary, Not(HasSubstr("FOUND fails the assertion")));
    expect(0, "assay discover objects.c -t at --fail-on-findings");
    expect(1, "assay discover objects.c -t stack_ratio --fail-on-findings");
}

TEST_F(Sequences, AHandleFromAnotherSourceIsMadeThere) {
    write("box.h", "typedef struct box box;\nbox *box_open(int size);\nint box_size(const box *it);\n");
    write("box.c",
          "#include <stdlib.h>\n#include \"box.h\"\nstruct box { int size; };\n"
          "box *box_open(int size) { box *it = malloc(sizeof *it); if (it) it->size = size; return it; }\n"
          "int box_size(const box *it) { return it->size; }\n");
    write("f.c", "#include \"box.h\"\nint f(const box *it) { return box_size(it) == 777 ? 1 : 2; }\n");
    expect(0, "assay discover f.c box.c -t f");
    EXPECT_THAT(read(table("f.c", "f")), HasSubstr(R"({"box_open": {"size": 777}})"));
    EXPECT_EQ(run_exported("f").status, 0);
}

TEST_F(Sequences, AnObjectOfUnknownTypeAndWhatADestructorFreesAreChecked) {
    write("f.c",
          "#include <stdlib.h>\ntypedef void flags;\nstruct inner { int bits; char *name; };\n"
          "flags *flags_new(void) { struct inner *it = calloc(1, sizeof *it); if (it) it->name = malloc(4); "
          "return it; }\n"
          "void flags_set(flags *it) { ((struct inner *)it)->bits |= 32; }\n"
          "void flags_cleanup(flags *it) { struct inner *in = it; free(in->name); in->name = NULL; }\n");
    expect(0, "assay discover f.c && assay run");
    replace("f.c", "|= 32", "|= 16");
    replace("f.c", "free(in->name);", "");
    EXPECT_THAT(expect(1, "assay run -k flags_set"), HasSubstr("is 16, expected 32"));
    EXPECT_THAT(expect(1, "assay run -k flags_cleanup"), HasSubstr("leaks memory"));
}

TEST_F(Sequences, AVoidPointerTakesTheStructThatItIsCastToOrBytes) {
    write("f.c", "struct p { int a; };\nint f(void *v) { struct p *q = v; return q->a; }\n");
    write_table("int (void *)", R"("v")", R"({"in": {"v": {"a": 7}}, "out": {"return": 7}},
        {"in": {"v": {"$hex": "07 00 00 00"}}, "out": {"return": 7}})");
    EXPECT_EQ(verdicts(), "passed passed");
}

TEST_F(Sequences, AStepThatFailsOrDoesNotFitNeverPasses) {
    write("f.c",
          "#include <stdlib.h>\ntypedef struct { int n; } T;\nT *t_new(int n) { return n < 0 ? NULL : "
          "calloc(1, sizeof(T)); }\n"
          "void t_bump(T *t) { t->n++; }\nint other(void) { return 1; }\nint f(T *t) { return t->n; }\n");
    write_table("int (T *)", R"("t")", R"(
        {"in": {"t": {"$calls": [{"t_new": {"n": 1}}, {"t_bump": {}}]}}, "out": {"return": 1}},
        {"in": {"t": {"$calls": [{"t_new": {"n": -1}}]}}, "out": {"return": 0}},
        {"in": {"t": {"$calls": [{"other": {}}]}}, "out": {"return": 0}},
        {"in": {"t": {"$calls": [{"gone": {}}]}}, "out": {"return": 0}},
        {"in": {"t": {"$calls": []}}, "out": {"return": 0}})");
    EXPECT_EQ(verdicts(), "passed failed error error error");
    EXPECT_THAT(expect(1, "assay run"), HasSubstr("t_new gives NULL"));
}

}  // namespace
