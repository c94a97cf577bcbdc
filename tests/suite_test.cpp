#include <fstream>

#include "support/properties.h"

namespace {

class Suite : public Project {
protected:
    /// The program is a shell script, so each test's arguments can say what it does.
    void write_suite(const std::string& universe, const std::string& program = "eval \"$1\"") const {
        write_program("prog", "#!/bin/sh\n" + program + "\n");
        write("u", universe);
        write("assay.toml", "[[suite]]\nuniverse = \"u\"\nexe = \"./prog\"\n");
    }

    /// What each test printed.
    std::vector<std::string> learned() const {
        std::vector<std::string> outputs;
        std::istringstream lines(read("u.expected/expectations.jsonl"));
        for (std::string line; std::getline(lines, line);) {
            if (const json record = json::parse(line); record.contains("stdout"))
                outputs.push_back(record.at("stdout"));
        }
        return outputs;
    }

    void expect_gone(const std::string& id_file) const {
        expect(0, "for i in 1 2 3 4 5 6 7 8 9 10; do grep -qs '^State:.[^Z]' /proc/$(cat " + id_file +
                      ")/status || exit 0; sleep 0.2; done; exit 1");
    }
};

TEST_F(Suite, ComparesBothStreamsTheStatusAndFiles) {
    write_suite(
        "-P['echo $A']\n-P['echo $A >&2']\n-P['exit $A']\n-P['echo $A >f'] -F[f|g]\n-P['mkdir -p d/e; echo "
        ">d/e/$A'] -F[d|d]\n"
        "-P['test $A = 1 || echo >n'] -F[n|n]\n-P['echo same'] -F[never|never]\n");
    EXPECT_EQ(verdicts(), "error error error error error error error");
    EXPECT_THAT(expect(0, "A=1 assay learn"), HasSubstr("7 learned, 0 still failing"));
    EXPECT_THAT(expect(0, "A=1 assay run"), EndsWith("7 passed, 0 failed, 0 skipped\n"));
    const std::string report = expect(1, "A=2 assay run");
    for (const char* part :
         {"standard output differs", "standard error differs", "exit status 2, expected exit status 1",
          "the file \"g\" differs", "\"d/e/1\" was not made", "\"n\" was made, and is not expected",
          "1 passed, 6 failed"})
        EXPECT_THAT(report, HasSubstr(part));
    EXPECT_THAT(expect(1, "A=2 assay run --ignore stderr --ignore status"), HasSubstr("3 passed, 4 failed"));
}

TEST_F(Suite, AFailureShowsTheCommandAndInvisibleBytes) {
    write_suite("setenv W 'x y'\n-P['a b' c] -I[in] -C[why]\n", "echo \"$W|$1|$2\"; cat");
    write("inputs/in", "one\ntwo\nthree\n");
    expect(0, "mkdir scripts; assay learn");
    write("inputs/in", "one\r\ntwo \nthree\xc2\xa0");
    const std::string command = "(cd scripts && export 'W=x y' && ../prog 'a b' c < ../inputs/in)";
    EXPECT_EQ(expect(1, "assay run"),
              "FAIL  u: t1 \"why\"                                       u:2\n      " + command + R"(
      standard output differs (- expected, + now)
        @@ line 1 @@
         x y|a b|c
        -one
        -two
        -three
        +one\r
        +two\x20
        +three\xc2\xa0  (no newline at the end)
      accept: assay learn u::t1

0 passed, 1 failed, 0 skipped
)");
    EXPECT_EQ(expect(0, command), "x y|a b|c\n" + read("inputs/in"));
    expect(0, "assay learn u::t1 && assay run");
}

TEST_F(Suite, ExpectationsFollowTheTextOfATest) {
    write_suite("-P['echo a']\n-P['echo b']\nsetenv V 1\n-P['echo $V']\nsetenv V 2\n-P['echo $V']\n");
    expect(0, "assay learn");
    write("u",
          "setenv V 2\r\n-P['echo $V']\r\nsetenv V 1\n-P['echo $V']\n-P['echo new']\n\n-C[now with a "
          "comment] -P ['echo b']\n-P['echo b']");
    EXPECT_EQ(verdicts(), "passed passed error passed passed");
    EXPECT_THAT(expect(0, "assay learn"), HasSubstr("1 learned"));
    EXPECT_THAT(read("u.expected/expectations.jsonl"), HasSubstr("echo a"));
    EXPECT_THAT(expect(0, "assay learn --prune"), HasSubstr("1 pruned"));
    EXPECT_THAT(read("u.expected/expectations.jsonl"), Not(HasSubstr("echo a")));
    expect(0, "assay learn --undo");
    EXPECT_THAT(read("u.expected/expectations.jsonl"), HasSubstr("echo a"));
}

TEST_F(Suite, AnyBytesAndLargeOutputsAreKeptExactly) {
    write_suite("-P['cat ../inputs/a']\n-P['cat ../inputs/big']\n");
    const std::string big(200000, 'x');
    check(12, [&] {
        const std::string bytes = any<std::string>() + one_of({"", "\n", std::string(2, '\0'), "\xff"});
        write("inputs/a", bytes);
        write("inputs/big", big + bytes);
        RC_ASSERT(shell("assay learn && assay run").status == 0);
        RC_ASSERT(shell("ls u.expected/large | wc -l").output == "1\n");
        write("inputs/a", bytes + '\0');
        write("inputs/big", big + bytes + '\0');
        RC_ASSERT(verdicts() == "failed failed");
    });
    expect(
        0,
        "assay learn && assay learn --undo && assay learn && echo >>u.expected/large/$(ls u.expected/large)");
    EXPECT_EQ(verdicts(), "passed error");
    expect(0, "assay learn && assay run");
}

TEST_F(Suite, OutputsSavedFromAScriptServeAsExpectations) {
    write_suite(
        "-P['echo $A; echo e >&2']\n-P['echo $B >&2; exit $B'] -O[o]\n-P['echo $A >f'] -F[f|g]\n-P[true]\n");
    expect(
        0,
        "export A=1 B=1; mkdir scripts outputs; cd scripts; assay mts .. ../prog ../u R c.sh NULL NULL && "
        "./c.sh && cp -r ../outputs ../c &&"
        "assay mts -sf ../u -sn j.sh -en ../prog -tg bsh && ./j.sh && cp -r ../outputs ../java; rm ../c/t4");
    const auto with = [&](const std::string& values, const std::string& options) {
        write("u", values + read("u").substr(read("u").find("-P")));
        return verdicts("u " + options);
    };
    EXPECT_EQ(with("setenv A 1\nsetenv B 2\n", "--expected c"), "passed passed passed error");
    EXPECT_EQ(with("setenv A 2\nsetenv B 1\n", "--expected c"), "failed passed failed error");
    EXPECT_EQ(with("setenv A 1\nsetenv B 2\n", "--expected java --merge-stderr"),
              "passed failed passed passed");
    EXPECT_THAT(expect(2, "assay learn u --expected c"), HasSubstr("will not write into it"));
    EXPECT_EQ(expect(0, "ls -A c"), "g\no\nt1\nt3\n");
}

TEST_F(Suite, ScrubbersRemoveWhatVariesAndNothingElse) {
    write_suite(
        "-P['date; date -R; date +\"%F %T.%N\" >f; echo at 0x7ffc$(date +%N) $A'] -F[f|f]\n-P['echo pid "
        "$$']\n");
    EXPECT_THAT(expect(1, "assay learn"), HasSubstr("a second run gave another result"));
    EXPECT_FALSE(exists("u.expected"));
    write("assay.toml", read("assay.toml") + "scrub = ['dates', 'addresses', '^pid \\d+$']\n");
    expect(0, "assay learn && TZ=EST+25 assay run");
    EXPECT_THAT(expect(1, "A=1 assay run"), HasSubstr("+at <scrubbed> 1"));
    EXPECT_THAT(expect(2, "assay run --scrub '('"), HasSubstr("is no regular expression"));
}

TEST_F(Suite, ArgumentsAreThoseThatDashPasses) {
    write("inputs/a.txt", "");
    write("inputs/B.txt", "");
    write("inputs/.hidden", "");
    write("inputs/s p[", "");
    check(8, [&] {
        std::string universe;
        for (int test = 0; test < 60; ++test) {
            for (int piece = below(6); piece >= 0; --piece) {
                universe += one_of({" ",
                                    " ",
                                    "\t",
                                    "a",
                                    "'b  c'",
                                    "\"d \\\" \\x\"",
                                    "\\ ",
                                    "\\'",
                                    "''",
                                    "\"\"",
                                    "$ ",
                                    "\"$\"",
                                    "'$HOME'",
                                    "\"$HOME\"",
                                    "~",
                                    " ../inputs/*",
                                    "*",
                                    "?",
                                    " ../inputs/[a-b]*",
                                    " ../inputs/[!a]*",
                                    " ../inputs/[^a]*",
                                    "[",
                                    "]",
                                    "'*'",
                                    " ../in*/.h*",
                                    " ../inputs/'s p['*",
                                    "{a,b}",
                                    "!",
                                    "=",
                                    "x#",
                                    "\\\\",
                                    "\xc3\xa9",
                                    " 2>&1 ",
                                    " 2>/dev/null ",
                                    "`echo q`",
                                    "%",
                                    "-n"});
            }
            universe += "\n";
        }
        write_suite(universe, "for word; do printf '<%s>' \"$word\"; done");
        expect(0,
               "mkdir -p scripts outputs; cd scripts; assay mts .. ../prog ../u R ../s.sh NULL NULL && dash "
               "../s.sh");
        expect(0, "assay run --expected outputs");
    });
}

TEST_F(Suite, TheRealUniversesGetTheArgumentsOfDash) {
    if (corpus().empty()) GTEST_SKIP() << "ASSAY_CORPUS is not set";
    write(
        "arguments.c",
        "#include <stdio.h>\nint main(int n, char **a) { while (*++a) printf(\"%s\\n\", *a); return !n; }\n");
    expect(0,
           "$CC arguments.c -o arguments; mkdir inputs scripts; touch scripts/a.sh scripts/runall.sh; cd "
           "inputs; touch grep0.dat grep1.dat grepNull.dat; mkdir input temp-test moni;"
           "sed 's/.*< *//' '" +
               corpus() + "/sir/replace/universe' | xargs touch");
    for (const std::string universe : {"grep/tsl.universe", "replace/universe"}) {
        expect(0, "rm -rf u.expected; cp '" + corpus() + "/sir/" + universe +
                      "' u; assay learn u --exe ./arguments");
        std::ifstream expected(corpus() + "/sir/" + universe.substr(0, universe.find('/')) +
                               "/argv-dash.jsonl");
        std::vector<std::string> wanted;
        for (std::string line; std::getline(expected, line);) {
            wanted.emplace_back();
            for (const json& word : json::parse(line)) wanted.back() += word.get<std::string>() + "\n";
        }
        std::vector<std::string> given = learned();
        // These two were recorded from a script with the original's fault, which collapses blanks inside
        // quotes.
        for (const std::size_t number :
             universe.starts_with("grep") ? std::vector<std::size_t>{472, 482} : std::vector<std::size_t>{}) {
            std::string& text = given.at(number - 1);
            EXPECT_THAT(text, HasSubstr("  "));
            while (text.contains("  ")) text.erase(text.find("  "), 1);
        }
        ASSERT_EQ(given.size(), wanted.size());
        for (std::size_t test = 0; test < wanted.size(); ++test)
            EXPECT_EQ(given[test], wanted[test]) << universe << ":" << test + 1;
    }
}

TEST_F(Suite, OnlyALineThatNeedsAShellGetsOne) {
    write_suite("-P['a' \"b\" * 2>/dev/null < ../u]\n-P[a | cat]\n", "cat /proc/$PPID/comm");
    expect(0, "assay learn");
    EXPECT_EQ(learned(), (std::vector<std::string>{"assay\n", "sh\n"}));
}

TEST_F(Suite, CrashesHangsAndFloodsNeverPassAndAreNotLearned) {
    write_suite(
        "-P['echo fine; kill -SEGV $$']\n-P['exec sleep 100']\n-P['exec yes']\n-P['kill -ABRT $$' "
        "$NONE]\n-P['echo x.c:3:5: runtime error: overflow >&2']\n"
        "-P['exec yes >f'] -F[f|f]\n-P[cat]\n-P['exit 139']\n");
    EXPECT_THAT(expect(1, "echo swallow me | assay learn --timeout 1"),
                HasSubstr("2 learned, 6 still failing"));
    EXPECT_EQ(learned(), (std::vector<std::string>{"", ""}));
    EXPECT_EQ(verdicts("--timeout 1"), "crashed timeout failed crashed crashed failed passed passed");
}

TEST_F(Suite, ALineForTheShellIsJudgedLikeAnyOther) {
    write_suite("-P['kill -SEGV $$' | cat]\n");
    EXPECT_EQ(verdicts(), "crashed");
    write("u", "-P[-c 'echo $0' | cat]\n");
    expect(0, "assay learn u --exe dash");
    EXPECT_EQ(learned().front(), "dash\n");
}

TEST_F(Suite, OpeningStandardErrorAnewLosesNothing) {
    write_suite("-P['echo $A >/dev/stderr; seq 100000 >/dev/stderr']\n");
    expect(0, "A=1 assay learn");
    expect(1, "A=2 assay run");
}

TEST_F(Suite, ATestThatCannotBeRunIsAnError) {
    write_suite(
        "-P[true] -I[gone]\n-P[true] -S[gone]\n-P[true] -D[./gone]\n-P[true (]\n-P[true | gone]\n-P[true $X "
        "< gone]\n-P[true]\n");
    EXPECT_THAT(expect(1, "assay learn"), HasSubstr("1 learned, 6 still failing"));
    EXPECT_EQ(verdicts(), "error error error error error error passed");
    EXPECT_THAT(expect(2, "assay run u --exe ./gone"), HasSubstr("there is no program \"./gone\""));
    EXPECT_THAT(expect(2, "assay run u --exe ./u"), HasSubstr("not executable"));
    EXPECT_THAT(expect(2, "assay run u --root gone"), HasSubstr("root is not a folder"));
    write("u", "\n");
    expect(4, "assay run --format stimpl");
}

TEST_F(Suite, AChildLeftBehindNeitherHoldsUpTheRunNorSurvivesIt) {
    write_suite("-P['sleep 100 & echo $! >$ID; echo done']\n");
    expect(0, "ID=$PWD/id timeout 20 assay learn");
    EXPECT_EQ(learned().front(), "done\n");
    expect_gone("id");
}

TEST_F(Suite, ATestInTheBackgroundServesLaterOnes) {
    write_suite(
        "-P['echo $$ >$ID; echo ready >up; echo serving; exec sleep 100'] -B\n-P['sleep 0.1; echo late'] "
        "-B\n-P['until cat up 2>/dev/null; do sleep 0.01; done']\n");
    expect(0, "export ID=$PWD/id; assay learn --timeout 1 && timeout 20 assay run --timeout 60");
    EXPECT_EQ(learned(), (std::vector<std::string>{"serving\n", "late\n", "ready\n"}));
    expect_gone("id");
    replace("prog", "eval", "case $1 in *late) echo late; exec sleep 100;; esac; eval");
    EXPECT_THAT(expect(1, "ID=$PWD/id assay run --timeout 1"),
                HasSubstr("still running, expected exit status 0"));
}

TEST_F(Suite, AnInterruptedLearnLeavesTheOldExpectations) {
    write_suite(
        "-P['echo $A']\n-P['test $A = 1 || { echo $$ >$ID; kill -$SIGNAL $PPID; exec sleep 100; }']\n");
    expect(0, "A=1 assay learn");
    const std::string before = read("u.expected/expectations.jsonl");
    for (const auto& [signal, status] : {std::pair{"INT", 130}, {"KILL", 137}}) {
        expect(status,
               std::string("mkdir -p tmp; TMPDIR=$PWD/tmp A=2 ID=$PWD/id SIGNAL=") + signal + " assay learn");
        EXPECT_EQ(read("u.expected/expectations.jsonl"), before);
        expect_gone("id");
    }
}

TEST_F(Suite, RepeatsFindAFlakyTest) {
    write_suite("-P['cat $N; test -s $N.armed && echo x >>$N']\n-P[true]\n");
    expect(0, "touch n; N=$PWD/n assay learn; echo y >n.armed");
    EXPECT_THAT(expect(1, "N=$PWD/n assay run --repeat 3 --ignore status"), HasSubstr("passed 1 of 3 runs"));
}

TEST_F(Suite, SettingsMakeABareRunIncludeIt) {
    write_program("bin/prog", "#!/bin/sh\necho \"usage: $0\"; cat\n");
    write("data/inputs/i", "text");
    write("tests/cli.txt", "-I[i]\n");
    write("assay.toml",
          "[[suite]]\nuniverse = 'tests/cli.txt'\nexe = 'bin/prog'\nroot = 'data'\nexpected = 'gold'\n");
    expect(0,
           "assay learn && test -f gold/expectations.jsonl && cd bin && assay run && assay run ../tests && "
           "cp prog other && assay run --exe ./other");
    EXPECT_EQ(expect(0, "assay list"), "tests/cli.txt::t1\n");
    expect(0, "assay run tests/cli.txt::t1");
    EXPECT_FALSE(exists("data/scripts"));
    replace("assay.toml", "root", "rooot");
    EXPECT_THAT(expect(2, "assay run"),
                HasSubstr("assay.toml:4:1: error: unknown setting \"rooot\"; did you mean \"root\"?"));
}

TEST_F(Suite, ALearnedUniverseIsNotPassedOverForWantOfAProgram) {
    write("tests/a.universe", "-P[a]\n");
    expect(4, "assay run");
    expect(0, "assay learn tests --exe echo");
    EXPECT_THAT(expect(2, "assay run"), HasSubstr("name the program to test with --exe"));
}

TEST_F(Suite, ReviewAsksAboutEachChange) {
    write_suite("-P['echo a$A']\n-P['echo b$A']\n");
    expect(0, "assay learn");
    EXPECT_THAT(expect(1, "printf 'n\\ny\\n' | A=1 assay review"), HasSubstr("1 accepted, 1 still failing"));
    EXPECT_EQ(learned(), (std::vector<std::string>{"a\n", "b1\n"}));
}

TEST_F(Suite, DamagedExpectationsAreRefused) {
    write_suite("-P['echo a']\n");
    expect(0, "assay learn && sed -i 's/$/\\r/' u.expected/*.jsonl && assay run");
    replace("u.expected/expectations.jsonl", "\"stdout\"", "\"stdoot\"");
    EXPECT_THAT(expect(2, "assay run"),
                HasSubstr("expectations.jsonl:2: error: this expectation is damaged"));
    replace("u.expected/expectations.jsonl", "\"version\": 1", "\"version\": 2");
    EXPECT_THAT(expect(2, "assay learn"), HasSubstr("its version is 2"));
}

TEST_F(Suite, TheExamplesGiveTheVerdictsOfTheirScripts) {
    for (const auto& [tool, input, fault] : {std::tuple{"grep", "birds.txt", "s/garden/park/"},
                                             {"sed", "list.txt", "s/bread/cake/; s/3 onions/3 leeks/"}}) {
        expect(0, "rm -rf ./*");
        copy(std::string("examples/") + tool);
        const std::string script = std::string(
                                       "rm -rf copy; mkdir -p copy/scripts copy/outputs; cp -r inputs "
                                       "testplans.alt copy 2>/dev/null; cd copy/scripts; assay mts .. ") +
                                   tool + " ../../" + tool + ".universe ";
        expect(0, script + "R s.sh NULL NULL && dash s.sh; cp -r ../outputs ../../old");
        expect(0, "assay run --expected old && assay learn && assay run");
        expect(0, std::string("sed -i '") + fault + "' inputs/" + input);
        const std::string by_script =
            expect(0, script +
                          "D s.sh NULL ../../old && dash s.sh 2>/dev/null |"
                          "awk '/running test/ { v[++n] = \"passed\" } /^different/ { v[n] = \"failed\" } "
                          "END { for (i = 1; i <= n; i++) printf \"%s%s\", (i > 1 ? \" \" : \"\"), v[i] }'");
        EXPECT_THAT(by_script, HasSubstr("failed passed"));
        EXPECT_EQ(verdicts("--expected old"), by_script);
        EXPECT_EQ(verdicts(), by_script);
    }
}

}  // namespace
