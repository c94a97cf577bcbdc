// A step towards a target can turn an earlier decision away from it. The solver then treats that one as a
// target.

#include <algorithm>

#include "search/solver.h"

namespace assay {

Solver::Position Solver::step(const Position& from, const Change& change, Target target, bool may_repair) {
    constexpr std::size_t deepest_repair = 2;
    constexpr unsigned most_guards = 4;
    constexpr std::uint64_t tries_per_guard = 40;
    Value point = from.point;
    apply_change(change, point);
    if (complexity(point) > complexity(from.point) + most_growth_) return {};
    Position next = visit(std::move(point), target);
    if (next.event || !may_repair || depth_ == deepest_repair) return next;

    const std::size_t frozen_before = frozen_.size();
    const std::uint64_t last_try = last_try_;
    if (const Turn* turn = std::get_if<Turn>(&change)) frozen_.push_back(turn->dial);
    ++depth_;
    for (unsigned count = 0; count < most_guards && !next.event; ++count) {
        const std::optional<Target> guard = broken_guard(from, next);
        if (!guard) break;
        last_try_ = std::min(last_try, trials_.tries() + tries_per_guard);
        assess(next, *guard);
        const bool is_repaired = solve(next, *guard);
        assess(next, target);
        if (!is_repaired) break;
    }
    --depth_;
    last_try_ = last_try;
    frozen_.resize(frozen_before);
    return next;
}

std::optional<Solver::Target> Solver::broken_guard(const Position& before, const Position& after) {
    const auto good = std::span(before.log.events).first(before.event.value_or(0));
    const std::vector<Event>& bad = after.log.events;
    // The last decision to differ is usually the check that returned early. Inside a loop it can be the
    // first.
    if (!random_.one_in(4)) {
        for (auto event = bad.rbegin(); event != bad.rend(); ++event) {
            const auto earlier = std::find_if(good.rbegin(), good.rend(),
                                              [&](const Event& other) { return other.site == event->site; });
            if (earlier != good.rend() && earlier->goal != event->goal)
                return Target{earlier->goal, event->visit};
        }
    }
    const auto [was, is] = std::ranges::mismatch(good, bad, {}, &Event::goal, &Event::goal);
    if (was == good.end() || is == bad.end() || was->site != is->site) return std::nullopt;
    return Target{was->goal, is->visit};
}

}  // namespace assay
