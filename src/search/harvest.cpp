#include "search/harvest.h"

#include <algorithm>
#include <set>
#include <span>

#include "search/polish.h"

namespace assay {
namespace {

/// A call that takes more steps than this is held never to end.
constexpr std::uint64_t steps_of_a_hang = 100'000'000;

/// Each row is shrunk for one goal. A row that had to keep many would be hard to read, and would let what it
/// computes for one hide what it computes for another.
class Harvester {
public:
    Harvester(Trials& trials, std::uint64_t effort)
        : trials_(trials), archive_(trials.archive()), effort_(effort) {}

    Harvest run() && {
        for (const Entry& entry : archive_.entries()) {
            for (const Goal goal : entry.goals) {
                if (entry.is_sound && archive_.is_wanted(goal)) ways_[goal].push_back(&entry);
            }
        }
        if (std::ranges::none_of(archive_.entries(), &Entry::is_sound))
            harvest_.trouble = trials_.first_trouble();
        for (const Goal goal : rarest_first()) {
            if (!shown_.contains(goal)) propose(goal);
        }
        for (const auto& [site, mishap] : trials_.mishaps()) report(site, mishap);
        return std::move(harvest_);
    }

private:
    /// The way to a rare goal passes many common ones.
    std::vector<Goal> rarest_first() const {
        std::vector<Goal> goals;
        for (const auto& [goal, entries] : ways_) goals.push_back(goal);
        std::ranges::reverse(goals);
        std::ranges::stable_sort(goals, {}, [&](Goal goal) { return ways_.at(goal).size(); });
        return goals;
    }

    void propose(Goal goal) {
        constexpr std::size_t most_spares = 3;
        std::vector<const Entry*>& entries = ways_.at(goal);
        std::ranges::stable_sort(entries, {}, [](const Entry* entry) {
            return std::tuple(!entry->is_lively, entry->is_invented, !entry->is_fair, entry->complexity);
        });
        Value point = polish_row(trials_, *entries.front(), goal, effort_);
        const bool is_lively = trials_.call(point).completed() && !trials_.has_dull_result();
        Candidate candidate{.inputs = trials_.space().stored(point),
                            .goals = current_trace.reached_by_call(),
                            .is_doubtful = trials_.is_doubtful(point)};
        std::ranges::copy_if(candidate.goals, std::back_inserter(candidate.shown), [&](Goal other) {
            return other == goal || is_lively || !archive_.is_covered_lively(other);
        });
        shown_.insert(candidate.shown.begin(), candidate.shown.end());
        for (const Goal other : candidate.shown) {
            if (!ways_.contains(other)) continue;
            for (const Entry* entry :
                 std::span(ways_.at(other)).first(std::min(ways_.at(other).size(), most_spares))) {
                if (!spared_.insert(entry).second) continue;
                std::vector<Goal> goals = entry->goals;
                std::erase_if(goals, [](Goal reached) { return reached >= current_trace.own_goals; });
                harvest_.spares.push_back({trials_.space().stored(entry->point), goals, goals, true});
            }
        }
        harvest_.candidates.push_back(std::move(candidate));
    }

    void report(std::uint64_t site, const Mishap& mishap) {
        Value point = polish_mishap(trials_, site, mishap, effort_);
        Observation observation{.ending = mishap.stop.ending, .detail = mishap.stop.describe()};
        if (mishap.stop.ending == Ending::TimedOut) {
            const std::uint64_t usual_limit = trials_.step_limit();
            trials_.set_step_limit(steps_of_a_hang);
            const Stop stop = trials_.call(point);
            trials_.set_step_limit(usual_limit);
            if (stop.completed() || stop.ending == Ending::TooLarge || !trials_.site_of(stop, point)) return;
            observation = {.ending = stop.ending, .detail = stop.describe(), .goals = {mishap.hottest}};
        }
        harvest_.incidents.push_back(
            {trials_.space().stored(point), std::move(observation), mishap.is_doubtful});
    }

    Trials& trials_;
    const Archive& archive_;
    std::uint64_t effort_;
    std::map<Goal, std::vector<const Entry*>> ways_;
    std::set<const Entry*> spared_;
    std::set<Goal> shown_;
    Harvest harvest_;
};

}  // namespace

Harvest gather_harvest(Trials& trials, std::uint64_t effort) {
    const std::uint64_t cost = trials.cost();
    Harvest harvest = Harvester(trials, effort).run();
    trials.set_cost(cost);
    return harvest;
}

}  // namespace assay
