#include "support/blocks.h"
#include "support/project.h"

namespace {

class Checked : public Project {
protected:
    /// The verdict of a file with this block.
    std::string verdict_of(const std::string& code, const std::string& options = "") const {
        write("tests/in.txt", block(code));
        return verdicts(options);
    }

    std::string message() const {
        return json::parse(read("report.json")).at("tests").at(0).value("message", "");
    }

    static constexpr const char* passing = "(run \"true\")\n(test #t)";
};

TEST_F(Checked, TheExamplesPassAndCatchAWrongProgram) {
    copy("examples/checked");
    EXPECT_EQ(verdicts("."), "passed passed");
    write_program("bin/shuf", "#!/bin/sh\nsed s/ten/ace/\n");
    write_program("bin/minisat", "#!/bin/sh\nprintf 'SAT\\n%s 0\\n' \"$(seq -s ' ' 15)\" >model; exit 10\n");
    EXPECT_THAT(expect(1, "PATH=$PWD/bin:$PATH assay run ."), HasSubstr("0 passed, 2 failed"));
}

TEST_F(Checked, AnyCommentStyleAndAnyWayOfSaving) {
    const std::string code =
        "(run \"echo a\\x2d;\\x2d;b\")\n\n; a comment\n(test (equal? (stdout)\n  \"a-\\x2d;b\\n\"))";
    write("tests/1.c", "/*\n" + block(code, " * ") + " */\nint x;\n");
    write("tests/2.xml", "<!--\n" + block(code, "") + "-->\n<a/>");
    write("tests/3.sql", "caf\xe9\n" + block(code, "\t-- "));
    write("tests/4 {seed}'s.cnf", block(code, "c "));
    write("tests/5.lisp", "\xEF\xBB\xBF" + block(code, ";;"));
    write("tests/6.tst", block(code, "// ") + block("(run \"true\")(test #f)", "// "));
    expect(0,
           "sed -i 's/ *$/\\r/; s/BEGIN ASSAY BLOCK/Begin Assay Block/' tests/3.sql && truncate -s -1 "
           "tests/5.lisp");
    write("tests/7.pdb", block(code, "REMARK 999 ") + block(code, ".\\\" ") + block(code, "\" "));
    write("tests/universe", block(code));
    EXPECT_EQ(verdicts(), "passed passed passed passed passed passed failed passed passed passed passed");
    EXPECT_THAT(expect(0,
                       "assay list | head -n 6 | while read -r id; do assay run \"$id\" || exit 1; done; "
                       "assay run tests/1.c"),
                Not(HasSubstr("0 passed")));
}

TEST_F(Checked, AFileThatOnlyMentionsTheMarkerIsNoTest) {
    write("tests/real", block(passing));
    write("tests/notes.txt",
          "Start with BEGIN ASSAY BLOCK\n(on a line of its own)\nand end with END ASSAY BLOCK.\n    BEGIN "
          "ASSAY BLOCK\nis the marker.\n");
    write("tests/code.c", "const char *marker = \"BEGIN ASSAY BLOCK\";\n// BEGIN ASSAY BLOCK starts it\n");
    write("tests/README.md", block("(broken"));
    write("tests/build/copy", block("(broken"));
    write(".gitignore", "build/\n");
    expect(0, "git init -q . && mkfifo tests/pipe && truncate -s 20G tests/sparse");
    EXPECT_EQ(expect(0, "timeout 20 assay list"), "tests/real::block1\n");
    EXPECT_THAT(expect(2, "assay run tests/notes.txt"), HasSubstr("no kind of test"));
    write("tests/long", std::string(65530, 'x') + "\n" + block(passing));
    EXPECT_EQ(verdicts(), "passed passed");
}

TEST_F(Checked, AMalformedBlockIsAnErrorWithItsPlace) {
    const std::string begin = "BEGIN ASSAY BLOCK";
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"# " + begin + "\n# (run \"true\")\n", "in.txt:1:3: this block has no END"},
        {"# " + begin + "\n# (run \"true\")\n(test #t)\n# END ASSAY BLOCK\n",
         "in.txt:3:1: each line of this block has to start with \"#\""},
        {"/* " + begin + "\n * (run \"true\")\n * END ASSAY BLOCK */\n",
         "open the comment on an earlier line"},
        {"<!-- " + begin + " -->\n<!-- (run \"true\") -->\n", "has to stand alone on its line"},
        {block("(run \"true\")\n(test (= 1 1)"), "in.txt:3:3: this ( is never closed"},
        {block("(run \"true\"))"), "in.txt:2:15: this ) closes nothing"},
        {block("(run \"true)"), "in.txt:2:8: this string is never closed"},
        {block("Checks the sort.\n(run \"true\")"), "in.txt:2:3: each thing in a block is a form"},
        {"# --- " + begin + " ---\n# (run \"true\")\n# --- END ASSAY BLOCK ---\n",
         "has to stand alone on its line"},
        {"# " + begin + "\r# (run \"true\")\r# END ASSAY BLOCK\r", "bare CR"},
        {block("(test #t)"), "has no (run"},
        {block("(run \"a < b\")"), "no shell runs this command"},
        {block("(run \"true\")\n(repeat 0)"), "in.txt:3:3: repeat takes a whole number"},
        {block("(run \"true\")(run \"true\")"), "only one (run"},
        {block("(run \"true\")\n(repaet 2)(test #t)"),
         "in.txt:3:4: unbound variable repaet; did you mean \"repeat\"?"},
        {block("(run \"true\")(if #t (repeat 2))(test #t)"), "has to stand at the top"},
        {block("(run \"true\")(test " + std::string(2000, '(')), "limit of 1000"}};
    for (const auto& [text, part] : cases) {
        write("tests/in.txt", text);
        EXPECT_EQ(verdicts(), "error") << text;
        EXPECT_THAT(message(), HasSubstr(part));
    }
    write("plain", block(passing));
    EXPECT_THAT(expect(1, "iconv -t UTF-16 plain >tests/in.txt; assay run"), HasSubstr("it is UTF-16"));
}

