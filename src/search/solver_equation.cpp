// Where no slope leads to the target, the gap may still follow a rule that a few samples give away. Each
// method assumes one kind of rule, and the code under test has the last word on what it computes.

#include <algorithm>
#include <array>

#include "search/solver.h"

namespace assay {
namespace {

bool is_operand(const Unknown& unknown, const Value& point, const Distance& distance) {
    if (unknown.is_number()) return false;
    const std::optional<long double> held = unknown.dial.get(point);
    // The code may read a byte as signed.
    return held == distance.left || held == distance.left + 256;
}

}  // namespace

bool Solver::solve_equation(Position& position, Target target, const std::vector<Dial>& dials) {
    constexpr std::array methods = {&Solver::solve_by_congruence, &Solver::solve_by_bits,
                                    &Solver::solve_by_columns,    &Solver::solve_by_factors,
                                    &Solver::solve_by_multiples,  &Solver::solve_by_sweep};
    if (!compares_integers(target.site())) return false;
    Remedy& remedy = remedies_[target.goal];

    const std::span<const Encoding> readings = all_readings();
    std::size_t reading = random_.one_in(4) ? 0 : random_.below(readings.size());
    if (remedy.reading && remedy.failures % 2 == 0) reading = *remedy.reading;
    Unknowns unknowns = unknowns_of(dials, readings[reading], position.point);
    if (std::ranges::all_of(unknowns, &Unknown::is_number)) {
        reading = 0;
        unknowns = unknowns_of(dials, readings[reading], position.point);
    }
    unknowns = live_unknowns(position, target, rank_unknowns(std::move(unknowns), target.goal));
    if (unknowns.empty()) return false;

    const std::size_t first = remedy.reading ? remedy.method : random_.below(2);
    for (std::size_t count = 0; count < methods.size() && has_budget(); ++count) {
        const std::size_t method = (first + count) % methods.size();
        if (!(this->*methods[method])(position, target, unknowns)) continue;
        has_solved_equation_ = true;
        remedy.method = method;
        remedy.reading = reading;
        return true;
    }
    return false;
}

/// What met the goal before comes first, and what other decisions read comes last.
Unknowns Solver::rank_unknowns(Unknowns unknowns, Goal goal) {
    std::erase_if(unknowns, [&](const Unknown& unknown) { return is_frozen(unknown.dial); });
    // Checks mostly stand at the end.
    if (random_.one_in(3)) {
        random_.sample(unknowns, unknowns.size());
    } else {
        std::ranges::reverse(unknowns);
    }
    const std::vector<Dial>& helpful = remedies_[goal].dials;
    std::ranges::stable_partition(
        unknowns, [&](const Unknown& unknown) { return overlaps_any(unknown.dial, helpful); });
    std::ranges::stable_partition(
        unknowns, [&](const Unknown& unknown) { return !overlaps_any(unknown.dial, reserved_); });
    return unknowns;
}

/// The first few that move the gap, none of which overlap.
Unknowns Solver::live_unknowns(const Position& position, Target target, const Unknowns& unknowns) {
    constexpr std::size_t most_live = 10;
    constexpr std::size_t most_doubtful = 3;
    constexpr std::size_t most_probed = 48;
    Unknowns live;
    Unknowns doubtful;
    std::vector<Dial> taken;
    for (const Unknown& unknown : std::span(unknowns).first(std::min(unknowns.size(), most_probed))) {
        if (live.size() == most_live || !has_budget()) break;
        if (overlaps_any(unknown.dial, taken)) continue;
        // A mask can hide a small step, and a test of the range can stop a large one.
        const Integer here = unknown.get(position.point).value_or(0);
        const Integer anywhere = random_.bits() % (unknown.highest() + 1);
        Position next = shift(position, unknown, anywhere - here, target, Repair::Checks);
        const auto has_moved = [&] { return next.event && next.gap() != position.gap(); };
        const bool is_ignored = next.event && !has_moved();
        if (!has_moved()) {
            const bool goes_up = here == unknown.lowest() || (here != unknown.highest() && random_.one_in(2));
            next = shift(position, unknown, goes_up ? 1 : -1, target, Repair::Checks);
        }
        if (has_moved()) {
            // A byte that is compared as it stands is no equation, and substitution has had its turn.
            if (depth_ == 0 && is_operand(unknown, position.point, position.distance) &&
                is_operand(unknown, next.point, next.distance) && !random_.one_in(4))
                return {};
            live.push_back(unknown);
            taken.push_back(unknown.dial);
        } else if (unknown.is_number() && !(is_ignored && next.event) && doubtful.size() < most_doubtful) {
            doubtful.push_back(unknown);
        }
    }
    live.insert(live.end(), doubtful.begin(), doubtful.end());
    return live;
}

Solver::Position Solver::shift(const Position& from, const Unknown& unknown, Integer by, Target target,
                               Repair repair) {
    const std::optional<Integer> here = unknown.get(from.point);
    if (!here || !unknown.admits(*here + by) || !has_budget()) return {};
    return step(from, unknown.turn_to(*here + by), target, repair);
}

bool Solver::try_changes(Position& position, std::span<const Change> changes, Target target) {
    if (!has_budget()) return false;
    Position next = step(position, changes, target, Repair::Checks);
    if (next.is_met) position = std::move(next);
    return position.is_met;
}

/// A check digit or a check byte has so few values that its rule does not matter.
bool Solver::solve_by_sweep(Position& position, Target target, const Unknowns& unknowns) {
    constexpr int most_values = 256;
    constexpr int most_misses = 8;
    if (!tests_equality(target.site()) || magnitude_of(position.distance.whole_gap()) >= most_values)
        return false;
    int values = 0;
    for (const Unknown& unknown : unknowns) {
        for (const int direction : {1, -1}) {
            // Steps that miss the site or leave the gap as it is show that there is nothing more this way.
            for (int by = direction, misses = 0; misses < most_misses && values < most_values;
                 by += direction) {
                Position next = shift(position, unknown, by, target, Repair::None);
                if (next.is_met) {
                    position = std::move(next);
                    return true;
                }
                const bool is_near = next.event && magnitude_of(next.distance.whole_gap()) < most_values;
                misses = is_near && next.gap() != position.gap() ? 0 : misses + 1;
                values += is_near ? 1 : 0;
            }
        }
    }
    return false;
}

}  // namespace assay
