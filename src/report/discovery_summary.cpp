#include "report/discovery_summary.h"

#include <fmt/core.h>

#include <map>

#include "report/console.h"
#include "report/terminal.h"

namespace assay {
namespace {

constexpr std::size_t widest_name = 48;

struct DiscoveryCounts {
    std::size_t rows = 0;
    std::size_t added_rows = 0;
    std::size_t tables = 0;
    std::size_t skipped = 0;
    std::size_t unchanged = 0;
    std::size_t cut_short = 0;
    std::size_t branches = 0;
    std::size_t covered = 0;
};

/// Templates have names of any length.
std::string shortened(const std::string& name) {
    constexpr std::size_t longest = 100;
    return name.size() > longest ? name.substr(0, longest - 3) + "..." : name;
}

std::string coverage_text(std::size_t covered, std::size_t branches, bool is_good) {
    return toned(is_good ? Tone::Good : Tone::Caution,
                 fmt::format("{:>3}/{:<3} branches", covered, branches));
}

std::string rows_text(std::size_t rows, std::size_t added) {
    return counted(rows, "row") + (added != 0 && added != rows ? fmt::format(" ({} new)", added) : "");
}

class Summary {
public:
    Summary(const ProjectWork& project, const DiscoveryOptions& options)
        : project_(project),
          options_(options),
          is_brief_(project.has_several_sources && !options.is_verbose) {}

    DiscoveryTotals print(Seconds elapsed) {
        std::set<fs::path> failed;
        for (const Setback& setback : project_.setbacks) {
            if (!setback.source.empty()) failed.insert(setback.source);
        }
        std::size_t width = 0;
        for (const SourceWork& source : project_.sources)
            width = std::max(width, shown_path(source.path()).size());
        for (const fs::path& path : failed) width = std::max(width, shown_path(path).size());
        for (const SourceWork& source : project_.sources)
            is_brief_ ? add_briefly(source, width) : add(source);
        for (const fs::path& path : failed)
            print_line(fmt::format("{:<{}}  {}", shown_path(path), width, toned(Tone::Bad, "failed")));
        if (is_brief_ || !failed.empty()) print_line("");
        for (const std::string& note : project_.notes) print_line("note: " + note);
        const bool has_undefined = print_undefined();
        if (!project_.notes.empty() || has_undefined) print_line("");
        const DiscoveryTotals totals = finish(elapsed);
        if (!failed.empty())
            print_line(toned(Tone::Bad, counted(failed.size(), "source") + " failed; the errors are above"));
        return totals;
    }

private:
    bool print_undefined() const {
        constexpr std::size_t most_named = 20;
        std::set<std::string> undefined;
        for (const SourceWork& source : project_.sources) {
            for (const auto& [symbol, use] : source.workshop->program().outside()) {
                if (use.is_undefined) undefined.insert(use.name);
            }
        }
        Strings names(undefined.begin(), undefined.end());
        if (names.size() > most_named && !options_.is_verbose) {
            names.resize(most_named);
            names.push_back(fmt::format("and {} more", undefined.size() - most_named));
        }
        if (!names.empty())
            print_line("note: stubs stand in for what no source or library defines: " + join(names, ", "));
        return !names.empty();
    }

    void add_briefly(const SourceWork& source, std::size_t width) {
        const DiscoveryCounts before = counts_;
        Strings skipped;
        for (const FunctionWork& work : source.functions) {
            const std::size_t skipped_before = counts_.skipped;
            add(source, work, 0);
            if (counts_.skipped != skipped_before)
                skipped.push_back("  " + source.unit().functions[work.index].name + "  " +
                                  remark(work, 0, false));
        }
        const std::size_t covered = counts_.covered - before.covered;
        const std::size_t branches = counts_.branches - before.branches;
        const std::size_t unchanged = counts_.unchanged - before.unchanged;
        std::string text = coverage_text(covered, branches, covered == branches && skipped.empty()) + "  " +
                           rows_text(counts_.rows - before.rows, counts_.added_rows - before.added_rows) +
                           " in " + counted(counts_.tables - before.tables, "table");
        if (unchanged != 0)
            text += unchanged == source.functions.size() ? ", all unchanged"
                                                         : fmt::format(", {} unchanged", unchanged);
        if (counts_.cut_short != before.cut_short)
            text += fmt::format(", {} not finished", counts_.cut_short - before.cut_short);
        print_line(fmt::format("{:<{}}  {}", shown_path(source.path()), width,
                               source.functions.empty() ? "no functions" : text));
        for (const std::string& line : skipped) print_line(line);
    }