TEST_F(Checked, EachWayOfGoingWrongHasItsVerdict) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"(run \"true\")(test #t #f)", "failed"},
        {"(run \"false\")(test #t)", "failed"},
        {"(run \"false\")(test (= (exit-code) 1))", "passed"},
        {"(run \"false\")(test (or #t (exit-code)))", "failed"},
        {"(run \"sh -c 'kill -SEGV $$'\")(test (number? (exit-code)))", "crashed"},
        {"(run \"sleep 100\")(timeout 0.2)(test #t)", "timeout"},
        {"(run \"yes\")(test #t)", "failed"},
        {"(run \"true\")", "error"},
        {"(run \"true\")(test)(when #f (test #t))", "error"},
        {"(run \"true\")(test 1)", "error"},
        {"(run \"true\")(test (if #f #t))", "error"},
        {"(run \"true\")(test (car '()))", "error"},
        {"(run \"true\")(test (pair? (lines (stdout))) (car (lines (stdout))))", "failed"},
        {"(run \"true\")(test (string? (output \"gone\")))", "failed"},
        {"(run \"gone\")(test #t)", "error"},
        {"(run \"true\")(test (every (lambda (x) (when (> x 5) #t)) '(1)))", "error"},
        {"(run \"true\")(test (not (not (cond (#f #t)))))", "error"},
        {"(run \"sh -c 'echo a >/dev/stderr; echo b >/dev/stderr'\")(test (equal? (stderr) \"b\\n\"))",
         "failed"},
        {"(expect-failure)(run \"sh -c gone\")(test #f)", "failed"},
        {"(requires \"sh\" \"gone\")(run \"gone\")(repeat 3)(test #t)", "skipped"},
        {"(expect-failure \"a known fault\")(run \"true\")(test #f)", "passed"},
        {"(expect-failure)(run \"true\")(test #t)", "failed"},
        {"(expect-failure)(run \"true\")(test #f (car 1))", "error"},
        {"(expect-failure)(run \"sh -c 'kill -ABRT $$'\")(test #f)", "crashed"}};
    for (const auto& [code, verdict] : cases)
        EXPECT_EQ(verdict_of(code), verdict) << code << "\n" << message();
    verdict_of("(requires \"gone\")(run \"true\")(test #t)");
    expect(4, "assay run");
}

