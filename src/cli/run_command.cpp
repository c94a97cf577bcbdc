#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/selection.h"
#include "coverage/coverage_file.h"
#include "report/console.h"
#include "report/json_report.h"
#include "report/terminal.h"
#include "support/interrupt.h"

namespace assay {
namespace {

/// A slip of the hand such as `--log x.tst` must not cost the user that file.
Result<> check_outputs(const Arguments& arguments) {
    for (const std::string& path : {arguments.json_file, arguments.log_file}) {
        const std::string name = lower_case(path);
        const bool is_input =
            name.ends_with(".rows.json") || name.ends_with("universe") ||
            name.ends_with("expectations.jsonl") || contains(arguments.selection.paths, path) ||
            is_among(fs::path(name).extension().native(), ".tst .w .ch .c .h .cpp .cc .cxx .hpp .toml");
        if (is_input && path_exists(path))
            return fail("this is a test or a source, and a report will not replace it", {path});
    }
    return arguments.coverage_file.empty() ? Result<>{} : check_coverage_file(arguments.coverage_file);
}

ExitStatus debug(const SelectedTests& tests) {
    if (tests.size() != 1)
        return give_up(
            {fmt::format("--debug takes one test, and {} are selected; give its id, or a file and --row N",
                         tests.size())});
    const Result<Status> status = tests.groups().front()->debug(0);
    if (!status) return give_up(status.error());
    return status->is_clean() ? ExitStatus::Success : ExitStatus::TestFailed;
}

}  // namespace

ExitStatus run_command(const Arguments& arguments) {
    const bool wants_coverage = !arguments.coverage_file.empty();
    if (const Result<> usable = check_outputs(arguments); !usable) return give_up(usable.error());
    Conclusion conclusion;
    const SelectedTests tests(arguments, conclusion);
    if (!arguments.oracles.kept_run.empty() &&
        (tests.size() > 1 || tests.groups<OracleGroup>().size() < tests.size()))
        return give_up({"--judge takes one block of a checked file; `assay list` names them"});
    if (!arguments.oracles.kept_run.empty()) {
        if (const Result<Evidence> kept = Evidence::load(arguments.oracles.kept_run); !kept)
            return give_up(kept.error());
    }
    if (arguments.debugs)
        return conclusion.has_errors() || tests.size() == 0 ? conclusion.status(false, false) : debug(tests);

    const std::size_t count = tests.size();
    Tally tally;
    Progress progress(Progress::Where::Terminal);
    TerminalReporter terminal;
    JsonReporter json;
    std::string log;
    const bool wants_json = !arguments.json_file.empty();
    const auto judged = [&](const Group& group, std::size_t test, Judgement judgement) {
        tally.count(judgement.verdict);
        if (progress.is_due())
            progress.show(
                fmt::format("{} of {}, {} failed", tally.total(), counted(count, "test"), tally.failed));
        const bool has_passed = judgement.verdict == Verdict::Passed;
        if (!arguments.log_file.empty()) log += log_entry(group.id(test), judgement);
        if (has_passed && !wants_json && judgement.reasons.empty()) return;
        const bool is_silent = judgement.reasons.empty();
        const Outcome outcome{group.id(test), std::move(judgement),
                              has_passed && is_silent ? Description{} : group.describe(test)};
        terminal.report(outcome);
        if (wants_json) json.report(outcome);
    };
    show_status("running " + counted(tests.size(), "test"));
    run_groups(tests.groups(), arguments.running,
               {[&](const Diagnostic& error) { conclusion.add(error); }, judged});
    terminal.finish();

    const bool is_complete = !conclusion.has_errors() && !interrupted();
    if (wants_coverage && is_complete) {
        if (const Result<> added =
                append_coverage(arguments.coverage_file, tests.groups(), arguments.running);
            !added)
            conclusion.add(added.error());
    }
    if (!arguments.log_file.empty()) {
        if (const Result<> written = write_output(arguments.log_file, log); !written)
            conclusion.add(written.error());
    }
    if (wants_json) {
        if (const Result<> written = write_output(arguments.json_file, json.text(tally, is_complete));
            !written)
            conclusion.add(written.error());
    }
    if (interrupted())
        print_line(fmt::format("interrupted; {} not run", counted(count - tally.total(), "test")));
    print_line(summary_line(tally));
    return conclusion.status(tally.failed != 0, tally.passed != 0);
}

}  // namespace assay
