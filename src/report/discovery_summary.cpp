#include "report/discovery_summary.h"

#include <fmt/core.h>

#include <map>

#include "report/console.h"
#include "report/terminal.h"

namespace assay {
namespace {

class Summary {
public:
    explicit Summary(const DiscoveryOptions& options) : options_(options) {}

    void add(const SourceWork& source) {
        print_line(toned(Tone::Strong, shown_path(source.path())));
        if (source.functions.empty()) {
            print_line(
                "  It defines no function. A single-header library needs its macro: -- "
                "-DNAME_IMPLEMENTATION");
        }
        std::size_t width = 0;
        for (const FunctionWork& work : source.functions)
            width = std::max(width, source.unit().functions[work.index].name.size());
        for (const FunctionWork& work : source.functions) add(source, work, width);
        print_line("");
    }

    DiscoveryTotals finish(const std::vector<SourceWork>& plan, Seconds elapsed) {
        for (const auto& [place, finding] : findings_)
            print_entry("FOUND", {.title = finding.what, .place = place, .action = finding.call}, {});
        if (!findings_.empty()) print_line("");
        TerminalReporter reporter;
        std::size_t failures = 0;
        for (const SourceWork& source : plan) {
            for (const Outcome& outcome : source.failures) reporter.report(outcome);
            failures += source.failures.size();
        }
        reporter.finish();
        print_line(fmt::format("{} ({} new) in {} under {} cover {} of {} branches; {}, {} skipped",
                               counted(rows_, "row"), added_rows_, counted(tables_, "table"),
                               shown_path(resolved(options_.folder)), covered_, branches_,
                               counted(findings_.size(), "finding"), counted(skipped_, "function")));
        print_line(fmt::format("{} tries in {:.2f} s of search; {:.2f} s in all", tries_, search_seconds_,
                               elapsed.count()));
        if (failures != 0)
            print_line(toned(Tone::Bad,
                             counted(failures, "row") + " from before did not pass, and stayed unchanged"));
        return {rows_, findings_.size(), failures};
    }

private:
    void add(const SourceWork& source, const FunctionWork& work, std::size_t width) {
        const Unit& unit = source.unit();
        const Function& function = unit.functions[work.index];
        std::vector<Goal> open = goals_of(unit, work.index);
        const bool is_reached = !open.empty() && source.covered.contains(open.front());
        if (!options_.functions.empty() && !is_reached && !contains(options_.functions, function.name))
            return;
        std::erase_if(open, [&](Goal goal) { return !unit.site_of(goal).is_branch(goal); });
        const std::size_t branches = open.size();
        std::erase_if(open, [&](Goal goal) { return source.covered.contains(goal); });
        const std::size_t rows = work.is_searched ? work.table.rows.size() : 0;
        const std::string coverage = fmt::format("{:>3}/{:<3} branches", branches - open.size(), branches);
        print_line(fmt::format("  {:<{}}  {}  {}", function.name, width,
                               toned(open.empty() && is_reached ? Tone::Good : Tone::Caution, coverage),
                               remark(work, rows, is_reached)));
        for (const Goal goal : is_reached ? open : std::vector<Goal>{}) {
            const Site& site = unit.site_of(goal);
            print_line(fmt::format("      open: {}: {}", to_text(Place{site.place.file, site.line_of(goal)}),
                                   site.describe(goal)));
        }
        if (rows != 0 && !work.notes.empty()) print_line("      no row where it " + notes_of(work));
        if (rows != 0 && !work.skip_reason.empty()) print_line("      " + work.skip_reason);
        count(work, rows);
        branches_ += branches;
        covered_ += branches - open.size();
    }

    static std::string notes_of(const FunctionWork& work) {
        return join({work.notes.begin(), work.notes.end()}, " or ");
    }

    static std::string remark(const FunctionWork& work, std::size_t rows, bool is_reached) {
        if (rows != 0)
            return counted(rows, "row") + (work.added_rows != 0 && work.added_rows != rows
                                               ? fmt::format(" ({} new)", work.added_rows)
                                               : "");
        if (!work.skip_reason.empty()) return "skipped: " + work.skip_reason;
        if (!work.is_searched) return is_reached ? "through its callers" : "not reached by any caller";
        if (work.tries == 0) return "skipped: the search was stopped first";
        return "skipped: every call " +
               (work.notes.empty() ? "gives no result that holds in every build" : notes_of(work));
    }

    void count(const FunctionWork& work, std::size_t rows) {
        rows_ += rows;
        added_rows_ += work.added_rows;
        tables_ += rows != 0 ? 1 : 0;
        skipped_ += rows == 0 && (work.is_searched || !work.skip_reason.empty()) ? 1 : 0;
        tries_ += work.tries;
        search_seconds_ += work.search_seconds;
        for (const Finding& finding : work.findings) {
            Finding& kept = findings_.try_emplace(finding.place, finding).first->second;
            if (finding.call.size() < kept.call.size()) kept = finding;
        }
    }

    const DiscoveryOptions& options_;
    std::map<Place, Finding> findings_;
    std::size_t rows_ = 0;
    std::size_t added_rows_ = 0;
    std::size_t tables_ = 0;
    std::size_t skipped_ = 0;
    std::size_t branches_ = 0;
    std::size_t covered_ = 0;
    std::uint64_t tries_ = 0;
    double search_seconds_ = 0;
};

}  // namespace

void show_progress(const DiscoveryProgress& progress) {
    if (progress.total == 0) return show_status("building");
    show_status(fmt::format("[{}/{}] {} tries; searching {}", progress.finished, progress.total,
                            progress.tries, join(progress.searching, ", ")));
}

DiscoveryTotals print_summary(const std::vector<SourceWork>& plan, const DiscoveryOptions& options,
                              Seconds elapsed) {
    Summary summary(options);
    for (const SourceWork& source : plan) summary.add(source);
    return summary.finish(plan, elapsed);
}

}  // namespace assay
