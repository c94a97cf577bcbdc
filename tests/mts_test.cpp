#include <sstream>

#include "support/project.h"

namespace {

using Lines = std::vector<std::string>;

class Mts : public Project {
protected:
    /// Without the heading, and with one blank between words outside quotes.
    static Lines body_of(const std::string& script) {
        Lines lines;
        std::istringstream stream(script);
        for (std::string line; std::getline(stream, line);) {
            std::string tidy;
            char quote = 0;
            for (std::size_t at = 0; at < line.size(); ++at) {
                const bool is_blank = quote == 0 && std::isspace(static_cast<unsigned char>(line[at])) != 0;
                if (!is_blank || (!tidy.empty() && tidy.back() != ' ')) tidy += is_blank ? ' ' : line[at];
                if (line[at] == '\\' && quote != '\'') {
                    tidy += line[++at];
                } else if (quote == 0 ? line[at] == '\'' || line[at] == '"' : line[at] == quote) {
                    quote = quote == 0 ? line[at] : '\0';
                }
            }
            if (tidy.ends_with(' ')) tidy.pop_back();
            const bool is_heading =
                lines.empty() && (tidy.starts_with('#') || tidy.starts_with("echo script type"));
            if (!tidy.empty() && !is_heading) lines.push_back(tidy);
        }
        return lines;
    }

    /// The originals' faults are put right in `expected` first.
    void expect_script(const std::string& expected, const std::string& arguments) const {
        expect(0, "cd scripts && assay mts " + arguments);
        const std::string faults =
            arguments.contains("-tg bsh") || arguments.contains("D s.sh") ? "s/^set v=1/v=1/; " : "";
        const Lines wanted = body_of(expect(0, "sed '" + faults + "s|/newoutputs/|/outputs/|' " + expected));
        const Lines written = body_of(expect(0, "cat scripts/s.*sh; rm scripts/s.*sh"));
        ASSERT_EQ(written.size(), wanted.size()) << expected;
        for (std::size_t index = 0; index < wanted.size(); ++index)
            ASSERT_EQ(written[index], wanted[index]) << expected;
    }

    void link_corpus() const {
        expect(0, "mkdir scripts && ln -s '" + corpus() +
                      "/sir' scripts/sir && ln -s scripts/sir/probes/testplans.alt .");
    }

    std::string script_for(const std::string& universe, const std::string& options = "") const {
        write("u", universe);
        expect(0, "assay mts . prog u R s.sh NULL NULL " + options);
        return read("s.sh");
    }
};

TEST_F(Mts, WritesTheScriptsOfTheRealSubjects) {
    if (corpus().empty()) GTEST_SKIP() << "ASSAY_CORPUS is not set";
    link_corpus();
    const auto java = [](const std::string& subject, const std::string& universe,
                         const std::string& options) {
        return "-sf sir/" + subject + "/" + universe + " -sn s.sh -en ../source/" + subject + ".exe " +
               options;
    };
    const std::string cov = "v0.cov.universe";
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"tcas/runall.sh", ".. ../source/tcas.exe sir/tcas/universe R s.sh NULL NULL"},
        {"tcas/gettraces.sh", ".. ../source/tcas.c.inst.exe sir/tcas/universe T s.sh .c NULL"},
        {"totinfo/runall.sh", ".. ../source/tot_info.exe sir/totinfo/universe R s.sh null null"},
        {"replace/runall.sh", ".. ../source/replace.exe sir/replace/universe R s.sh NULL NULL"},
        {"flex/" + cov + ".oldstyle-D.csh", ".. ../source/flex.exe sir/flex/" + cov + " D s.csh NULL ../old"},
        {"flex/" + cov + ".D.sh", java("flex", cov, "-nesc -tg bsh -c ../old")},
        {"flex/" + cov + ".d.csh", java("flex", cov, "-nesc -tg csh -c ../old -ct d")},
        {"flex/v2.tsl.universe.R.sh", java("flex", "v2.tsl.universe", "-nesc -tg bsh")},
        {"sed/v0_2.universe.smoke.D.sh", java("sed", "v0_2.universe.smoke", "-nesc -tg bsh -c ../old")},
        {"grep/" + cov + ".R.sh", java("grep", cov, "-nesc -tg bsh")},
        {"grep/" + cov + ".R.csh", java("grep", cov, "--no-escapes --target csh")},
        {"grep/" + cov + ".T.sh",
         java("grep", cov, "-nesc -tg bsh -t -ts '${ARISTOTLE_DB_DIR}' -tn grep.c.tr")},
        {"grep/" + cov + ".esc.R.sh", java("grep", cov + ".esc", "-tg bsh")},
        {"grep/" + cov + ".esc.R.csh", java("grep", cov + ".esc", "")},
    };
    for (const auto& [expected, arguments] : cases)
        expect_script("scripts/sir/" + expected + ".expected", arguments);
    EXPECT_EQ(expect(0, "find scripts/sir/ -name '*.expected' | wc -l"), std::to_string(cases.size()) + "\n");
    for (const std::string universe :
         {"grep/tsl.universe", "sed/tsl.universe", "xml-security/v0.class.junit.universe"})
        expect(0, "assay mts . prog scripts/sir/" + universe + " R s.sh NULL NULL && dash -n s.sh");
}

