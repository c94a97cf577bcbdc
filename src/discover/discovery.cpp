#include "discover/discovery.h"

#include <mutex>

#include "discover/old_rows.h"
#include "discover/searcher.h"
#include "discover/selection.h"
#include "discover/vetting.h"
#include "support/hash.h"
#include "support/interrupt.h"
#include "support/parallel.h"

namespace assay {
namespace {

constexpr Seconds between_saves{50};
constexpr unsigned most_later_rounds = 4;

/// One search of one function.
struct Task {
    SourceWork* source;
    FunctionWork* function;
    std::vector<Goal> wanted;
    double patience = 1;
};

std::vector<Goal> goals_left(const SourceWork& source, const FunctionWork& function, bool asks_callers) {
    const Unit& unit = source.unit();
    const Reach reach = source.workshop->program().reach(function.index);
    std::vector<Goal> goals;
    for (const FunctionWork& callee : source.functions) {
        if (!reach.functions[callee.index]) continue;
        const bool is_left_to_callers = asks_callers && (callee.is_searched || !callee.skip_reason.empty()) &&
                                        !unit.functions[function.index].is_static;
        for (const Goal goal : goals_of(unit, callee.index)) {
            const bool is_due = function.wanted.contains(goal)
                                    ? function.is_cut_short
                                    : is_left_to_callers && unit.site_of(goal).is_branch(goal);
            if (is_due && !source.covered.contains(goal)) goals.push_back(goal);
        }
    }
    return goals;
}

class Discovery {
public:
    Discovery(std::vector<SourceWork>& plan, const DiscoveryOptions& options,
              const std::function<void(const DiscoveryProgress&)>& show)
        : plan_(plan), options_(options), show_(show) {}

    Result<> run() {
        show_(progress_);
        TRY(build());
        TRY(study_old_rows(plan_, options_));
        if (interrupted()) return {};
        start_ = last_save_ = Clock::now();
        search_all(first_tasks());
        for (unsigned round = 0; round < most_later_rounds && !interrupted(); ++round)
            search_all(later_tasks(round == 0));
        save_all();
        return outcome_;
    }

private:
    Result<> build() {
        constexpr std::array variants = {Variant::Sanitized, Variant::Probed, Variant::Optimised,
                                         Variant::AsGiven, Variant::Unoptimised};
        std::vector<Workshop*> workshops;
        for (const SourceWork& source : plan_) {
            if (std::ranges::any_of(source.functions, &FunctionWork::is_searched))
                workshops.push_back(source.workshop);
        }
        const auto library = [&](std::size_t index) -> auto& {
            return workshops[index / variants.size()]->library(variants.at(index % variants.size()));
        };
        in_parallel(workshops.size() * variants.size(), options_.jobs, [&](std::size_t index) {
            if (!interrupted()) library(index);
        });
        for (std::size_t index = 0; index < workshops.size() * variants.size() && !interrupted(); ++index)
            TRY(library(index));
        return {};
    }

    /// Each function, for the goals that its table lacks.
    std::vector<Task> first_tasks() {
        std::vector<Task> tasks;
        for (SourceWork& source : plan_) {
            select_rows(source);
            for (FunctionWork& function : source.functions) {
                std::set<Goal> open = function.wanted;
                std::erase_if(open, [&](Goal goal) {
                    return source.unit().site_of(goal).function != function.index &&
                           source.covered.contains(goal);
                });
                for (const TracedRow& row : function.old_rows) {
                    for (const Goal goal : row.goals) open.erase(goal);
                }
                if (function.is_searched) tasks.push_back({&source, &function, {open.begin(), open.end()}});
            }
        }
        return tasks;
    }

    /// Those that ran out of their share of the time, and once the public callers of open branches: they may
    /// build the state that a direct call lacked.
    std::vector<Task> later_tasks(bool asks_callers) {
        std::vector<Task> tasks;
        for (SourceWork& source : plan_) {
            select_rows(source);
            for (FunctionWork& function : source.functions) {
                if (!function.is_searched || function.tries >= options_.most_tries) continue;
                Task task{&source, &function, goals_left(source, function, asks_callers),
                          function.is_cut_short ? 1 : 0.25};
                function.wanted.insert(task.wanted.begin(), task.wanted.end());
                if (!task.wanted.empty() && seconds_left() > 0) tasks.push_back(std::move(task));
            }
        }
        return tasks;
    }

