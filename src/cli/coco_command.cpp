#include <fmt/core.h>

#include "build/cache.h"
#include "build/undo.h"
#include "cli/adapters.h"
#include "cli/coco_driver.h"
#include "coverage/coverage_file.h"
#include "model/json.h"
#include "report/console.h"
#include "support/interrupt.h"
#include "support/parallel.h"
#include "table/revision.h"

namespace assay {
namespace {

template <class Kind>
std::vector<Kind*> pointers_to(const std::vector<std::unique_ptr<TargetGroup>>& groups) {
    std::vector<Kind*> pointers;
    for (const auto& group : groups) pointers.push_back(group.get());
    return pointers;
}

std::string rows_run_line(const Tally& tally) {
    return fmt::format("Rows run: {}. Passed: {}, Failed: {}.", tally.total(), tally.passed, tally.failed);
}

}  // namespace

CocoDriver::CocoDriver(const CocoArguments& arguments, const Target& target)
    : arguments_(arguments),
      target_(target),
      running_{.jobs = available_cores(),
               .timeout = std::chrono::milliseconds(arguments.timeout_milliseconds)},
      coverage_file_(fs::path(arguments.target).filename().concat(".coverage.jsonl")) {}

ExitStatus CocoDriver::run() {
    if (!arguments_.test.empty() && !holds(target_.check_name(arguments_.test), assay_bad_command_line))
        return status();
    if (!holds(check_coverage_file(coverage_file_), assay_bad_data_file)) return status();
    if (arguments_.discovers) {
        discover_rows();
    } else {
        arguments_.learns ? learn_rows() : test_rows();
    }
    return status();
}

void CocoDriver::complain(const Diagnostic& error, int status) {
    // Ctrl-C also ends the compiler, which is no fault of the target's.
    if (interrupted() && error.cause == Cause::Build) {
        statuses_.insert(static_cast<int>(ExitStatus::Interrupted));
        return;
    }
    print_error(error);
    statuses_.insert(status);
}

ExitStatus CocoDriver::status() const {
    for (const int status : {assay_bad_command_line, assay_target_error, assay_test_crashed,
                             assay_test_failed, assay_bad_data_file, assay_not_implemented}) {
        if (statuses_.contains(status)) return static_cast<ExitStatus>(status);
    }
    // Ctrl-C is one of the ways in which discovery ends.
    const bool is_cut_short = statuses_.contains(static_cast<int>(ExitStatus::Interrupted)) ||
                              (interrupted() && !arguments_.discovers);
    return is_cut_short ? ExitStatus::Interrupted : ExitStatus::Success;
}

void CocoDriver::open_groups() {
    for (const std::string& test : arguments_.test.empty() ? target_.tests() : Strings{arguments_.test}) {
        Result<Table> table = target_.rows_of(test, arguments_.folder);
        if (!holds(table, assay_bad_data_file)) continue;
        const Result<Workshop*> workshop = target_.workshop_of(test);
        if (!holds(workshop, assay_target_error)) continue;
        auto group = std::make_unique<TargetGroup>(std::move(*table), **workshop);
        if (!holds(group->resolve(), assay_bad_data_file)) continue;
        if (const std::optional<Judgement> unfit = group->judge_unrunnable(0)) {
            const std::string advice =
                group->is_obsolete() ? "; edit the data file, or delete it and discover anew" : "";
            complain({unfit->reasons.front() + advice, {group->table().path}},
                     group->is_obsolete() ? assay_bad_data_file : assay_target_error);
        } else {
            groups_.push_back(std::move(group));
        }
    }
}

void CocoDriver::show_row(const TargetGroup& group, std::size_t test, const Judgement& judgement) {
    if (std::exchange(shown_group_, &group) != &group)
        print_line(toned(Tone::Strong, fmt::format("Test {} ({}):", group.table().function,
                                                   shown_path(group.table().path))));
    for (const std::string& line : group.report(test, judgement)) print_line(line);
}

void CocoDriver::note_verdict(const TargetGroup& group, std::size_t test, Verdict verdict) {
    statuses_.insert(coco_status_of(verdict));
    if (verdict == Verdict::Timeout) hanging_.insert(&group.row(test));
}

Tally CocoDriver::run_rows() {
    Tally tally;
    const auto judged = [&](Group& group, std::size_t test, const Judgement& judgement) {
        const auto& rows = dynamic_cast<TargetGroup&>(group);
        tally.count(judgement.verdict);
        note_verdict(rows, test, judgement.verdict);
        // A build that failed has been reported, and has no more to say for each row.
        if (judgement.verdict != Verdict::Passed ? !judgement.is_shared : arguments_.is_verbose)
            show_row(rows, test, judgement);
    };
    run_groups(pointers_to<Group>(groups_), running_,
               {[&](const Diagnostic& error) { complain(error, assay_target_error); }, judged});
    return tally;
}

void CocoDriver::record_coverage() {
    if (groups_.empty() || statuses_.contains(assay_target_error) || (interrupted() && !arguments_.discovers))
        return;
    // One wait for each is enough.
    for (const auto& group : groups_)
        group->select([&](std::size_t test) { return !hanging_.contains(&group->row(test)); });
    holds(append_coverage(coverage_file_, pointers_to<Group>(groups_), running_), assay_target_error);
}

void CocoDriver::test_rows() {
    open_groups();
    const Tally tally = run_rows();
    record_coverage();
    if (interrupted()) print_line("Interrupted.");
    print_line(rows_run_line(tally));
}

void CocoDriver::learn_rows() {
    open_groups();
    Revision revision;
    Tally tally;
    std::size_t learned = 0;
    std::size_t unvalidated = 0;
    const auto build_failed = [&](const Diagnostic& error) { complain(error, assay_target_error); };
    for (const Standing& standing : examine(pointers_to<TableGroup>(groups_), running_, build_failed)) {
        const auto& group = dynamic_cast<TargetGroup&>(*standing.group);
        if (standing.kind != Standing::Kind::Differs) {
            tally.count(standing.judgement.verdict);
            note_verdict(group, standing.test, standing.judgement.verdict);
            if (standing.kind != Standing::Kind::Passes || arguments_.is_verbose)
                show_row(group, standing.test, standing.judgement);
            continue;
        }
        const Row& row = group.row(standing.test);
        const Value outputs = parse_value(standing.outputs).value();
        show_row(group, standing.test,
                 {.reasons = {outputs_line(parse_value(row.outputs).value_or(outputs), outputs, "was")}});
        tally.count(Verdict::Passed);
        ++learned;
        unvalidated += row.is_validated ? 1 : 0;
        revision.accept(standing);
    }
    if (interrupted()) return print_line("Interrupted; nothing was changed.");
    const auto save = [&]() -> Result<> {
        Changes changes;
        for (const auto& [path, text] : TRY(revision.changed_files())) TRY(changes.add(path, text));
        return apply_undoably(std::move(changes));
    };
    if (!holds(save(), assay_bad_data_file)) return;
    record_coverage();
    print_line(fmt::format("Rows learned: {}. No longer validated: {}.", learned, unvalidated));
    print_line(rows_run_line(tally));
}

ExitStatus coco_command(const Strings& words) {
    const auto parsed = parse_coco_arguments(words);
    if (const auto* status = std::get_if<ExitStatus>(&parsed)) return *status;
    const auto& arguments = std::get<CocoArguments>(parsed);
    const Result<Target> target = Target::open(
        path_exists(arguments.target) ? fs::path(arguments.target)
                                      : find_program(arguments.target).value_or(arguments.target));
    if (!target) {
        print_error(target.error());
        return static_cast<ExitStatus>(assay_target_error);
    }
    if (arguments.lists) {
        for (const std::string& test : target->tests()) print_line(test);
        return ExitStatus::Success;
    }
    trim_cache();
    catch_interrupts();
    return CocoDriver(arguments, *target).run();
}

}  // namespace assay
