#include <chrono>

#include "support/project.h"

namespace {

using testing::ContainsRegex;

class Projects : public Project {
protected:
    /// Writes a compile_commands.json in which each source, relative to the project, has the same flags.
    void list(const std::string& file, const std::vector<std::string>& sources,
              const std::string& flags = "") const {
        json entries = json::array();
        for (const std::string& source : sources) {
            entries.push_back(
                {{"directory", folder()},
                 {"file", source},
                 {"command", std::string("ccache cc ").append(flags).append(" -c ").append(source)}});
        }
        write(file, entries.dump());
    }

    static std::string sign_function(const std::string& name) {
        return "int " + name + "(int x) { return x > 5 ? 1 : 2; }\n";
    }

    static std::string endless_function(const std::string& name) {
        return "int " + name + "(unsigned a) { if (a * a == 2) return 1; return a > 7 ? 2 : 3; }\n";
    }
};

TEST_F(Projects, AFolderStandsForItsOwnSources) {
    write("src/a.c", "#include \"part.c\"\n" + sign_function("a"));
    write("src/part.c", "static int part(int x) { return x == 3; }\n");
    write("src/deep/b.c", sign_function("b"));
    for (const char* other : {"src/.hidden/c.c", "src/ignored/d.c", "src/out/e.c", "src/f.h"})
        write(other, "not C\n");
    write("src/out/CMakeCache.txt", "");
    write(".gitignore", "ignored/\n");
    const std::string summary = expect(0, "git init -q && assay discover src/");
    EXPECT_THAT(summary, ContainsRegex("src/deep/b.c +2/2 +branches +2 rows in 1 table\n"));
    EXPECT_THAT(summary, HasSubstr("passed over src/part.c: included by another source"));
    EXPECT_TRUE(exists(table("a.c", "part")));
    EXPECT_THAT(expect(0, "assay export -o src/exported && assay discover . -v"), ContainsRegex("  b +2/2"));
    EXPECT_EQ(expect(0, "ls tests/assay"), "a.c\nb.c\n");
    EXPECT_THAT(expect(2, "assay discover tests"), HasSubstr("no C or C++ source"));
}

TEST_F(Projects, TakesFlagsFromCompileCommandsNearTheSources) {
    write("lib/src/a.c", "#include <limit.h>\nint a(int x) { int unused; return x > LIMIT ? STEP : 0; }\n");
    write("lib/src/windows.c", "#include <windows.h>\n");
    write("lib/include/limit.h", "#define LIMIT 4\n");
    write("includes.rsp", "-Ilib/include\n");
    const std::string flags =
        "@includes.rsp -Wall -Werror -pedantic-errors -fcolor-diagnostics -fvisibility=hidden -Wp,-MD,a.d ";
    list("lib/build-debug/compile_commands.json", {"lib/src/a.c"}, flags + "-DSTEP=1");
    EXPECT_THAT(expect(0, "assay discover lib"),
                HasSubstr("passed over lib/src/windows.c: not in compile_commands.json"));
    EXPECT_FALSE(exists("a.d"));
    expect(0, "assay run && assay run -- -lm");
    list("lib/build-debug/compile_commands.json", {"lib/src/a.c"}, flags + "-DSTEP=2");
    EXPECT_THAT(expect(1, "assay run"), HasSubstr("returned 2, expected 1"));
    write("lib/build-debug/compile_commands.json", "[{");
    EXPECT_THAT(expect(2, "assay discover lib"), HasSubstr("compile_commands.json:1"));
}

TEST_F(Projects, LinksListedSourcesWithoutReadingTheRest) {
    write("a.c", "int b(int), error(int);\nint a(int x) { return b(x) > 5 ? error(x) : 0; }\n");
    write("b.c", "extern int base;\nint\nb(x)\nint x;\n{ return x == 77 ? base : 0; }\n");
    write("base.c", "int base = 9;\nint error(int x) { return -x; }\n");
    write("other.c", "/* b() is not here */\nstatic int b(void) { return syntax error; }\n");
    write("made.c", "#define MAKE(n) int made_##n(void) { return n; }\nMAKE(4)\n");
    write("user.c", "int made_4(void);\nint user(void) { return made_4(); }\n");
    list("compile_commands.json", {"a.c", "b.c", "base.c", "other.c", "made.c", "user.c"});
    write_program("logged", "#!/bin/sh\necho \"$@\" >> calls\nexec $REAL \"$@\"\n");
    EXPECT_THAT(expect(0, "REAL=${CC:-cc} CC=./logged assay discover a.c"), HasSubstr("cover 2 of 2"));
    EXPECT_THAT(read("calls"), Not(HasSubstr("other.c")));
    EXPECT_THAT(read(table("a.c", "a")), HasSubstr("-77"));
    expect(0, "assay discover user.c");
    EXPECT_EQ(rows("user.c", "user")[0]["out"]["return"], 4);
    EXPECT_EQ(expect(0, "ls tests/assay"), "a.c\nuser.c\n");
    replace("base.c", "-x", "x");
    expect(1, "assay run");
}

TEST_F(Projects, FindsTheInstalledLibraryOfAHeader) {
    write("installed/twice.h", "int twice(int);\n");
    write("installed/absent.h", "int absent(int);\n");
    write("twice.c", "int twice(int x) { return x & 6; }\n");
    write("f.c",
          "#include <twice.h>\n#include <absent.h>\nint f(int x) { return twice(x) + STEP; }\n"
          "int g(int x) { return absent(x); }\n");
    expect(0,
           "cc -shared -fPIC twice.c -o installed/libdouble.so && cp installed/libdouble.so "
           "installed/libabsent.so");
    write("installed/twice.pc", "Name: twice\nDescription: x\nVersion: 1\nLibs: -L" +
                                    (folder() / "installed").string() + " -ldouble\n");
    list("compile_commands.json", {"f.c"}, "-isystem installed -DSTEP=1");
    const std::string summary =
        expect(0, "PKG_CONFIG_PATH=installed LIBRARY_PATH=installed assay discover f.c");
    EXPECT_THAT(summary, HasSubstr("-ldouble for twice, which twice.h declares"));
    EXPECT_THAT(summary, Not(HasSubstr("-labsent")));
    expect(0, "assay run && assay run -- -isystem installed -DSTEP=1");
    EXPECT_THAT(expect(0, "assay discover f.c -t f"), HasSubstr("1 function unchanged"));
    expect(0, "assay discover f.c -d given -- -Linstalled -ldouble");
}

TEST_F(Projects, AFileThatFailsDoesNotStopTheRest) {
    write("src/good.c", "int syntax(int), assembly(int), loading(int);\n" + sign_function("good") +
                            "int needs_syntax(int x) { return syntax(x); }\n"
                            "int needs_assembly(int x) { return assembly(x); }\n"
                            "int needs_loading(int x) { return loading(x); }\n");
    write("src/syntax.c", "int syntax(int x) { return x +; }\n");
    write("src/assembly.c", "int assembly(int x) { __asm__(\"nonsense\"); return x; }\n");
    write("src/loading.c",
          "#include <stdlib.h>\nint loading(int x) { return x; }\n"
          "__attribute__((constructor)) static void start(void) { abort(); }\n");
    for (const std::string given : {"src", "src/good.c"}) {
        const std::string summary = expect(3, "assay discover " + given);
        for (const char* part :
             {"syntax.c:1:31: error", "nonsense", "a constructor calls abort", "3 sources failed",
              "it needs syntax from src/syntax.c", "it needs assembly from", "it needs loading from"})
            EXPECT_THAT(summary, HasSubstr(part)) << given;
        EXPECT_EQ(expect(0, "assay run && rm -r tests"), "2 passed, 0 failed, 0 skipped\n");
        list("compile_commands.json", {"src/good.c", "src/syntax.c", "src/assembly.c", "src/loading.c"});
    }
}

TEST_F(Projects, TheErrorInAHeaderIsQuotedOnce) {
    write("bad.h", "#error quoted\n");
    for (const char* file : {"a.c", "b.c"}) write(file, "#include \"bad.h\"\n");
    EXPECT_THAT(expect(3, "assay discover ."),
                HasSubstr("b.c does not compile, for the same reason as above"));
    EXPECT_THAT(expect(3, "assay discover . -v"), Not(HasSubstr("same reason")));
}

TEST_F(Projects, ALaterCallSearchesOnlyWhatChanged) {
    write("a.c", "int b(int);\n" + sign_function("alone") + "int a(int x) { return b(x) ? 3 : 4; }\n");
    write("b.c", "int b(int x) { return x == 9; }\n");
    write("c.c", "#include <stdlib.h>\nvoid quits(void) { exit(1); }\n" + endless_function("c"));
    expect(0, "assay discover . && cp -r tests before && rm .assay/cache/*.so");
    const std::string again = expect(0, "assay discover . -v");
    for (const char* part : {"5 functions unchanged", "\n0 tries", "every call calls exit", "cover 7 of 8",
                             "a * a == 2 is true"})
        EXPECT_THAT(again, HasSubstr(part));
    EXPECT_EQ(expect(0, "diff -r before tests && ls .assay/cache/*.so | wc -l"), "3\n");

    replace("b.c", "{", "{ if (x == 1234) return 1;");
    EXPECT_THAT(expect(0, "assay discover ."), HasSubstr("3 functions unchanged"));
    EXPECT_THAT(expect(0, "rm " + table("c.c", "c") + " && assay discover ."),
                HasSubstr("4 functions unchanged"));
    EXPECT_THAT(expect(0, "assay discover . --seed 1"), Not(HasSubstr("unchanged")));
    EXPECT_THAT(expect(0, "truncate -s 90 .assay/cache/*.searches && assay discover . --seed 1"),
                Not(HasSubstr("unchanged")));
    replace("a.c", "? 1", "? 7");
    expect(1, "assay discover .");
    EXPECT_THAT(expect(1, "assay discover ."), HasSubstr("returned 7, expected 1"));
}

TEST_F(Projects, RememberedFindingsKeepTheirTrueLines) {
    write("f.c", "int f(int a) {\n    return 100 / a;\n}\n");
    EXPECT_THAT(expect(1, "assay discover f.c --fail-on-findings"), HasSubstr("f.c:2"));
    write("f.c", sign_function("g") + read("f.c"));
    const std::string moved = expect(1, "assay discover f.c --fail-on-findings");
    EXPECT_THAT(moved, HasSubstr("1 function unchanged"));
    EXPECT_THAT(moved, HasSubstr("f.c:3"));
    replace("f.c", "    return 100", "    /* a comment */\n    return 100");
    EXPECT_THAT(expect(1, "assay discover f.c --fail-on-findings"), HasSubstr("f.c:4"));
    replace("f.c", "100 / a", "a");
    expect(1, "assay discover f.c");
    EXPECT_THAT(shell("assay discover f.c").output, HasSubstr("0 findings"));
}

TEST_F(Projects, ACallerTakesOverTheBranchesThatAnotherNoLongerCovers) {
    write("f.c", "static " + sign_function("inner") +
                     "int first(int x) { return inner(x); }\nint second(int x) { return inner(x); }\n");
    expect(0, "assay discover f.c --public-only && rm " + table("f.c", "first"));
    replace("f.c", "int first(int x) { return inner(x); }", "");
    EXPECT_THAT(expect(0, "assay discover f.c --public-only"), HasSubstr("cover 2 of 2"));
}

TEST_F(Projects, EveryFunctionGetsATurnAndCutSearchesAreResumed) {
    write("f.c", endless_function("first") + endless_function("second") + sign_function("last"));
    const std::string command = "assay discover f.c -j 1 --patience 1000 --max-time 3";
    EXPECT_THAT(expect(0, command), HasSubstr("cover 8 of 10"));
    const std::string again = expect(0, command);
    EXPECT_THAT(again, HasSubstr("is not finished"));
    EXPECT_THAT(again, Not(HasSubstr("\n0 tries")));
}

TEST_F(Projects, MaxTimeHoldsForHundredsOfFunctions) {
    std::string source;
    for (int number = 0; number < 300; ++number) source += endless_function("f" + std::to_string(number));
    write("f.c", source);
    expect(0, "assay discover f.c --max-time 0.01");
    const auto start = std::chrono::steady_clock::now();
    EXPECT_THAT(expect(0, "assay discover f.c --max-time 1"), HasSubstr("is not finished"));
    EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(10));
}

}  // namespace