    void add(const SourceWork& source) {
        print_line(toned(Tone::Strong, shown_path(source.path())));
        if (source.functions.empty()) {
            print_line(
                "  It defines no function. A single-header library needs its macro: -- "
                "-DNAME_IMPLEMENTATION");
        }
        std::size_t width = 0;
        for (const FunctionWork& work : source.functions)
            width = std::max(width, std::min(source.unit().functions[work.index].name.size(), widest_name));
        for (const FunctionWork& work : source.functions) add(source, work, width);
        print_line("");
    }

    /// Takes them out of the findings. They come first, so that the real ones stay on the screen.
    std::size_t print_doubtful_findings() {
        constexpr std::size_t most_listed = 10;
        std::size_t count = 0;
        for (const auto& [place, finding] : findings_) {
            if (!finding.is_doubtful) continue;
            if (count++ == 0)
                print_line("Doubtful, since only inputs that callers may never give lead there:");
            if (options_.is_verbose)
                print_entry("DOUBT", {.title = finding.what, .place = place, .action = finding.call}, {});
            if (!options_.is_verbose && count <= most_listed)
                print_line("  " + to_text(place) + ": " + finding.what);
        }
        if (count != 0 && !options_.is_verbose)
            print_line(count > most_listed ? "  -v shows them all, with their inputs"
                                           : "  -v shows their inputs");
        if (count != 0) print_line("");
        std::erase_if(findings_, [](const auto& entry) { return entry.second.is_doubtful; });
        return count;
    }

    DiscoveryTotals finish(Seconds elapsed) {
        const std::size_t doubtful = print_doubtful_findings();
        for (const auto& [place, finding] : findings_)
            print_entry("FOUND", {.title = finding.what, .place = place, .action = finding.call}, {});
        if (!findings_.empty()) print_line("");
        TerminalReporter reporter;
        std::size_t failures = 0;
        for (const SourceWork& source : project_.sources) {
            for (const Outcome& outcome : source.failures) reporter.report(outcome);
            failures += source.failures.size();
        }
        reporter.finish();
        print_line(fmt::format("{} ({} new) in {} under {} cover {} of {} branches; {}, {} skipped",
                               counted(counts_.rows, "row"), counts_.added_rows,
                               counted(counts_.tables, "table"), shown_path(resolved(options_.folder)),
                               counts_.covered, counts_.branches,
                               counted(findings_.size(), "finding") +
                                   (doubtful != 0 ? fmt::format(" and {} doubtful", doubtful) : ""),
                               counted(counts_.skipped, "function")));
        if (counts_.unchanged != 0)
            print_line(counted(counts_.unchanged, "function") + " unchanged, and not searched again");
        if (counts_.cut_short != 0)
            print_line("the search of " + counted(counts_.cut_short, "function") +
                       " is not finished; the same command goes on with it");
        print_line(fmt::format("{} tries in {:.2f} s of search; {:.2f} s in all", tries_, search_seconds_,
                               elapsed.count()));
        if (failures != 0)
            print_line(toned(Tone::Bad,
                             counted(failures, "row") + " from before did not pass, and stayed unchanged"));
        return {counts_.rows, findings_.size(), failures};
    }

