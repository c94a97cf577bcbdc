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
        if (repair == Repair::Checks && count == 0 && (!is_at_check || has_changed_check_field(*guard)))
            return;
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
    constexpr std::size_t most_reserved = 64;
    Remedy& remedy = remedies_[guard.goal];
    const std::uint64_t last_try = last_try_;
    const bool was_thorough = is_thorough_;
    // Most guards cannot be repaired at all, so one that keeps failing gets the effort ever more rarely.
    const bool is_passed_over = was_thorough && !random_.one_in(1 + (remedy.failures / 2));
    is_thorough_ = was_thorough && !is_passed_over && is_check(next, guard);
    last_try_ = std::min(last_try, trials_.tries() + (is_thorough_ ? tries_per_check : tries_per_guard));

    // Any part of the input can put a checksum right, but should not be one that a later decision reads.
    const std::size_t reserved_before = reserved_.size();
    for (std::size_t index = from.event.value_or(0);
         is_thorough_ && index > 0 && reserved_.size() < reserved_before + most_reserved; --index) {
        const Goal later = from.log.events[index - 1].goal;
        if (later == guard.goal) break;
        if (const auto known = remedies_.find(later); known != remedies_.end())
            reserved_.insert(reserved_.end(), known->second.dials.begin(), known->second.dials.end());
    }

    ++depth_;
    assess(next, guard);
    const bool is_repaired = solve(next, guard);
    --depth_;
    if (was_thorough && !is_passed_over) ++remedy.failures;
    if (is_repaired) remedy.failures = 0;
    reserved_.resize(reserved_before);
    is_thorough_ = was_thorough;
    last_try_ = last_try;
    return is_repaired;
}

/// Meets the target in one step, if the rule that was found for it still holds.
bool Solver::follow_rule(Position& position, Target target, const std::vector<Slot>& slots) {
    const std::optional<Rule>& rule = remedies_[target.goal].rule;
    if (!rule) return false;
    const auto is_free = [&](const Unknown& unknown) {
        const Slot& own = unknown.dial.slot;
        const auto is_own = [&](const Slot& slot) {
            return slot.path == own.path && slot.shape == own.shape;
        };
        return !is_frozen(unknown.dial) && !overlaps_any(unknown.dial, reserved_) &&
               std::ranges::any_of(slots, is_own) && unknown.get(position.point);
    };
    if (!std::ranges::all_of(rule->unknowns, is_free)) return false;
    const std::vector<Change> changes = rule->changes_for(position.distance, position.point);
    return !changes.empty() && try_changes(position, changes, target);
}

/// The very last may only pass on the verdict of a check before it. Then its repairs fail, and that one is
/// chosen.
std::optional<Solver::Target> Solver::last_broken_guard(const Position& before, const Position& after) {
    constexpr unsigned most_candidates = 3;
    const auto good = std::span(before.log.events).first(before.event.value_or(0));
    const std::vector<Event>& bad = after.log.events;
    std::optional<Target> best;
    unsigned candidates = 0;
    for (auto event = bad.rbegin(); event != bad.rend() && candidates < most_candidates; ++event) {
        const auto earlier = std::find_if(good.rbegin(), good.rend(),
                                          [&](const Event& other) { return other.site == event->site; });
        if (earlier == good.rend() || earlier->goal == event->goal) continue;
        const Target guard{earlier->goal, event->visit};
        const bool is_in_loop = earlier->visit != event->visit || event->visit > 2;
        const bool is_better = best && !is_in_loop && is_check(after, guard) &&
                               remedies_[guard.goal].failures < remedies_[best->goal].failures;
        if (!best || is_better) best = guard;
        if (!is_thorough_ || remedies_[best->goal].failures == 0) break;
        ++candidates;
    }
    return best;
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

/// A probe of the part that repairs a check would only move the check into the payload. Rarely it is let
/// through, since that part was a guess.
bool Solver::has_changed_check_field(Target guard) {
    const std::optional<Rule>& rule = remedies_[guard.goal].rule;
    const auto is_changed = [&](const Unknown& unknown) { return unknown.dial.overlaps(frozen_.back()); };
    return !frozen_.empty() && rule && std::ranges::any_of(rule->unknowns, is_changed) && !random_.one_in(16);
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
