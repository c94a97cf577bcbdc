// The part of CocoDriver that finds rows.
#include <fmt/core.h>

#include "cli/coco_driver.h"
#include "discover/discovery.h"
#include "report/console.h"
#include "report/terminal.h"
#include "support/hash.h"
#include "support/interrupt.h"
#include "target/target_search.h"

namespace assay {
namespace {

std::string coverage_phrase(std::size_t taken, std::size_t total) {
    const double percentage =
        total != 0 ? 100.0 * static_cast<double>(taken) / static_cast<double>(total) : 100;
    return fmt::format("Coverage: {:.1f}% ({} of {} branches).", percentage, taken, total);
}

DiscoveryOptions discovery_options_of(const CocoArguments& arguments, const RunOptions& running,
                                      const Table& table) {
    constexpr double never = std::numeric_limits<double>::infinity();
    DiscoveryOptions options{
        .functions = {arguments.test},
        .folder = arguments.folder,
        // With other rows to start from, it also tries other inputs.
        .seed = table.rows.empty() ? 0 : hash_of(table.rows.back().inputs, table.rows.size()),
        .most_tries = static_cast<std::uint64_t>(std::max<std::int64_t>(arguments.most_tries, 1)),
        .most_seconds = arguments.most_seconds > 0 ? arguments.most_seconds : never,
        // Whoever allows many tries does not want the search to give up early.
        .patience = std::clamp(static_cast<double>(arguments.most_tries) / 1e6, 1.0, 100.0),
        .between_saves = Seconds(arguments.save_seconds > 0 ? arguments.save_seconds : never),
        .jobs = running.jobs,
        .timeout = running.timeout};
    if (arguments.most_coverage > 0 && arguments.most_coverage <= 100)
        options.enough_coverage = arguments.most_coverage;
    return options;
}

ShowProgress status_updates(Seconds interval) {
    return [interval, due = std::optional<Clock::time_point>()](const DiscoveryProgress& progress) mutable {
        if (!progress.stage.empty() || interval <= Seconds(0)) return;
        if (!due) due = Clock::now();
        if (progress.tries == 0 || Clock::now() - *due < interval) return;
        due = Clock::now();
        print_line(fmt::format("Rows found: {}. {} Tries: {}.", progress.rows,
                               coverage_phrase(progress.taken_branches, progress.branches), progress.tries));
        std::ignore = std::fflush(stdout);
    };
}

}  // namespace

void CocoDriver::discover_rows() {
    Result<Table> table = target_.table_of(arguments_.test, arguments_.folder);
    if (!holds(table, assay_bad_data_file)) return;
    if (!table->rows.empty()) {
        // It tells of a table that no longer fits the test.
        open_groups();
        if (std::exchange(groups_, {}).empty()) return;
    }
    const Result<Workshop*> workshop = target_.workshop_of(arguments_.test);
    if (!holds(workshop, assay_target_error)) return;
    const DiscoveryOptions options = discovery_options_of(arguments_, running_, *table);
    Result<ProjectWork> project = prepare_search(**workshop, std::move(*table), options);
    if (!holds(project,
               project || project.error().cause == Cause::Build ? assay_target_error : assay_not_implemented))
        return;
    discover(*project, options, status_updates(Seconds(arguments_.update_seconds)));
    for (const Setback& setback : project->setbacks)
        complain(setback.cause,
                 setback.cause.cause == Cause::Build ? assay_target_error : assay_bad_data_file);
    if (statuses_.empty()) report_discovery(*project);
}

void CocoDriver::report_discovery(ProjectWork& project) {
    const SourceWork& source = project.sources.front();
    const FunctionWork& test = searched_test(project, arguments_.test);
    std::set<Place> places;
    for (const Finding& finding : test.findings) {
        if (places.insert(finding.place).second)
            print_entry("FOUND", {.title = finding.what, .place = finding.place, .action = finding.call}, {});
    }
    Strings notes(test.notes.begin(), test.notes.end());
    // A call that records nothing has no checked part either.
    std::ranges::replace(notes, std::string("gives outputs that vary from run to run"),
                         "records no output that is the same on each run");
    if (!notes.empty()) print_line("There is no row where the test " + join(notes, " or ") + ".");
    if (test.table.rows.empty()) {
        const std::string reason =
            test.skip_reason.empty() ? "no input gives outputs that can be stored" : test.skip_reason;
        if (!interrupted())
            return complain({"no row was found for " + arguments_.test + ": " + reason},
                            test.findings.empty() ? assay_target_error : assay_test_crashed);
        statuses_.insert(static_cast<int>(ExitStatus::Interrupted));
        return print_line("Interrupted before any row was found.");
    }
    // The rows get their ids and lines from the file.
    open_groups();
    if (!source.failures.empty() || arguments_.is_verbose) run_rows();
    for (const Outcome& failure : source.failures)
        statuses_.insert(coco_status_of(failure.judgement.verdict));
    record_coverage();
    for (const Goal goal : arguments_.is_verbose ? test.wanted : std::set<Goal>{}) {
        const Site& site = source.unit().site_of(goal);
        if (site.is_branch(goal) && !source.covered.contains(goal))
            print_line(fmt::format("Open: {}: {}", to_text(Place{site.place.file, site.line_of(goal)}),
                                   site.describe(goal)));
    }
    if (!source.failures.empty())
        print_line(counted(source.failures.size(), "row") +
                   " from before did not pass, and stayed unchanged.");
    const BranchCount branches = wanted_branches(source, test);
    print_line(fmt::format("{} {}", interrupted() ? "Interrupted. The rows so far are in" : "The rows are in",
                           shown_path(test.table.path)));
    print_line(fmt::format("Rows found: {} ({} new). {} Tries: {}.", test.table.rows.size(), test.added_rows,
                           coverage_phrase(branches.taken, branches.total), test.tries));
}

}  // namespace assay
