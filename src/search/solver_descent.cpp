// Follows the gap along one dial, by the secant method.

#include <algorithm>
#include <cmath>

#include "search/solver.h"

namespace assay {
namespace {

constexpr unsigned most_secant_steps = 14;

bool is_wide(const Dial& dial) {
    return dial.kind == Dial::Kind::Number || dial.kind == Dial::Kind::Decimal;
}

}  // namespace

/// A number that carries its own check digit cannot be repaired by other means, but a neighbour passes.
Solver::Position Solver::step_near(const Position& from, const Turn& turn, Target target, Repair repair) {
    constexpr int most_neighbours = 20;
    Position next = step(from, turn, target, repair);
    if (next.event || !is_thorough_ || !is_wide(turn.dial) || turn.dial.is_real()) return next;
    const std::optional<Target> guard = last_broken_guard(from, next);
    if (!guard || !is_check(next, *guard)) return next;
    assess(next, *guard);
    if (std::abs(next.gap()) > most_neighbours) return {};
    for (int distance = 1; distance <= most_neighbours && has_budget(); ++distance) {
        next = step(from, Turn{turn.dial, turn.number + distance}, target, Repair::None);
        if (next.event) return next;
    }
    return {};
}

std::optional<Solver::Position> Solver::feel_slope(const Position& position, Target target, const Dial& dial,
                                                   long double start) {
    const long double unit = dial.is_real() ? std::max(std::abs(start), 1.0L) / 1024 : 1;
    // A division or a shift can hide a small step.
    for (const long double stride : {unit, unit * 64, std::max(unit * 65536 * 16, std::abs(start) / 64)}) {
        Position next = step(position, Turn{dial, start + stride}, target, Repair::None);
        if (!next.event || dial.get(next.point) == start)
            next = step(position, Turn{dial, start - stride}, target, Repair::None);
        const bool repairs_all = stride == unit && depth_ == 0 && is_wide(dial);
        if (!next.event && (repairs_all || is_thorough_)) {
            next = step_near(position, Turn{dial, start + stride}, target,
                             repairs_all ? Repair::All : Repair::Checks);
        }
        if (!next.event) break;
        if (next.is_met || next.gap() != position.gap()) return next;
        if (!is_wide(dial) || (!is_thorough_ && random_.one_in(2))) break;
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
        Position next = step_near(position, Turn{dial, here + stride}, target, Repair::All);
        for (unsigned halvings = 0; !next.event && halvings < 3 && (dial.is_real() || std::abs(stride) >= 2);
             ++halvings) {
            stride /= 2;
            next = step(position, Turn{dial, here + stride}, target, Repair::None);
        }
        other = next.event ? std::optional(std::move(next)) : std::nullopt;
    }
    return position.is_met || std::abs(position.gap()) < first_gap;
}

}  // namespace assay
