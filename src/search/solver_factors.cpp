// A product or a sum of squares equals a constant only at scattered points, which no slope leads to.

#include <algorithm>
#include <array>

#include "search/solver.h"

namespace assay {

bool Solver::solve_by_factors(Position& position, Target target, const Unknowns& unknowns) {
    constexpr std::size_t most_factors = 4;
    constexpr unsigned most_rounds = 6;
    if (!tests_equality(target.site()) || unknowns.size() < 2) return false;
    Unknowns factors = unknowns;
    factors.resize(std::min(factors.size(), most_factors));
    const auto product = static_cast<Integer>(position.distance.left);
    for (unsigned round = 0; round < (factors.size() > 2 ? most_rounds : 1) && has_budget(); ++round) {
        random_.sample(factors, factors.size());
        // Two factors are solved for. Any others have to divide the constant already.
        std::vector<Change> changes;
        auto rest = static_cast<std::uint64_t>(magnitude_of(position.distance.wanted_left()));
        for (const Unknown& factor : std::span(factors).subspan(2)) {
            const Integer value = factor.get(position.point).value_or(0);
            if (value == 0 || product % value != 0 || rest == 0) continue;
            std::uint64_t cost = trials_.cost();
            std::vector<std::uint64_t> divisors = divisors_of(rest, cost);
            trials_.set_cost(cost);
            std::erase_if(divisors, [&](std::uint64_t divisor) { return !factor.admits(divisor); });
            if (divisors.empty()) continue;
            const std::uint64_t divisor = random_.among(divisors);
            changes.emplace_back(factor.turn_to(divisor));
            rest /= divisor;
        }
        if (changes.empty() && round > 1) continue;
        Position start = changes.empty() ? position : step(position, changes, target, Repair::Checks);
        if (!start.event || !(start.is_met || solve_pair(start, target, factors[0], factors[1]))) continue;
        position = std::move(start);
        return true;
    }
    return false;
}

bool Solver::solve_pair(Position& position, Target target, const Unknown& first, const Unknown& second) {
    constexpr std::size_t most_tried_roots = 12;
    const std::optional<Integer> x = first.get(position.point);
    const std::optional<Integer> y = second.get(position.point);
    const std::optional<Conic> conic = fit_conic(position, target, first, second);
    if (!x || !y || !conic) return false;
    std::uint64_t cost = trials_.cost();
    std::vector<Conic::Point> roots = conic->roots(-*x, cost);
    trials_.set_cost(cost);
    std::erase_if(
        roots, [&](Conic::Point root) { return !first.admits(*x + root.x) || !second.admits(*y + root.y); });
    random_.sample(roots, roots.size());
    // The guards that this input passes are more likely to pass numbers of the same sign.
    std::ranges::stable_partition(roots, [&](Conic::Point root) {
        return (*x + root.x < 0) == (*x < 0) && (*y + root.y < 0) == (*y < 0);
    });
    return std::ranges::any_of(
        std::span(roots).first(std::min(roots.size(), most_tried_roots)), [&](Conic::Point root) {
            const std::array<Change, 2> changes = {first.turn_to(*x + root.x), second.turn_to(*y + root.y)};
            return try_changes(position, changes, target);
        });
}

/// Twice the gap, in terms of how far the two unknowns move. Doubling keeps the coefficients whole.
std::optional<Conic> Solver::fit_conic(const Position& position, Target target, const Unknown& first,
                                       const Unknown& second) {
    const Integer x = first.get(position.point).value_or(0);
    const Integer y = second.get(position.point).value_or(0);
    const Integer gap = position.distance.whole_gap();
    bool is_lost = false;
    const auto rise = [&](Integer along_x, Integer along_y) -> Integer {
        is_lost = is_lost || !first.admits(x + along_x) || !second.admits(y + along_y) || !has_budget();
        if (is_lost) return 0;
        const std::array<Change, 2> changes = {first.turn_to(x + along_x), second.turn_to(y + along_y)};
        const Position next = step(position, changes, target, Repair::Checks);
        is_lost = !next.event;
        return next.distance.whole_gap() - gap;
    };
    // The input may lie at the edge of a range, so the samples keep to one side of it.
    for (const auto [right, up] : {Conic::Point{1, 1}, {-1, -1}, {1, -1}, {-1, 1}}) {
        is_lost = false;
        const Integer by_x = rise(right, 0);
        const Integer by_y = rise(0, up);
        Conic conic{.constant = 2 * gap};
        conic.xx = rise(2 * right, 0) - (2 * by_x);
        conic.yy = rise(0, 2 * up) - (2 * by_y);
        conic.xy = 2 * (rise(right, up) - by_x - by_y) * right * up;
        conic.x = ((2 * by_x) - conic.xx) * right;
        conic.y = ((2 * by_y) - conic.yy) * up;
        const Conic::Point test{5 * right, 3 * up};
        const bool fits = conic.at(test) == 2 * (gap + rise(test.x, test.y));
        if (!is_lost) return fits && by_x != 0 && by_y != 0 ? std::optional(conic) : std::nullopt;
    }
    return std::nullopt;
}

/// A common divisor equals a constant only if all the numbers are multiples of it.
bool Solver::solve_by_multiples(Position& position, Target target, const Unknowns& unknowns) {
    constexpr unsigned most_rounds = 3;
    const Integer divisor = magnitude_of(position.distance.wanted_left());
    if (!tests_equality(target.site()) || divisor < 2) return false;
    for (unsigned round = 0; round < most_rounds; ++round) {
        std::vector<Change> changes;
        for (const Unknown& unknown : unknowns) {
            const Integer quotient = unknown.get(position.point).value_or(0) / divisor;
            const Integer multiple = (quotient + random_.between(-2, 3)) * divisor;
            if (unknown.is_number() && unknown.admits(multiple))
                changes.emplace_back(unknown.turn_to(multiple));
        }
        if (changes.size() > 1 && try_changes(position, changes, target)) return true;
    }
    return false;
}

}  // namespace assay
