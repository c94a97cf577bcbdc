#include "search/solver.h"

#include <algorithm>
#include <utility>

namespace assay {
namespace {

constexpr std::size_t most_substitutions = 16;
constexpr std::size_t most_dials = 40;

const Site& site_of(Goal goal) {
    return *current_trace.sites[goal];
}

}  // namespace

bool Solver::attempt_next() {
    auto& approaches = trials_.archive().approaches();
    if (approaches.empty()) return false;
    const auto urgency = [&](const auto& open) {
        return (open.second.attempts + 1) * (trials_.archive().is_wanted(open.first) ? 1 : 3);
    };
    const auto chosen = std::ranges::min_element(approaches, {}, urgency);
    const Goal goal = chosen->first;
    const Archive::Approach approach = chosen->second;
    ++chosen->second.attempts;
    // Most code has no equations, and pays for them less often.
    is_thorough_ = has_solved_equation_ ? approach.attempts % 2 == 1 : approach.attempts % 4 == 3;
    const std::uint64_t tries = std::min<std::uint64_t>(400, 80 + (40 * std::uint64_t{approach.attempts}));
    last_try_ = trials_.tries() + (is_thorough_ ? 4 * tries : tries);
    last_cost_ = trials_.cost() + ((is_thorough_ ? 40 : 20) * trials_.step_limit());
    frozen_.clear();
    most_growth_ = std::size_t{200} << std::min(2 * approach.attempts, 20U);

    Target target{goal, approach.visit};
    Position position = choose_start(goal, approach, target);
    if (position.event) solve(position, target);
    return true;
}

Solver::Position Solver::choose_start(Goal goal, const Archive::Approach& approach, Target& target) {
    Position start = visit(approach.point, target);
    if (approach.attempts == 0) return start;
    // The closest input may be a dead end, so later attempts start from others that come to the site.
    const Goal first = site_of(goal).first_goal;
    const auto is_at_site = [&](Goal reached) { return site_of(reached).first_goal == first; };
    for (unsigned draws = random_.one_in(2) ? 8 : 0; draws > 0; --draws) {
        const Entry& entry = random_.among(trials_.archive().entries());
        if (!std::ranges::any_of(entry.goals, is_at_site)) continue;
        target.visit = static_cast<std::uint32_t>(random_.below(6));
        start = visit(entry.point, target);
        break;
    }
    const std::vector<Slot> slots = slots_of(trials_.space().shape(), start.point);
    for (std::size_t draws = approach.attempts > 1 ? 1 + random_.below(8) : 0; draws > 0; --draws) {
        Value point = start.point;
        mutator_.mutate(point, slots);
        Position moved = visit(std::move(point), target);
        if (is_thorough_ && start.event && draws == 1) repair_guards(start, moved, target, Repair::Checks);
        if (moved.event) start = std::move(moved);
    }
    return start;
}

Solver::Position Solver::visit(Value point, Target target) {
    trials_.attempt(point);
    Position position{.point = std::move(point), .log = current_trace.log};
    assess(position, target);
    return position;
}

void Solver::assess(Position& position, Target target) {
    const Site& site = site_of(target.goal);
    const std::vector<Event>& events = position.log.events;
    position.event.reset();
    for (std::size_t index = 0; index < events.size(); ++index) {
        if (events[index].site == site.first_goal && events[index].visit <= target.visit)
            position.event = index;
    }
    position.is_met = position.event && events[*position.event].goal == target.goal;
    if (position.event) position.distance = distance_to(site, target.goal, events[*position.event]);
}

bool Solver::solve(Position& position, Target target) {
    // Behind a check, equations can use up a budget that a slope would have needed.
    bool may_be_equation = is_thorough_ && (depth_ > 0 || !random_.one_in(4));
    for (bool has_improved = true; has_improved && !position.is_met && has_budget();) {
        const std::vector<Slot> slots = slots_of(trials_.space().shape(), position.point);
        if (follow_rule(position, target, slots) || substitute(position, target, slots)) break;
        std::vector<Dial> dials = dials_of(slots, position.point);
        if (std::exchange(may_be_equation, false) &&
            (solve_by_length(position, target, slots) || solve_equation(position, target, dials)))
            break;
        random_.sample(dials, dials.size());
        // Single bytes are many, and each matters less.
        std::ranges::stable_partition(dials, [](const Dial& dial) {
            return dial.kind != Dial::Kind::LittleEndian && !dial.slot.is_filler;
        });
        has_improved = false;
        for (std::size_t index = 0;
             index < std::min(dials.size(), most_dials) && !position.is_met && has_budget(); ++index) {
            if (!is_frozen(dials[index]) && descend(position, target, dials[index])) has_improved = true;
        }
    }
    return position.is_met;
}

bool Solver::substitute(Position& position, Target target, const std::vector<Slot>& slots) {
    const Site& site = site_of(target.goal);
    std::vector<Change> changes;
    add_substitutions(site, position.distance, slots, position.point, changes);
    random_.sample(changes, most_substitutions);
    std::ranges::stable_partition(changes, [&](const Change& change) {
        return depth_ > 0 && overlaps_any(*dial_of(change), remedies_[target.goal].dials);
    });
    std::vector<Change> of_texts;
    for (const TextEvent& text : position.log.texts) {
        if (text.position == position.event)
            add_substitutions(text, random_.bits(), slots, position.point, of_texts);
    }
    random_.sample(of_texts, most_substitutions);
    changes.insert(changes.begin(), of_texts.begin(), of_texts.end());
    if (site.operands == Operands::Pointer) {
        for (const Slot& slot : slots) {
            if (slot.shape->is_block() && slot.shape->may_be_null) changes.emplace_back(Toggle{slot});
        }
    }
    for (const Change& change : changes) {
        const std::optional<Dial> dial = dial_of(change);
        if (!has_budget() || (dial && is_frozen(*dial))) continue;
        Position next = step(position, change, target, dial ? Repair::All : Repair::None);
        if (!next.is_met) continue;
        position = std::move(next);
        return true;
    }
    return false;
}

}  // namespace assay
