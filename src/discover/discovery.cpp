#include "discover/discovery.h"

#include <cmath>
#include <mutex>

#include "discover/journal.h"
#include "discover/lending.h"
#include "discover/old_rows.h"
#include "discover/searcher.h"
#include "discover/selection.h"
#include "discover/turns.h"
#include "discover/vetting.h"
#include "support/hash.h"
#include "support/interrupt.h"
#include "support/parallel.h"

namespace assay {
namespace {

bool has_gained(const SearchTurn& turn, std::size_t rows_before) {
    const std::vector<TracedRow>& offered = turn.function->offered;
    const auto is_wanted = [&](Goal goal) { return std::ranges::binary_search(turn.wanted, goal); };
    return std::any_of(offered.begin() + static_cast<std::ptrdiff_t>(rows_before), offered.end(),
                       [&](const TracedRow& row) { return std::ranges::any_of(row.shown, is_wanted); });
}

class Discovery {
public:
    Discovery(ProjectWork& project, const DiscoveryOptions& options, const ShowProgress& show)
        : project_(project), options_(options), show_(show), budget_(options.most_seconds, options.jobs) {
        for (SourceWork& source : project.sources) unsaved_.insert(&source);
    }

    void run() {
        select_all();
        SearchRound round = first_round(project_.sources, options_);
        do {
            search_all(round);
            select_all();
            round = later_round(project_.sources, options_);
        } while (!round.turns.empty() && !interrupted() && !budget_.is_used());
        for (const SearchTurn& turn : round.turns) turn.function->is_cut_short = true;
        save_all();
    }

private:
    void search_all(const SearchRound& round) {
        progress_.total += round.turns.size();
        budget_.begin(round);
        Lending lending(round, !std::isfinite(options_.most_seconds));
        in_parallel(round.turns.size(), options_.jobs, [&](std::size_t index) {
            SearchTurn turn = round.turns[index];
            turn.loans = lending.loans_for(index);
            if (!interrupted()) take(turn);
            lending.finish(index);
        });
    }

    void take(const SearchTurn& turn) {
        FunctionWork& work = *turn.function;
        std::unique_lock lock(guard_);
        const std::optional<double> seconds = budget_.grant(turn);
        if (!seconds) return;
        const std::size_t rows_before = work.offered.size();
        const double searched_before = work.search_seconds;
        ++work.turns;
        work.is_cut_short = true;
        progress_.searching.push_back(work.table.function);
        show_(progress_);
        lock.unlock();

        const Clock::time_point start = Clock::now();
        const Result<SearchEnd> end = search(turn, *seconds);

        lock.lock();
        budget_.charge(Seconds(Clock::now() - start).count() - (work.search_seconds - searched_before));
        if (!end) project_.setbacks.push_back({turn.source->path(), end.error()});
        work.skip_reason = end ? end->reason : end.error().message;
        // The next call tries again after what may not happen again.
        const bool is_repeatable =
            end && (end->fault == SearchFault::None || end->fault == SearchFault::Damaged);
        if (!is_repeatable) work.search_key.clear();
        // An interrupt may have stopped the checking of its rows.
        work.is_cut_short = work.skip_reason.empty() && (work.is_cut_short || interrupted());
        work.is_stalled = work.is_cut_short && !has_gained(turn, rows_before);
        if (!work.is_cut_short) {
            work.is_finished = true;
            work.exhausted.insert(turn.wanted.begin(), turn.wanted.end());
        }
        unsaved_.insert(turn.source);
        progress_.searching.erase(std::ranges::find(progress_.searching, work.table.function));
        ++progress_.finished;
        if (!progress_.searching.empty()) show_(progress_);
    }

    BranchCount branches_before(const SearchTurn& turn) {
        const std::lock_guard lock(guard_);
        return wanted_branches(*turn.source, *turn.function);
    }

