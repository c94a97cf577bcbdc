// A step towards a target can turn an earlier decision away from it. The solver then treats that one as a
// target.

#include <algorithm>

#include "search/solver.h"

namespace assay {

Solver::Position Solver::step(const Position& from, std::span<const Change> changes, Target target,
                              Repair repair) {
    Value point = from.point;
    for (const Change& change : changes) apply_change(change, point);
    if (complexity(point) > complexity(from.point) + most_growth_) return {};
    Position next = visit(std::move(point), target);
    if (next.event ? !next.is_met : repair == Repair::None) return next;

    const std::size_t frozen_before = frozen_.size();
    for (const Change& change : changes) {
        if (const std::optional<Dial> dial = dial_of(change)) frozen_.push_back(*dial);
    }
    repair_guards(from, next, target, repair);
    if (next.is_met) remember(target.goal, std::span(frozen_).subspan(frozen_before));
    frozen_.resize(frozen_before);
    return next;
}

void Solver::repair_guards(const Position& from, Position& next, Target target, Repair repair) {
    constexpr std::size_t deepest_repair = 2;
    constexpr unsigned most_guards = 4;
    for (unsigned count = 0; count < most_guards && !next.event && depth_ < deepest_repair; ++count) {
        // The last decision to differ is usually the check that returned early. Inside a loop it can be the
        // first.
        std::optional<Target> guard = last_broken_guard(from, next);
        const bool is_at_check = guard && is_check(next, *guard);
        if (repair == Repair::Checks && count == 0 && !is_at_check) return;
        if (!guard || (!(is_at_check && is_thorough_) && random_.one_in(4)))
            guard = first_broken_guard(from, next);
        if (!guard) return;
        const bool is_repaired = repair_guard(from, next, *guard);
        assess(next, target);
        if (!is_repaired) return;
    }
}

bool Solver::repair_guard(const Position& from, Position& next, Target guard) {
    constexpr std::uint64_t tries_per_guard = 40;
    constexpr std::uint64_t tries_per_check = 300;
    Remedy& remedy = remedies_[guard.goal];
    const std::uint64_t last_try = last_try_;
    const bool was_thorough = is_thorough_;
    // Most guards cannot be repaired at all, so one that keeps failing gets the effort ever more rarely.
    is_thorough_ = is_thorough_ && is_check(next, guard) && random_.one_in(1 + (remedy.failures / 2));
    last_try_ = std::min(last_try, trials_.tries() + (is_thorough_ ? tries_per_check : tries_per_guard));

    // Any part of the input can put a checksum right, but should not be one that a later decision reads.
    const std::size_t reserved_before = reserved_.size();
    for (std::size_t index = from.event.value_or(0); is_thorough_ && index > 0; --index) {
        const Goal later = from.log.events[index - 1].goal;
        if (later == guard.goal) break;
        if (const auto known = remedies_.find(later); known != remedies_.end())
            reserved_.insert(reserved_.end(), known->second.dials.begin(), known->second.dials.end());
    }

    ++depth_;
    assess(next, guard);
    const bool is_repaired = solve(next, guard);
    --depth_;
    if (is_thorough_) remedy.failures = is_repaired ? 0 : remedy.failures + 1;
    reserved_.resize(reserved_before);
    is_thorough_ = was_thorough;
    last_try_ = last_try;
    return is_repaired;
}

std::optional<Solver::Target> Solver::last_broken_guard(const Position& before, const Position& after) {
    const auto good = std::span(before.log.events).first(before.event.value_or(0));
    const std::vector<Event>& bad = after.log.events;
    for (auto event = bad.rbegin(); event != bad.rend(); ++event) {
        const auto earlier = std::find_if(good.rbegin(), good.rend(),
                                          [&](const Event& other) { return other.site == event->site; });
        if (earlier != good.rend() && earlier->goal != event->goal)
            return Target{earlier->goal, event->visit};
    }
    return std::nullopt;
}

std::optional<Solver::Target> Solver::first_broken_guard(const Position& before, const Position& after) {
    const auto good = std::span(before.log.events).first(before.event.value_or(0));
    const std::vector<Event>& bad = after.log.events;
    const auto [was, is] = std::ranges::mismatch(good, bad, {}, &Event::goal, &Event::goal);
    if (was == good.end() || is == bad.end() || was->site != is->site) return std::nullopt;
    return Target{was->goal, is->visit};
}

/// Whether the guard wants two numbers to be equal, and neither is simply what the last step wrote.
bool Solver::is_check(const Position& after, Target guard) const {
    if (!tests_equality(guard.site())) return false;
    const auto event = std::ranges::find_if(after.log.events, [&](const Event& other) {
        return other.site == guard.site().first_goal && other.visit == guard.visit;
    });
    if (event == after.log.events.end()) return false;
    const Distance distance = distance_to(guard.site(), guard.goal, *event);
    if (distance.margin != 0) return false;
    if (frozen_.empty() || frozen_.back().width > 1) return true;
    const std::optional<long double> written = frozen_.back().get(after.point);
    return written != distance.left && written != distance.right;
}

void Solver::remember(Goal goal, std::span<const Dial> dials) {
    constexpr std::size_t most_remembered = 8;
    std::vector<Dial>& known = remedies_[goal].dials;
    for (const Dial& dial : dials) {
        std::erase_if(known, [&](const Dial& other) { return other.overlaps(dial); });
        if (known.size() == most_remembered) known.erase(known.begin());
        known.push_back(dial);
    }
}

}  // namespace assay
