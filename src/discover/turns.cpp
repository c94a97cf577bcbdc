#include "discover/turns.h"

#include <cmath>

#include "discover/lending.h"

namespace assay {
namespace {

constexpr double shortest_turn = 0.005;
/// A short budget would otherwise go on starting and checking alone.
constexpr double most_forgiven_seconds = 2;
constexpr double patience_of_callers = 0.25;

bool can_search(const FunctionWork& function, const DiscoveryOptions& options) {
    return function.is_searched && function.skip_reason.empty() &&
           (!function.is_finished || function.earlier_tries + function.tries < options.most_tries);
}

/// A function's own goals need rows in its own table. Those of its callees need one in any.
std::vector<Goal> lacking_goals(const SourceWork& source, const FunctionWork& function) {
    std::set<Goal> open = function.wanted;
    for (const std::vector<Goal>& goals : function.row_goals) {
        for (const Goal goal : goals) open.erase(goal);
    }
    std::erase_if(open, [&](Goal goal) {
        return function.exhausted.contains(goal) ||
               (source.unit().site_of(goal).function != source.unit().owner_of(function.index) &&
                source.covered.contains(goal));
    });
    return {open.begin(), open.end()};
}

/// The open branches of the functions whose own search will not reach them.
std::vector<std::vector<Goal>> branches_left_to_callers(const SourceWork& source) {
    std::vector<std::vector<Goal>> all;
    for (const FunctionWork& function : source.functions) {
        std::vector<Goal>& open = all.emplace_back();
        if (!function.is_finished && !function.is_stalled && function.skip_reason.empty()) continue;
        std::ranges::copy_if(source.goals[function.index], std::back_inserter(open), [&](Goal goal) {
            const Site& site = source.unit().site_of(goal);
            return !source.covered.contains(goal) && (site.is_branch(goal) || site.kind == SiteKind::Entry);
        });
    }
    return all;
}

double count_of(std::size_t count) {
    return static_cast<double>(std::max<std::size_t>(count, 1));
}

}  // namespace

SearchRound first_round(std::vector<SourceWork>& sources, const DiscoveryOptions& options) {
    SearchRound round{.part_of_time = 0.5};
    for (SourceWork& source : sources) {
        for (FunctionWork& function : source.functions) {
            if (!can_search(function, options)) continue;
            SearchTurn turn{&source, &function, lacking_goals(source, function)};
            if (!function.is_finished || !turn.wanted.empty()) round.turns.push_back(std::move(turn));
        }
    }
    order_for_lending(round);
    // Those that no call has had time for go first. Leaves and small functions leave time over for the rest.
    if (std::isfinite(options.most_seconds)) {
        std::ranges::stable_sort(round.turns, {},
                                 [](const SearchTurn& turn) { return turn.function->earlier_tries; });
    }
    return round;
}

SearchRound later_round(std::vector<SourceWork>& sources, const DiscoveryOptions& options) {
    SearchRound growing{.part_of_time = 0.5};
    SearchRound stalled;
    for (SourceWork& source : sources) {
        const std::vector<std::vector<Goal>> left = branches_left_to_callers(source);
        for (FunctionWork& function : source.functions) {
            if (!can_search(function, options)) continue;
            if (!source.unit().functions[function.index].is_static) {
                for (const std::size_t callee : function.callees)
                    function.wanted.insert(left[callee].begin(), left[callee].end());
            }
            SearchTurn turn{&source, &function, lacking_goals(source, function),
                            function.is_finished ? patience_of_callers : 1};
            if (function.is_finished && turn.wanted.empty()) continue;
            turn.weight = count_of(turn.wanted.size());
            (function.is_stalled || turn.wanted.empty() ? stalled : growing).turns.push_back(std::move(turn));
        }
    }
    SearchRound& round = growing.turns.empty() ? stalled : growing;
    std::ranges::stable_sort(round.turns, std::greater{}, &SearchTurn::weight);
    return std::move(round);
}

void TimeBudget::begin(const SearchRound& round) {
    const double now = elapsed();
    end_of_round_ = now + ((seconds_ - now) * round.part_of_time);
    weight_left_ = 0;
    for (const SearchTurn& turn : round.turns) weight_left_ += turn.weight;
}

std::optional<double> TimeBudget::grant(const SearchTurn& turn) {
    const double part = std::min(1.0, jobs_ * turn.weight / weight_left_);
    weight_left_ -= turn.weight;
    if (is_used()) return std::nullopt;
    return std::max(shortest_turn, (part * (end_of_round_ - elapsed())) - usual_overhead());
}

void TimeBudget::charge(double overhead) {
    overheads_ += std::max(overhead, 0.0);
    ++charges_;
}

double TimeBudget::elapsed() const {
    return Seconds(Clock::now() - start_).count() - std::min(overheads_ / jobs_, most_forgiven_seconds);
}

double TimeBudget::usual_overhead() const {
    return overheads_ / jobs_ < most_forgiven_seconds ? 0 : overheads_ / charges_;
}

bool TimeBudget::is_used() const {
    return elapsed() >= seconds_;
}

}  // namespace assay