TEST_F(Mts, WritesTheScriptsOfTheProbes) {
    if (corpus().empty()) GTEST_SKIP() << "ASSAY_CORPUS is not set";
    link_corpus();
    const std::map<std::string, std::string> options = {
        {"bsh-nesc", "-tg bsh -nesc"},
        {"bsh-esc", "-tg bsh"},
        {"csh-esc", ""},
        {"csh", ""},
        {"csh-R", ""},
        {"bsh-D", "-tg bsh -c OLD/"},
        {"csh-d", "-c OLD -ct d"},
        {"bsh-java-T", "-tg bsh -j -t"},
        {"bsh-T", "-tg bsh -t -ts '${ARISTOTLE_DB_DIR}' -tn foo.c.tr"},
        {"bsh-affix", "-tg bsh -ip '(' -is ')' -ep p_ -es _s"},
        {"exactc-bsh-D", "D s.sh NULL OLD"},
        {"exactc-csh-R", "R s.csh NULL NULL"}};
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(corpus() + "/sir/probes/cases")) {
        if (entry.path().extension() != ".out") continue;
        const std::string variant = entry.path().stem().extension().string().substr(1);
        const std::string universe = "sir/probes/cases/" + entry.path().stem().stem().string() + ".universe ";
        expect_script(
            "scripts/sir/probes/cases/" + entry.path().filename().string(),
            (variant.starts_with("exactc") ? ".. EXE " + universe : "-sn s.sh -en EXE -sf " + universe) +
                options.at(variant));
        ++count;
    }
    EXPECT_GT(count, 20);
}

TEST_F(Mts, AllSixTypesRunUnderEachShell) {
    write_program("source/prog.exe",
                  "#!/bin/sh\necho \"$WORD $*\"; cat; echo \"$1\" >made; echo trace "
                  ">\"$ARISTOTLE_DB_DIR/prog.c.tr\"\n");
    write("inputs/in put", "text\n");
    write("testplans.alt/testscripts/say", "# comment\necho $k >../outputs/said\n");
    write("u",
          "setenv WORD two words\n-P['a!b  c'] -I[in put] -F[made|m1] -x[say k=5]\n-P[d] -O[sub/o] "
          "-F[absent|m2]\n");
    for (const std::string shell : {"dash", "bash", "tcsh"}) {
        for (const std::string type : {"R", "T", "D", "d", "D_t", "d_t"}) {
            const std::string script = shell == "tcsh" ? "s.csh" : "s.sh";
            const std::string run = "cd scripts && ARISTOTLE_DB_DIR=. " + shell + " " + script;
            expect(0,
                   "rm -rf outputs traces; mkdir -p scripts outputs/sub traces && cd scripts && assay mts .. "
                   "../source/prog.exe ../u " +
                       type + " " + script + " .c ../old");
            const std::string said = Project::shell(run).output;
            EXPECT_EQ(read("outputs/t1") + read("outputs/sub/o") + read("outputs/m1") + read("outputs/said"),
                      "two words a!b  c\ntext\ntwo words d\na!b  c\n5\n")
                << shell << type << said;
            EXPECT_THAT(said, Not(HasSubstr("different results")));
            EXPECT_EQ(exists("traces/1.tr"), type == "T");
            EXPECT_EQ(said.contains("Finish time = 1"), type.ends_with("_t"));
            if (type == "R") expect(0, "rm -rf old; cp -r outputs old");
        }
        write("old/m1", "other\n");
        EXPECT_THAT(Project::shell("cd scripts && ARISTOTLE_DB_DIR=. ./" +
                                   std::string(shell == "tcsh" ? "s.csh" : "s.sh"))
                        .output,
                    HasSubstr("different results"));
    }
}