TEST_F(Checked, AFailureShowsItsCheckAndCanBeJudgedOrRunAgain) {
    write_program("tests/prog",
                  "#!/bin/sh\necho \"$1 $ASSAY_SEED\" >made; echo $(($1 % 4)); echo ran >>\"$2/log\"\n");
    write("tests/in.txt",
          "first\n" + block("(run \"./prog {seed} {dir}\")\n(repeat 8)\n(define n (car (numbers "
                            "(stdout))))\n(test (equal? (numbers (output \"made\")) (list (seed) (seed)))\n  "
                            "    (and (>= n 0)\n           (< (+ n 1) 4)))"));
    EXPECT_EQ(expect(0, "assay run --seed 100 -j 3 --json report.json | sed 's/txt-......-/txt-/'"),
              R"(FLAKY in.txt                                            tests/in.txt:2
      ./prog {seed} {dir}
      tests/in.txt:7: (and (>= n 0) (< (+ n 1) 4)) is false
        (+ n 1) is 4
      in repeat 4 of 8, with seed 103
      passed 6 of 8 runs (75%); with 95% confidence its pass rate is between 34.91% and 96.81%
      judge again: assay run tests/in.txt --judge .assay/kept/in.txt-103
      run again: assay run tests/in.txt --seed 103 --repeat 1

0 passed, 1 failed, 0 skipped
)");
    EXPECT_EQ(json::parse(read("report.json")).at("tests").at(0).at("passes"), 6);
    EXPECT_EQ(expect(0, "cat .assay/kept/in.txt-*-103/files/made"), "103 103\n");
    EXPECT_THAT(expect(1, "rm tests/log; assay run tests/in.txt --judge .assay/kept/*-103"),
                HasSubstr("(+ n 1) is 4"));
    EXPECT_FALSE(exists("tests/log"));
    EXPECT_THAT(expect(1, "assay run tests/in.txt --seed 103 --repeat 1"), HasSubstr("FAIL  in.txt"));
    EXPECT_EQ(read("tests/log"), "ran\n");
    replace("tests/in.txt", "4)))", "5)))");
    expect(0, "assay run tests/in.txt --judge .assay/kept/*-103");
}

TEST_F(Checked, EachTestKeepsItsOwnRunAsTheProgramLeftIt) {
    for (const std::string name : {"a", "b"})
        write("tests/" + name + "/in.txt",
              block("(run \"sh -c 'echo " + name + " >o'\")(checker \"sh -c 'rm o; exit 1'\")"));
    EXPECT_EQ(expect(0, "assay run --seed 7 >/dev/null; sort .assay/kept/*/files/o"), "a\nb\n");
    verdict_of("(run \"sh -c 'test {seed} = 1 || kill -SEGV $$'\")(repeat 3)(test #f)",
               "tests/in.txt --seed 1");
    EXPECT_THAT(message(), HasSubstr("2 later repeats had another verdict: crashed"));
}

TEST_F(Checked, OperandsAreThoseOfTheCallThatDecided) {
    verdict_of(
        "(run \"true\")(define xs '(1 7 2))\n(test (every (lambda (x) (< x 5)) xs) (not (member? 7 xs)) "
        "(sorted? xs <))");
    EXPECT_THAT(message(),
                HasSubstr("xs) is false\n  x is 7\ntests/in.txt:3: (not (member? 7 xs)) is false\n  xs is (1 "
                          "7 2)\ntests/in.txt:3: (sorted? xs <) is false\n  xs is (1 7 2)"));
}

TEST_F(Checked, RepeatsRunSideBySideEachInAFreshFolderWithItsOwnSeed) {
    write_program("tests/prog",
                  "#!/bin/sh\nls; touch here \"$2/seed.$1\"; until [ $(ls \"$2\" | grep -c seed) -ge 3 ]; do "
                  "sleep 0.05; done\n");
    EXPECT_EQ(verdict_of("(run \"prog {seed} {dir}\")(repeat 5)(test (equal? (stdout) \"\"))", "-j 3"),
              "passed");
    EXPECT_EQ(expect(0, "assay run --repeat 2 >/dev/null; ls tests | grep -c seed"), "7\n");
}

