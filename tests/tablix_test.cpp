#include <fstream>
#include <regex>

#include "support/project.h"

namespace {

constexpr const char* timetable = R"(<ttm version="0.2.0"><resources>
<constant><resourcetype type="Teacher"><resource name="ann"/><linear name="t#" from="3" to="4"/></resourcetype></constant>
<variable><resourcetype type="time"><matrix width="2" height="3"/></resourcetype></variable></resources>
<events><event name="maths" repeats="1"><resource type="Teacher" name="t4"/><resource type="time" name="1 0"/></event></events></ttm>
)";

class Tablix : public Project {
protected:
    /// The solver gives its input as each of its two results, after `$EDIT` has been at the second.
    void SetUp() override {
        Project::SetUp();
        write_program(
            "bin/tablix2",
            "#!/bin/sh\nprefix=$2; shift 2; echo \"$*\" >>calls; for file; do :; done; eval \"$BEFORE\"\n"
            "cp \"$file\" \"${prefix}result0.xml\"; sed \"$EDIT\" \"$file\" >\"${prefix}result1.xml\"\n");
    }

    void write_test(const std::string& file, const std::string& code,
                    const std::string& body = timetable) const {
        write(file, "<!-- not a <school>\nBEGIN TTF BLOCK\n" + code + "\nEND TTF BLOCK\n-->\n" + body);
    }

    std::string run(int status, const std::string& arguments, const std::string& settings = "") const {
        return expect(status, settings + " PATH=$PWD/bin:$PATH assay tablix2_test " + arguments);
    }

    struct Answer {
        std::string verdict;
        std::vector<int> failed_checks;
    };

    static std::vector<Answer> answers_in(const std::string& report) {
        std::vector<Answer> answers;
        std::istringstream lines(report);
        for (std::string line; std::getline(lines, line);) {
            if (line.ends_with(" : passed")) answers.push_back({"passed"});
            if (line.ends_with(" : FAILED (ttf test failed)")) answers.push_back({"failed"});
            if (line.ends_with(" : FAILED (most likely scheme syntax error)"))
                answers.push_back({"scheme-error"});
            if (line.starts_with("test-ttf: test number "))
                answers.back().failed_checks.push_back(std::stoi(line.substr(22)));
        }
        return answers;
    }