    Result<SearchEnd> search(const SearchTurn& turn, double seconds) {
        FunctionWork& work = *turn.function;
        const Callee callee =
            TRY(turn.source->workshop->callee(Variant::Probed, work.index, work.table.parameters));
        if (callee.library.uncallable.contains(work.index))
            return SearchEnd{.reason = "the compiler does not let generated code call it"};
        const std::uint64_t tries = work.earlier_tries + work.tries;
        SearchRequest request{.subject = callee.subject,
                              .wanted = turn.wanted,
                              .loans = turn.loans,
                              .seed = hash_of(work.table.function, options_.seed + tries),
                              .most_tries = options_.most_tries - std::min(tries, options_.most_tries - 1),
                              .seconds = seconds,
                              .patience = options_.patience * turn.patience,
                              .seconds_between_harvests = options_.between_saves.count()};
        const BranchCount start = branches_before(turn);
        if (options_.enough_coverage) {
            const auto enough = static_cast<std::size_t>(
                std::ceil(*options_.enough_coverage * static_cast<double>(start.total) / 100));
            request.enough_branches = enough - std::min(enough, start.taken);
        }
        for (const auto* rows : {&work.old_rows, &work.offered}) {
            for (const TracedRow& row : *rows) request.rows.push_back(row.row.inputs);
        }
        const FunctionWork before{.offered = work.offered,
                                  .findings = work.findings,
                                  .tries = work.tries,
                                  .search_seconds = work.search_seconds};
        Result<> vetting;
        const auto receive = [&](const SearchReport& report) {
            Result<Vetted> vetted = report.harvest ? vet(*report.harvest, *turn.source->workshop, work,
                                                         turn.wanted, options_.timeout)
                                                   : Vetted{};
            if (!vetted) vetting = std::unexpected(vetted.error());
            const std::lock_guard lock(guard_);
            if (report.harvest && vetted) record(work, before, *vetted);
            unsaved_.insert(turn.source);
            progress_.tries += before.tries + report.tries - work.tries;
            work.tries = before.tries + report.tries;
            work.search_seconds = before.search_seconds + report.seconds;
            work.is_cut_short = report.state != SearchState::Finished;
            progress_.rows = work.old_rows.size() + before.offered.size() + report.inputs;
            progress_.taken_branches = std::min(start.taken + report.branches, start.total);
            progress_.branches = start.total;
            const bool is_checkpoint = report.harvest && report.state == SearchState::Running;
            if (is_checkpoint || Clock::now() - last_save_ >= options_.between_saves) save_all();
            show_(progress_);
        };
        const SearchEnd end = TRY(run_search(callee.library.worker, std::move(request), receive));
        TRY(vetting);
        if (end.fault != SearchFault::NotLoaded) return end;
        return std::unexpected(
            Diagnostic{.message = end.reason, .place = {turn.source->path()}, .cause = Cause::Build});
    }

    /// A later harvest of the same search stands in for an earlier one.
    static void record(FunctionWork& work, const FunctionWork& before, const Vetted& vetted) {
        work.offered = before.offered;
        work.findings = before.findings;
        append(work.offered, vetted.rows);
        append(work.findings, vetted.findings);
        work.notes.insert(vetted.notes.begin(), vetted.notes.end());
    }

    void select_all() {
        for (SourceWork* source : unsaved_) select_rows(*source);
    }

    void save_all() {
        select_all();
        for (SourceWork* source : std::exchange(unsaved_, {})) {
            for (FunctionWork& function : source->functions) {
                if (!function.is_searched || function.table.rows.empty()) continue;
                const Result<> saved = save(function.table);
                if (saved) continue;
                project_.setbacks.push_back({source->path(), saved.error()});
                function.search_key.clear();
            }
            remember_searches(*source, options_);
        }
        last_save_ = Clock::now();
    }

    ProjectWork& project_;
    const DiscoveryOptions& options_;
    const ShowProgress& show_;
    std::mutex guard_;  ///< For all below, and for what the project has found.
    TimeBudget budget_;
    DiscoveryProgress progress_;
    std::set<SourceWork*> unsaved_;
    Clock::time_point last_save_ = Clock::now();
};

}  // namespace

BranchCount wanted_branches(const SourceWork& source, const FunctionWork& function) {
    BranchCount count;
    for (const Goal goal : function.wanted) {
        if (!source.unit().site_of(goal).is_branch(goal)) continue;
        ++count.total;
        count.taken += source.covered.contains(goal) ? 1 : 0;
    }
    return count;
}

void discover(ProjectWork& project, const DiscoveryOptions& options, const ShowProgress& show) {
    study_old_rows(project, options, show);
    if (!interrupted()) Discovery(project, options, show).run();
}

}  // namespace assay