TEST_F(Mts, DoesNotRepeatTheFaultsOfTheOriginals) {
    const std::string script = script_for("-D[other] -P[\"a  b\"]\n\n-P[c]\n");
    EXPECT_THAT(script, HasSubstr("\nother \"a  b\"  > ./outputs/t1\n"));
    EXPECT_THAT(script, HasSubstr("\nprog c  > ./outputs/t2\n"));
}

TEST_F(Mts, AFileAsPeopleSaveItGivesTheSameScript) {
    const std::string clean = script_for("setenv A b\n-P[x] -C[caf\xe9]\n-P[\xff] -I[i]\n");
    EXPECT_EQ(script_for("\xEF\xBB\xBFsetenv A b\r\n\r\n  -P [x]\t-C [caf\xe9] \r\n \t\r\n-I[i]-P[\xff]"),
              clean);
}

TEST_F(Mts, EveryBareLineIsATest) {
    EXPECT_EQ(body_of(script_for("-n 'a<b' < dir/ in\r\n\n'<'\n")),
              (Lines{"echo \">>>>>>>>running test 1\"", "prog -n 'a<b' < ./inputs/dir/in > ./outputs/t1",
                     "echo \">>>>>>>>running test 2\"", "prog > ./outputs/t2",
                     "echo \">>>>>>>>running test 3\"", "prog '<' > ./outputs/t3"}));
    EXPECT_THAT(script_for("-P[0-9] x\n", "--format bare"), HasSubstr("prog -P[0-9] x  >"));
}

TEST_F(Mts, AMalformedLineIsAnErrorWithItsPlaceAndNoScript) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"-P[a", "u:2:1: error: the [ of -P is never closed"},
        {"-P[a] -Z[b]", "u:2:7: error: there is no such flag"},
        {"-p[a]", "u:2:1: error: there is no flag -p; did you mean -P?"},
        {"-P[[a-z]*]", "u:2:9: error: a flag such as -P[...] has to come here; inside [ ], write ] as \\]"},
        {"-P[x 'a]", "u:2:6: error: this quote is never closed"},
        {"-I[a] -I[b]", "u:2:7: error: -I is given twice"},
        {"-O[a] -O[b]", "-O is given twice"},
        {"-D[a] -D[b]", "-D is given twice"},
        {"-F[a]", "-F takes two names"},
        {"-I[]", "-I needs a name"},
        {"-P", "-P needs its text in [ ]"},
        {"7 1 9", "u:2:1: error: in a STImpL file each line is flags"},
        {"setenv", "u:2:1: error: setenv takes the name of a variable"},
        {"-s[gone]", "u:2: error: the script to paste"},
        {"-s[s oops]", "takes only NAME=VALUE"},
        {std::string("-P[\0]", 5), "u:2:4: error: a universe is plain text"}};
    write("s.sh", "old");
    for (const auto& [line, message] : cases) {
        write("u", "-P[fine]\n" + line + "\n");
        EXPECT_THAT(expect(2, "assay mts . prog u R s.sh NULL NULL"), HasSubstr(message));
        EXPECT_THAT(expect(2, "assay run u --exe true"), HasSubstr(message));
    }
    EXPECT_EQ(read("s.sh"), "old");
}

TEST_F(Mts, RefusesBadCommandLines) {
    write("u", "-P[a]\n");
    EXPECT_THAT(expect(2, "assay mts . prog u X s.sh NULL NULL"), HasSubstr("R, D, d, T, D_t or d_t"));
    EXPECT_THAT(expect(2, "assay mts . prog u D s.sh NULL NULL"),
                HasSubstr("needs the folder of old outputs"));
    EXPECT_THAT(expect(2, "assay mts -sf u -en prog"), HasSubstr("mts needs -sn"));
    EXPECT_THAT(expect(2, "assay mts -sf u -en prog -sn s.sh --targt bsh"),
                HasSubstr("did you mean \"--target\""));
    EXPECT_THAT(expect(2, "assay mts . prog u R u NULL NULL"), HasSubstr("would replace the universe"));
    EXPECT_FALSE(exists("s.sh"));
}

TEST_F(Mts, AnswersUnderItsOwnName) {
    write("u", "-P[a]\n");
    EXPECT_THAT(
        expect(0, "ln -s \"$(command -v assay)\" mts && ./mts -sf u -sn s -en p -pc -c old diff -b -tg bsh"),
        HasSubstr("exe-name: p"));
    EXPECT_THAT(read("s"), HasSubstr("diff -b ../outputs/t1 old/t1 || echo different results"));
}

}  // namespace