    /// The names of a type's resources in a real result, by id.
    static std::vector<std::string> names_of(const std::string& xml, const std::string& type) {
        const std::size_t start = xml.find("<resourcetype type=\"" + type + "\"");
        const std::string part = xml.substr(start, xml.find("</resourcetype>", start) - start);
        static const std::regex item(
            R"x(<resource name="([^"]*)"|<linear name="#" from="(\d+)" to="(\d+)"|<matrix width="(\d+)" height="(\d+)")x");
        std::vector<std::string> names;
        for (std::sregex_iterator match(part.begin(), part.end(), item); match != std::sregex_iterator();
             ++match) {
            const auto number = [&](std::size_t group) {
                return (*match)[group].matched ? std::stoi((*match)[group]) : 0;
            };
            if ((*match)[1].matched) names.push_back((*match)[1]);
            for (int at = number(2); (*match)[2].matched && at <= number(3); ++at)
                names.push_back(std::to_string(at));
            for (int at = 0; at < number(4) * number(5); ++at)
                names.push_back(std::to_string(at / number(5)) + " " + std::to_string(at % number(5)));
        }
        return names;
    }

    static std::string reassigned(std::string xml, const json& assignment) {
        for (const auto& [type, ids] : assignment.items()) {
            const std::vector<std::string> names = names_of(xml, type);
            const std::string lead = "<resource type=\"" + type + "\" name=\"";
            std::size_t at = xml.find("<events>");
            for (const json& id : ids) {
                at = xml.find(lead, xml.find("<event ", at)) + lead.size();
                xml.replace(at, xml.find('"', at) - at, names.at(id.get<std::size_t>()));
            }
        }
        return xml;
    }
};

TEST_F(Tablix, AgreesWithTheOriginalOnRandomTimetables) {
    if (corpus().empty()) GTEST_SKIP() << "ASSAY_CORPUS is not set";
    expect(0, "ln -s '" + corpus() + "/ttf' ttf");
    std::map<std::string, std::vector<json>> by_test;
    std::ifstream lines(corpus() + "/ttf/random-timetable-verdicts.jsonl");
    for (std::string line; std::getline(lines, line);)
        by_test[json::parse(line).at("test")].push_back(json::parse(line));
    std::size_t total = 0;
    for (const auto& [test, cases] : by_test) {
        const std::string original = read("ttf/results/" + test + ".result0.xml");
        std::string command = "assay tablix2_test --judge ttf/tests/" + test + ".xml";
        for (std::size_t index = 0; index < cases.size(); ++index) {
            write(std::to_string(index), reassigned(original, cases[index].at("assignment")));
            command += " " + std::to_string(index);
        }
        const std::vector<Answer> answers = answers_in(shell(command).output);
        ASSERT_EQ(answers.size(), cases.size()) << test;
        for (std::size_t index = 0; index < cases.size(); ++index, ++total) {
            EXPECT_EQ(answers[index].verdict, cases[index].at("verdict").get<std::string>())
                << test << " " << index;
            EXPECT_EQ(json(answers[index].failed_checks), cases[index].value("failed_checks", json::array()))
                << test << " " << index;
        }
    }
    EXPECT_EQ(total, 1620);
}

TEST_F(Tablix, AgreesWithTheOriginalOnTheProbes) {
    if (corpus().empty()) GTEST_SKIP() << "ASSAY_CORPUS is not set";
    expect(0, "ln -s '" + corpus() + "/ttf' ttf");
    // The original greps its verdict from text, can loop for ever, and reads only 255 bytes of a line.
    const std::map<std::string, std::string> put_right = {{"(display \"test number 9", "passed"},
                                                          {"(quit 1)", "failed"},
                                                          {"(define (f) (f))", "scheme-error"},
                                                          {std::string(200, ' '), "passed"}};
    const json probes = json::parse(read("ttf/api-probes.json"));
    for (const json& probe : probes.at("cases")) {
        const std::string script = probe.at("script_file");
        std::string verdict = probe.at("tablix2_test_verdict");
        for (const auto& [part, right] : put_right) verdict = script.contains(part) ? right : verdict;
        write("probe", script);
        const std::string judge =
            "assay tablix2_test --timeout 1 --judge probe ttf/" + probes.at("result_file").get<std::string>();
        EXPECT_EQ(answers_in(shell(judge).output).at(0).verdict, verdict) << script;
        // What a block displays is shown only if it fails.
        if (verdict != "passed" || !script.contains("(display") || script.contains("defined?") ||
            script.contains("debug") || !script.contains("(test-ttf)"))
            continue;
        replace("probe", "(test-ttf)", "(test-ttf #f)");
        EXPECT_THAT(shell(judge).output, HasSubstr("printed: " + probe.at("stdout").dump() + "\n")) << script;
    }
}

TEST_F(Tablix, GivesEachOfTheSevenVerdicts) {
    write_test(
        "d/a b,c.xml",
        "(test-ttf (TEACHER \"maths\" \"t4\") (= (get-teacher 0) 2) (time 0 3) (time 0 \"0 1\" \"1 1\"))");
    write_test("d/bad-scheme.xml", "(test-ttf (time 0 6))");
    write_test("d/bad-xml.xml", "(test-ttf)", "<ttm>\n</tm>");
    write_test("d/no-result.xml", "(test-ttf)", "<ttm/>");
    write_test("d/old.xml", "(test-ttf)", "<school/>");
    write_test("d/wrong.xml", "(define n 4)\n(test-ttf #t (time 0 n))");
    write("_ttf__result9.xml", "stale");
    const std::string report = run(1, "--dir '-n 2' d");
    EXPECT_EQ(expect(0, "cat <<'E' | grep -E '^$| : '\n" + report + "E"), R"(
                   a b,c : passed
              bad-scheme : FAILED (most likely scheme syntax error)
                 bad-xml : FAILED (tablix crashed)
               no-result : FAILED (unknown error)
                     old : skipped
                   wrong : FAILED (ttf test failed)

passed  : 1
skipped : 1
failed  : 4
)");
    for (const char* part :
         {"d/bad-scheme.xml:3:11: there is no time 6", "d/bad-xml.xml:7:3: malformed XML",
          "tablix is not on the PATH",
          "test-ttf: test number 2 failed\n  d/wrong.xml:4: (time 0 n) is false\n    n is 4"})
        EXPECT_THAT(report, HasSubstr(part));
    EXPECT_THAT(read("calls"), HasSubstr("-n 2 " + folder().string() + "/d/a b,c.xml\n"));
    EXPECT_THAT(run(1, "--file '' 'd/a b,c.xml'", "BEFORE='echo oops; exit 3'"),
                HasSubstr("FAILED (tablix crashed)\nthe solver ended with status 3\noops"));
    EXPECT_THAT(run(1, "--file '' 'd/a b,c.xml'", "BEFORE='exit 0'"), HasSubstr("wrote no result"));
    run(4, "--file '' d/old.xml");

    expect(0, "cp bin/tablix2 bin/tablix");
    write_program("bin/tablix_output",
                  "#!/bin/sh\ntest \"$1 $3\" = '-s ttf' && cmp -s \"$2\" \"$4\" || echo 'test-ttf: test "
                  "number 1 failed'\n");
    EXPECT_THAT(run(0, "--file '' d/old.xml"), HasSubstr("old : passed (old syntax)"));
    EXPECT_THAT(run(1, "--file '' d/old.xml", "EDIT=1d"), HasSubstr("old : FAILED (ttf test failed)"));
}

TEST_F(Tablix, JudgesEveryResultOfEveryRepeatAndKeepsAFailure) {
    write_test("d/t.xml", "(test-ttf (time 0 3))");
    run(0, "--multi-dir 3 d");
    EXPECT_EQ(expect(0, "wc -l <calls; rm calls"), "3\n");
    const std::string report =
        run(1, "-j 1 --multi-file 5 '' d/t.xml", "BEFORE='test $(wc -l <calls) = 2 && EDIT=\"s/1 0/1 1/\"'");
    EXPECT_THAT(report, HasSubstr("t : FAILED (ttf test failed)"));
    EXPECT_THAT(report, HasSubstr("in _ttf__result1.xml\nin repeat 2 of 5\n"));
    const std::size_t advice = report.find("assay tablix2_test --judge");
    EXPECT_THAT(expect(1, report.substr(advice, report.find('\n', advice) - advice)),
                HasSubstr("_ttf__result0 : passed\n"));
}

TEST_F(Tablix, RefusesBadCommandLinesAndAnswersUnderItsOwnName) {
    write_test("t.xml", "(test-ttf)");
    for (const std::string arguments :
         {"--multi-file 0 '' t.xml", "--multi-file abc '' t.xml", "--file '-o x' t.xml", "--file '' gone.xml",
          "--dir '' t.xml", "--fiel t.xml", ""})
        run(2, arguments);
    EXPECT_FALSE(exists("calls"));
    expect(0,
           "ln -s \"$(command -v assay)\" tablix2_test && PATH=$PWD/bin:$PATH ./tablix2_test --file t.xml");
    EXPECT_THAT(expect(4, "PATH=/none ./tablix2_test --file t.xml"),
                HasSubstr("t : skipped\ntablix2 is not on the PATH"));
}

}  // namespace
