#include "search/solver.h"

#include <algorithm>
#include <cmath>

namespace assay {
namespace {

constexpr std::size_t most_substitutions = 16;
constexpr std::size_t most_dials = 40;
constexpr unsigned most_secant_steps = 14;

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
    last_try_ = trials_.tries() + std::min<std::uint64_t>(400, 80 + (40 * std::uint64_t{approach.attempts}));
    last_cost_ = trials_.cost() + (20 * trials_.step_limit());
    frozen_.clear();
    most_growth_ = std::size_t{200} << std::min(2 * approach.attempts, 20U);

    Target target{goal, approach.visit};
    Position position = choose_start(goal, approach, target);
    if (position.event && approach.attempts % 4 == 2) move_to_divisor(position, target);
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
        if (Position moved = visit(std::move(point), target); moved.event) start = std::move(moved);
    }
    return start;
}

/// A product can equal a constant only if each factor divides it, which no slope leads to.
void Solver::move_to_divisor(Position& position, Target target) {
    constexpr std::int64_t largest_factor = 5000;
    const auto [product, constant, margin] = position.distance;
    const bool is_exact = margin == 0 && site_of(target.goal).relation <= Relation::NotEqual &&
                          site_of(target.goal).operands != Operands::Real;
    if (!is_exact || std::abs(constant) < 4 || std::abs(constant) > 9e18L) return;
    std::vector<Dial> factors = dials_of(slots_of(trials_.space().shape(), position.point), position.point);
    std::erase_if(factors, [&](const Dial& dial) {
        const long double value = dial.get(position.point).value_or(0);
        return dial.kind != Dial::Kind::Number || !(std::abs(value) > 1) || std::fmod(product, value) != 0;
    });
    if (factors.empty()) return;
    std::vector<std::int64_t> divisors;
    for (std::int64_t divisor = 2; divisor < largest_factor; ++divisor) {
        if (static_cast<std::int64_t>(constant) % divisor == 0) divisors.push_back(divisor);
    }
    if (divisors.empty()) return;
    const Dial& dial = random_.among(factors);
    position = step(position, Turn{dial, static_cast<long double>(random_.among(divisors))}, target, true);
    frozen_.push_back(dial);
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
    for (bool has_improved = true; has_improved && !position.is_met && has_budget();) {
        const std::vector<Slot> slots = slots_of(trials_.space().shape(), position.point);
        if (substitute(position, target, slots)) break;
        std::vector<Dial> dials = dials_of(slots, position.point);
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
        const Turn* turn = std::get_if<Turn>(&change);
        if (!has_budget() || (turn != nullptr && is_frozen(turn->dial))) continue;
        Position next = step(position, change, target, !std::holds_alternative<Toggle>(change));
        if (!next.is_met) continue;
        position = std::move(next);
        return true;
    }
    return false;
}

std::optional<Solver::Position> Solver::feel_slope(const Position& position, Target target, const Dial& dial,
                                                   long double start) {
    const long double unit = dial.is_real() ? std::max(std::abs(start), 1.0L) / 1024 : 1;
    const bool is_wide = dial.kind == Dial::Kind::Number || dial.kind == Dial::Kind::Decimal;
    // A division or a shift can hide a small step.
    for (const long double stride : {unit, unit * 64, unit * 65536 * 16}) {
        Position next = step(position, Turn{dial, start + stride}, target, false);
        if (!next.event || dial.get(next.point) == start)
            next = step(position, Turn{dial, start - stride}, target, false);
        if (!next.event && stride == unit && depth_ == 0 && is_wide)
            next = step(position, Turn{dial, start + stride}, target, true);
        if (!next.event) break;
        if (next.is_met || next.gap() != position.gap()) return next;
        if (!is_wide || !random_.one_in(2)) break;
    }
    return std::nullopt;
}

bool Solver::descend(Position& position, Target target, const Dial& dial) {
    const std::optional<long double> start = dial.get(position.point);
    if (!start || !std::isfinite(*start) || !std::isfinite(position.gap())) return false;
    std::optional<Position> other = feel_slope(position, target, dial, *start);
    const long double first_gap = std::abs(position.gap());
    unsigned setbacks = 0;
    for (unsigned count = 0; other; ++count) {
        if (other->is_met || std::abs(other->gap()) < std::abs(position.gap())) {
            std::swap(position, *other);
        } else if (count != 0 && ++setbacks == 2) {
            break;
        }
        const long double here = dial.get(position.point).value_or(0);
        const long double run = here - dial.get(other->point).value_or(here);
        if (position.is_met || count == most_secant_steps || !has_budget() || run == 0 ||
            position.gap() == other->gap())
            break;
        long double stride = -position.gap() * run / (position.gap() - other->gap());
        if (!std::isfinite(stride)) break;
        if (!dial.is_real() && std::abs(stride) < 1) stride = std::copysign(1.0L, stride);
        Position next = step(position, Turn{dial, here + stride}, target, true);
        for (unsigned halvings = 0; !next.event && halvings < 3 && (dial.is_real() || std::abs(stride) >= 2);
             ++halvings) {
            stride /= 2;
            next = step(position, Turn{dial, here + stride}, target, false);
        }
        other = next.event ? std::optional(std::move(next)) : std::nullopt;
    }
    return position.is_met || std::abs(position.gap()) < first_gap;
}

bool Solver::is_frozen(const Dial& dial) const {
    return std::ranges::any_of(frozen_, [&](const Dial& frozen) { return frozen.overlaps(dial); });
}

}  // namespace assay
