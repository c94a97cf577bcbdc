#include "search/rule.h"

#include <algorithm>

#include "search/number_theory.h"

namespace assay {

std::vector<Integer> StraightLine::counts_to_close(Integer gap) const {
    if (modulus == 0) {
        // An inequality is met on one side or the other of an inexact quotient.
        const Integer count = -gap / slope;
        return {count, count + ((gap < 0) == (slope < 0) ? -1 : 1)};
    }
    const std::optional<Progression> counts = solve_congruence(slope, -gap, modulus);
    if (!counts) return {};
    std::vector<Integer> nearest = {counts->first, counts->first - counts->period};
    std::ranges::sort(nearest, {}, magnitude_of);
    return nearest;
}

std::vector<Change> Rule::changes_for(const Distance& distance, const Value& point) const {
    if (const auto* system = std::get_if<BitSystem>(&model)) {
        const std::optional<BitSystem::Flips> flips = system->solve(wrong_bits(distance));
        return flips ? flip_bits(unknowns, *flips, point) : std::vector<Change>{};
    }
    const Unknown& unknown = unknowns.front();
    const Integer here = unknown.get(point).value_or(0);
    for (const Integer count : std::get<StraightLine>(model).counts_to_close(distance.whole_gap())) {
        if (unknown.admits(here + count)) return {unknown.turn_to(here + count)};
    }
    return {};
}

std::uint64_t wrong_bits(const Distance& distance) {
    return static_cast<std::uint64_t>(static_cast<Integer>(distance.left) ^ distance.wanted_left());
}

std::vector<Change> flip_bits(const Unknowns& unknowns, const BitSystem::Flips& flips, const Value& point) {
    std::vector<Change> changes;
    std::size_t flip = 0;
    for (const Unknown& unknown : unknowns) {
        std::uint64_t mask = 0;
        for (unsigned bit = 0; bit < unknown.bit_count() && flip < flips.size(); ++bit, ++flip) {
            if (flips[flip]) mask |= std::uint64_t{1} << bit;
        }
        if (mask != 0) changes.emplace_back(unknown.flip(mask, point));
    }
    return changes;
}

}  // namespace assay