    void add(const SourceWork& source, const FunctionWork& work, std::size_t width) {
        const Unit& unit = source.unit();
        const Function& function = unit.functions[work.index];
        std::vector<Goal> open = source.goals[work.index];
        const bool is_reached = !open.empty() && source.covered.contains(open.front());
        if (function.is_hand_written) open.assign(work.wanted.begin(), work.wanted.end());
        if (!options_.functions.empty() && !is_reached &&
            std::ranges::none_of(options_.functions,
                                 [&](const std::string& name) { return function.answers_to(name); }))
            return;
        std::erase_if(open, [&](Goal goal) { return !unit.site_of(goal).is_branch(goal); });
        const std::size_t branches = open.size();
        std::erase_if(open, [&](Goal goal) { return source.covered.contains(goal); });
        const std::size_t rows = work.is_searched ? work.table.rows.size() : 0;
        count(work, rows, is_reached);
        // Instantiations of one template share their branches, as hand-written tests do.
        for (const Goal goal : function.is_hand_written ? std::vector(work.wanted.begin(), work.wanted.end())
                                                        : source.goals[work.index]) {
            if (!unit.site_of(goal).is_branch(goal) || !counted_.emplace(&source, goal).second) continue;
            ++counts_.branches;
            counts_.covered += source.covered.contains(goal) ? 1 : 0;
        }
        if (is_brief_) return;
        print_line(fmt::format("  {:<{}}  {}  {}", shortened(function.name), width,
                               coverage_text(branches - open.size(), branches, open.empty() && is_reached),
                               remark(work, rows, is_reached)));
        for (const Goal goal : is_reached && !function.twin ? open : std::vector<Goal>{}) {
            const Site& site = unit.site_of(goal);
            print_line(fmt::format("      open: {}: {}", to_text(Place{site.place.file, site.line_of(goal)}),
                                   site.describe(goal)));
        }
        if (rows != 0 && !work.notes.empty()) print_line("      no row where it " + notes_of(work));
        if (rows != 0 && !work.skip_reason.empty()) print_line("      " + work.skip_reason);
    }

    static bool is_waiting(const FunctionWork& work) {
        return work.is_searched && !work.is_finished && work.earlier_tries + work.tries == 0;
    }

    static std::string notes_of(const FunctionWork& work) {
        return join({work.notes.begin(), work.notes.end()}, " or ");
    }

    static std::string remark(const FunctionWork& work, std::size_t rows, bool is_reached) {
        if (rows != 0) return rows_text(rows, work.added_rows);
        if (!work.skip_reason.empty() && is_reached && !work.is_searched) return "through its callers";
        if (!work.skip_reason.empty()) return "skipped: " + work.skip_reason;
        if (!work.is_searched) return is_reached ? "through its callers" : "not reached by any caller";
        if (is_waiting(work)) return "not searched yet";
        return "skipped: every call " +
               (work.notes.empty() ? "gives no result that holds in every build" : notes_of(work));
    }

    void count(const FunctionWork& work, std::size_t rows, bool is_reached) {
        counts_.rows += rows;
        counts_.added_rows += work.added_rows;
        counts_.tables += rows != 0 ? 1 : 0;
        counts_.skipped +=
            rows == 0 && !is_waiting(work) && (work.is_searched || (!work.skip_reason.empty() && !is_reached))
                ? 1
                : 0;
        counts_.unchanged += work.is_unchanged() && !work.is_cut_short ? 1 : 0;
        counts_.cut_short += work.is_searched && (work.is_cut_short || !work.is_finished) ? 1 : 0;
        tries_ += work.tries;
        search_seconds_ += work.search_seconds;
        for (const Finding& finding : work.findings) {
            Finding& kept = findings_.try_emplace(finding.place, finding).first->second;
            if (std::pair(finding.is_doubtful, finding.call.size()) <
                std::pair(kept.is_doubtful, kept.call.size()))
                kept = finding;
        }
    }

    const ProjectWork& project_;
    const DiscoveryOptions& options_;
    bool is_brief_;
    std::map<Place, Finding> findings_;
    DiscoveryCounts counts_;
    std::set<std::pair<const SourceWork*, Goal>> counted_;
    std::uint64_t tries_ = 0;
    double search_seconds_ = 0;
};

}  // namespace

void show_progress(const DiscoveryProgress& progress) {
    if (!progress.stage.empty())
        return show_status(fmt::format("[{}/{}] {}", progress.finished, progress.total, progress.stage));
    show_status(fmt::format("[{}/{}] {} tries; searching {}", progress.finished, progress.total,
                            progress.tries, join(progress.searching, ", ")));
}

DiscoveryTotals print_summary(const ProjectWork& project, const DiscoveryOptions& options, Seconds elapsed) {
    return Summary(project, options).print(elapsed);
}

}  // namespace assay