    void search_all(const std::vector<Task>& tasks) {
        progress_.total += tasks.size();
        in_parallel(tasks.size(), options_.jobs, [&](std::size_t index) {
            if (interrupted()) return;
            const double share = std::min(1.0, options_.jobs / static_cast<double>(tasks.size() - index));
            const Result<> searched = search(tasks[index], share * seconds_left());
            const std::lock_guard lock(guard_);
            if (!searched && outcome_) outcome_ = searched;
        });
    }

    double seconds_left() const { return options_.most_seconds - Seconds(Clock::now() - start_).count(); }

    Result<> search(const Task& task, double seconds) {
        FunctionWork& work = *task.function;
        const Callee callee =
            TRY(task.source->workshop->callee(Variant::Probed, work.index, work.table.parameters));
        SearchRequest request{.subject = callee.subject,
                              .wanted = task.wanted,
                              .seed = hash_of(work.table.function, options_.seed + work.tries),
                              .most_tries = options_.most_tries - work.tries,
                              .seconds = seconds,
                              .patience = options_.patience * task.patience};
        for (const auto* rows : {&work.old_rows, &work.offered}) {
            for (const TracedRow& row : *rows) request.rows.push_back(row.row.inputs);
        }
        const FunctionWork before{.offered = work.offered,
                                  .findings = work.findings,
                                  .tries = work.tries,
                                  .search_seconds = work.search_seconds};
        Result<> vetting;
        const auto receive = [&](const SearchReport& report) {
            Result<Vetted> vetted = report.harvest ? vet(*report.harvest, *task.source->workshop, work,
                                                         task.wanted, options_.timeout)
                                                   : Vetted{};
            if (!vetted) vetting = std::unexpected(vetted.error());
            const std::lock_guard lock(guard_);
            if (report.harvest && vetted) record(work, before, *vetted);
            progress_.tries += before.tries + report.tries - work.tries;
            work.tries = before.tries + report.tries;
            work.search_seconds = before.search_seconds + report.seconds;
            work.is_cut_short = report.state == SearchState::CutShort;
            const bool is_checkpoint = report.harvest && report.state == SearchState::Running;
            if (is_checkpoint || Clock::now() - last_save_ >= between_saves) save_all();
            show_(progress_);
        };
        announce([&] { progress_.searching.push_back(work.table.function); });
        const std::string failure = TRY(run_search(callee.library.worker, std::move(request), receive));
        announce([&] {
            if (!failure.empty()) work.skip_reason = failure;
            progress_.searching.erase(std::ranges::find(progress_.searching, work.table.function));
            ++progress_.finished;
        });
        return vetting;
    }

    /// A later harvest of the same search stands in for an earlier one.
    static void record(FunctionWork& work, const FunctionWork& before, const Vetted& vetted) {
        work.offered = before.offered;
        work.findings = before.findings;
        append(work.offered, vetted.rows);
        append(work.findings, vetted.findings);
        work.notes.insert(vetted.notes.begin(), vetted.notes.end());
    }

    void announce(const auto& change) {
        const std::lock_guard lock(guard_);
        change();
        if (!progress_.searching.empty()) show_(progress_);
    }

    void save_all() {
        last_save_ = Clock::now();
        for (SourceWork& source : plan_) {
            select_rows(source);
            for (FunctionWork& function : source.functions) {
                if (!function.is_searched || function.table.rows.empty()) continue;
                if (const Result<> saved = save(function.table); !saved && outcome_) outcome_ = saved;
            }
        }
    }

    std::vector<SourceWork>& plan_;
    const DiscoveryOptions& options_;
    const std::function<void(const DiscoveryProgress&)>& show_;
    std::mutex guard_;  ///< For all below, and for what the plan has found.
    DiscoveryProgress progress_;
    Result<> outcome_;
    Clock::time_point start_;
    Clock::time_point last_save_;
};

}  // namespace

Result<> discover(std::vector<SourceWork>& plan, const DiscoveryOptions& options,
                  const std::function<void(const DiscoveryProgress&)>& show) {
    return Discovery(plan, options, show).run();
}

}  // namespace assay