TEST_F(Checked, TheProgramGetsItsInputAndTheOracleItsFiles) {
    write(
        "tests/a b {seed}.txt",
        "3 1\n" +
            block(
                R"((run "sh -c 'cat >copy; mkdir d; echo $K >d/k; echo \"$0\" >&2; ln -s \"$0\" out' {file}")
(stdin-file "{file}")
(env "K" "v{seed}")
(test (equal? (input) "3 1\n2\n") (string-prefix? "3 1\n# BEGIN" (output "copy")) (string-suffix? "a b {seed}.txt\n" (stderr))
      (equal? (outputs) '("copy" "d/k" "out")) (output? "d/k") (not (output? "none"))
      (equal? (output "d/k") (string-append "v" (number->string (seed)) "\n"))))") +
            "2\n");
    EXPECT_EQ(verdicts(), "passed") << message();
    replace("tests/a b {seed}.txt", "(output? \"d/k\")", "(string? (output \"out\"))");
    EXPECT_EQ(verdicts(), "failed");
    EXPECT_THAT(message(), HasSubstr("leads out of the run's folder"));
    replace("tests/a b {seed}.txt", "(output \"out\")", "(output \"../stdout\")");
    EXPECT_EQ(verdicts(), "error");
}

TEST_F(Checked, ACheckerGivesTheVerdict) {
    write_program("tests/judge",
                  "#!/bin/sh\nread word; echo \"saw $word\"; test -f made && cmp -s \"$1\" made && exit "
                  "$word\nexit 9\n");
    const auto with = [&](const std::string& word, const std::string& more = "") {
        return verdict_of("(run \"sh -c 'echo " + word + " | tee made" + more +
                          "'\")(checker \"./judge {stdout}\")");
    };
    EXPECT_EQ(with("0"), "passed");
    EXPECT_EQ(with("1"), "failed");
    EXPECT_THAT(message(), HasSubstr("checker: \"saw 1\""));
    EXPECT_EQ(with("2"), "error");
    EXPECT_EQ(with("0", "; exit 3"), "failed");
    EXPECT_EQ(verdict_of("(run \"false\")(checker \"test {exit-code} = 1\")"), "passed");
    EXPECT_EQ(verdict_of("(run \"true\")(checker \"true\")(test #f)"), "failed");
    EXPECT_EQ(verdict_of("(run \"true\")(checker \"gone\")"), "error");
    EXPECT_EQ(verdict_of("(run \"true\")(checker \"sleep 100\")(timeout 0.2)"), "error");
}

TEST_F(Checked, AnOracleWithoutEndIsStopped) {
    for (const auto& [code, part] : std::vector<std::pair<std::string, std::string>>{
             {"(define (f) (f)) (f)", "limit of steps"},
             {"(define l (list 1)) (set-cdr! l l) (display l) (equal? l l)", "limit of steps"},
             {"(define l (list 1)) (set-car! l l) (display l) (equal? l l)", "nest deeper"},
             {"(define l (list apply 0)) (set-car! (cdr l) l) (apply apply l)", "limit of steps"},
             {"(define (f n) (+ 1 (f n))) (f 0)", "recurses deeper"},
             {"(define (f l) (f (cons (make-vector 100) l))) (f 0)", "256 MiB"},
             {"(define (f s) (f (string-append s s))) (f \"x\")", "256 MiB"},
             {"(make-vector 4611686018427387904)", "256 MiB"},
             {"(open-output-file \"x\")", "unbound variable"},
             {"(system \"true\")", "unbound variable"}}) {
        write("tests/in.txt", block("(run \"true\")(repeat 50)(timeout 1)\n" + code + "(test #t)"));
        EXPECT_THAT(expect(1, "ulimit -v 2000000; timeout 60 assay run -j 2"),
                    testing::AllOf(HasSubstr("broken oracle: tests/in.txt:3:"), HasSubstr(part)))
            << code;
    }
}

TEST_F(Checked, AMalformedAnswerIsTheProgramsFaultAndHasItsPlace) {
    EXPECT_EQ(verdict_of(R"((run "printf '<a>\n<b></a>'")(test (string? (xml-name (xml (stdout))))))"),
              "failed");
    EXPECT_THAT(message(), HasSubstr("stdout:2:6: malformed XML: start-end tags mismatch"));
    EXPECT_EQ(verdict_of(R"((run "printf '<a/>junk'")(test (string? (xml-name (xml (stdout))))))"), "failed");
    for (const std::string xml :
         {"<a>R & D</a>", "<a>&nope;</a>", "<a b=\\\"<\\\"/>", "<a b=\\\"1\\\" b=\\\"2\\\"/>"})
        EXPECT_EQ(verdict_of("(run \"echo '" + xml + "'\")(test (string? (xml-name (xml (stdout)))))"),
                  "failed")
            << xml;
    EXPECT_EQ(verdict_of(R"((run "printf '[1,\n2,]'")(test (list? (json (stdout)))))"), "failed");
    EXPECT_THAT(message(), HasSubstr("stdout:2:3: "));
    EXPECT_EQ(verdict_of(R"((run "echo {}")(test (number? (json-ref (json (stdout)) "cost"))))"), "failed");
    EXPECT_EQ(verdict_of(R"((run "true")(test (list? (json (input)))))"), "error");
}

TEST_F(Checked, WithoutATemporaryFolderNothingRunsInTheUsersOwn) {
    write("work/answer", "mine");
    write("tests/in.txt", block(R"((run "rm answer")(test #t))"));
    EXPECT_THAT(expect(1, "TMPDIR=/proc assay run"), HasSubstr("cannot make a temporary folder"));
    EXPECT_TRUE(exists("work/answer"));
    write("input", "mine");
    EXPECT_THAT(expect(2, "TMPDIR=/proc assay run --debug tests/in.txt"), HasSubstr("check TMPDIR"));
    EXPECT_EQ(read("input"), "mine");
}

}  // namespace
