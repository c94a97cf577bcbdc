#include <set>

#include "support/project.h"

namespace {

using Branches = std::set<std::string>;

class Traces : public Project {
protected:
    void SetUp() override {
        Project::SetUp();
        write("kind.h",
              "int kind(const char *word);\nstatic inline int is_long(const char *word) { return word[1] ? 1 "
              ": 0; }\n");
        write(
            "kind.c",
            "#include \"kind.h\"\nint kind(const char *word) {\n    if (is_long(word)) return 0;\n    switch "
            "(*word) {\n    case 'c': return 1;\n    case 'f': return 2;\n    }\n    return 3;\n}\n");
        write("main.c", R"(#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include "kind.h"
static void in_child(void) { _exit(0); }
int main(int count, char **words) {
    int k = kind(words[count - 1]);
    if (k == 1) *(volatile int *)0 = 1;
    if (k == 2 && fork() == 0) in_child();
    wait(0);
    printf("%d\n", k);
    return 0;
}
)");
        write("u", "-P[long]\n-P[c]\n-P[f]\n-P[x]\n");
    }

    /// For each test in a coverage file.
    std::vector<Branches> covered(const std::string& file) const {
        std::vector<Branches> tests;
        json branches;
        std::istringstream lines(read(file));
        for (std::string line; std::getline(lines, line);) {
            const json record = json::parse(line);
            if (record.contains("branches")) branches = record.at("branches");
            if (!record.contains("taken")) continue;
            tests.emplace_back();
            for (const json& number : record.at("taken"))
                tests.back().insert(branches.at(number.get<std::size_t>()).at("when").get<std::string>());
        }
        return tests;
    }

    Branches traced(const std::string& file) const {
        Branches taken;
        std::map<std::string, json> units;
        std::istringstream lines(read(file));
        for (std::string line; std::getline(lines, line);) {
            const json record = line.contains('{') ? json::parse(line) : json::object();
            if (record.contains("branches")) units[record.at("unit")] = record.at("branches");
            const std::string hits = record.value("hits", "");
            for (std::size_t index = 0; index < hits.size(); ++index) {
                if (hits[index] == '1')
                    taken.insert(units.at(record.at("unit")).at(index).at("when").get<std::string>());
            }
        }
        return taken;
    }

    static std::vector<Branches> wanted() {
        std::vector<Branches> tests = {
            {"word[1] is true", "is_long(word) is true", "k == 1 is false", "k == 2 is false"},
            {"word[1] is false", "is_long(word) is false", "case 'c'", "k == 1 is true"},
            {"word[1] is false", "is_long(word) is false", "case 'f'", "k == 1 is false", "k == 2 is true",
             "fork() == 0 is true", "fork() == 0 is false", "in_child is called"},
            {"word[1] is false", "is_long(word) is false", "no case matches *word", "k == 1 is false",
             "k == 2 is false"}};
        for (Branches& test : tests) test.insert({"main is called", "kind is called", "is_long is called"});
        return tests;
    }

    void expect_coverage(const std::string& build) const {
        EXPECT_EQ(expect(0, build), "") << build;
        expect(1, "rm -f c.jsonl; assay learn u --exe ./prog; assay run u --exe ./prog --coverage c.jsonl");
        EXPECT_EQ(covered("c.jsonl"), wanted()) << build;
    }
};

TEST_F(Traces, EachTestHasItsBranchesAlsoAfterACrashOrAFork) {
    write("Makefile",
          "CFLAGS = -O2 -g -Wall -Werror -MMD -MP\nprog: main.o libkind.a\n\t$(CC) $^ -o $@\nlibkind.a: "
          "kind.o\n\t$(AR) rc $@ $^\n");
    expect_coverage("make -s CC=\"assay cc $CC\"");
    EXPECT_THAT(read("kind.d"), HasSubstr("kind.o: kind.c kind.h"));
    EXPECT_THAT(
        read("c.jsonl"),
        HasSubstr(
            R"({"file": "kind.c", "line": 5, "function": "kind", "kind": "branch", "when": "case 'c'"})"));
    EXPECT_THAT(read("c.jsonl"), HasSubstr(R"("completed": false)"));
    EXPECT_EQ(verdicts("u --exe ./prog"), "passed crashed passed passed");
}

TEST_F(Traces, AnyWayOfBuilding) {
    expect_coverage("assay cc $CC -static -std=gnu89 -Dinline=__inline__ main.c kind.c -o prog");
    expect_coverage(
        "assay cc $CC -O2 -ffunction-sections -fdata-sections -Wl,--gc-sections -g3 main.c kind.c -o prog");
    expect_coverage(
        "assay cc $CC -shared -fPIC kind.c -o libkind.so && assay cc $CC main.c -L. -lkind -Wl,-rpath,$PWD "
        "-o prog");
    expect_coverage("assay cc $CXX -x c++ main.c kind.c -o prog");
    expect_coverage("assay cc $CC -fsanitize=address main.c kind.c -o prog");
    expect_coverage("assay cc $CC -O2 -flto main.c kind.c -o prog");
    expect_coverage(
        "assay cc $CC main.c kind.c -o real && printf '#!/bin/sh\\necho >f; exec ../real \"$@\"' >prog");
}

TEST_F(Traces, AScriptOfTypeTSavesThem) {
    expect(0, "mkdir scripts outputs traces db; assay cc $CC main.c kind.c -o prog.int.exe");
    for (const std::string suffix : {".c", "main.c"}) {
        expect(0, "cd scripts; rm -f ../traces/*; assay mts .. ../prog.int.exe ../u T s.sh " + suffix +
                      " NULL; ARISTOTLE_DB_DIR=../db ./s.sh");
        for (std::size_t test = 0; test < 4; ++test)
            EXPECT_EQ(traced("traces/" + std::to_string(test) + ".tr"), wanted()[test]);
    }
}

TEST_F(Traces, TheWrapperAnswersAsTheCompilerDoes) {
    write("bad.c", "int f(void) { int unused; return missing; }\n");
    for (const std::string arguments : {"-Wall -c bad.c", "-Wall -Dmissing=0 -c bad.c", "-E -P kind.c",
                                        "--version", "-c gone.c", "kind.c -o prog"}) {
        const std::string tidy = " 2>&1; echo $?) | sed 's|/tmp/[^ :]*||'";
        EXPECT_EQ(expect(0, "(assay cc $CC " + arguments + tidy), expect(0, "($CC " + arguments + tidy));
    }
    expect(0, "$CC main.c kind.c -o prog; assay learn u --exe ./prog; true");
    EXPECT_THAT(expect(2, "assay run u --exe ./prog --coverage c.jsonl"),
                HasSubstr("the program left no trace"));
}

TEST_F(Traces, ACopyOfAWaitingProgramCannotBeToldFromAFreshOne) {
    write("library.c",
          "#include <stdio.h>\n__attribute__((constructor)) static void first(int n, char **a) { "
          "printf(\"library %d %s\\n\", n, a[n - 1]); }\nint unused;\n");
    write("look.cpp", R"(#include <dirent.h>
#include <errno.h>
#include <fstream>
#include <iostream>
#include <unistd.h>
extern "C" int unused;
static struct Early { Early() { std::cout << std::ifstream("/proc/self/cmdline").rdbuf() << program_invocation_short_name << getchar(); } } early;
static int calls;
int main(int count, char **words, char **environment) {
    std::cout << ++calls << unused << (getpgrp() == getpid());
    for (int index = 0; index < count; ++index) std::cout << '<' << words[index] << '>';
    while (*environment) std::cout << *environment++ << '\n';
    DIR *open_files = opendir("/proc/self/fd");
    while (dirent *entry = readdir(open_files)) std::cerr << entry->d_name;
    if (count == 4) std::ofstream("made") << words[3];
    std::cout << std::ifstream("made").good();
    while (count == 2 && getenv("HANG")) pause();
    return count;
}
)");
    write("inputs/i", "z");
    write("u",
          "-P[a]\n-P[b c] -I[i]\n-P['' 'a longer one']\n-P[]\nsetenv K v\n-P[a b]\n-P[c d]\n-P[e f g]\n-P[h "
          "i]\n");
    const std::string bare = "env -i PATH=\"$PATH\" assay ";
    const std::string build = "$CXX look.cpp -L. -lrary -Wl,-rpath,$PWD -o prog";
    expect(0, "$CC -shared -fPIC library.c -o library.so && " + build + " && " + bare +
                  "learn u --exe ./prog && assay cc " + build + " && " + bare + "run u --exe ./prog");
    EXPECT_THAT(expect(1, "env -i HANG= \"$(command -v assay)\" run u --exe ./prog --timeout 0.3"),
                HasSubstr("HANG  u: t1"));

    write("parent.c",
          "#include <stdio.h>\n#include <unistd.h>\nint main(void) { char c[64]; sprintf(c, "
          "\"/proc/%d/comm\", getppid()); return puts(fgets(c, 64, fopen(c, \"r\"))) < 0; }\n");
    write("u", "-P[]\n");
    EXPECT_THAT(
        expect(0, "rm -r u.expected; assay cc $CC parent.c -o parent && assay learn u --exe ./parent"),
        HasSubstr("+parent"));
}

}  // namespace
