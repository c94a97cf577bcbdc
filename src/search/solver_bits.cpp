// In a CRC, a mask or a mixer of shifts, flipping an input bit always flips the same bits of the result. In
// wrapping sums and products that holds for the lowest of them, so each round settles at least one more bit.

#include <algorithm>
#include <bit>
#include <utility>

#include "search/bit_system.h"
#include "search/solver.h"

namespace assay {
namespace {

struct BitFlip {
    const Unknown* unknown = nullptr;
    unsigned bit = 0;
};

std::uint64_t wrong_bits(const Distance& distance) {
    return static_cast<std::uint64_t>(static_cast<Integer>(distance.left) ^ distance.wanted_left());
}

/// Leaves out decimal digits, which have no bits of their own.
std::vector<BitFlip> flips_of(const std::vector<Unknown>& unknowns) {
    std::vector<BitFlip> flips;
    for (const Unknown& unknown : unknowns) {
        const auto span = static_cast<std::uint64_t>(unknown.highest() - unknown.lowest());
        if ((span & (span + 1)) != 0) continue;
        for (int bit = 0; bit < std::popcount(span) && flips.size() < BitSystem::most_flips; ++bit)
            flips.push_back({&unknown, static_cast<unsigned>(bit)});
    }
    return flips;
}

std::vector<Change> changes_for(const std::vector<BitFlip>& flips, const BitSystem::Flips& chosen,
                                const Value& point) {
    std::vector<Change> changes;
    Integer mask = 0;
    for (std::size_t index = 0; index < flips.size(); ++index) {
        const Unknown& unknown = *flips[index].unknown;
        if (chosen[index]) mask |= Integer{1} << flips[index].bit;
        const bool is_last = index + 1 == flips.size() || flips[index + 1].unknown != &unknown;
        if (!is_last || mask == 0) continue;
        const Integer flipped = unknown.get(point).value_or(0) ^ std::exchange(mask, 0);
        changes.emplace_back(
            unknown.turn_to(unknown.is_number() ? unknown.dial.slot.shape->range.wrap(flipped) : flipped));
    }
    return changes;
}

}  // namespace

bool Solver::solve_by_bits(Position& position, Target target, const Unknowns& unknowns) {
    constexpr unsigned most_idle_flips = 72;
    constexpr unsigned most_failures = 3;
    if (!tests_equality(target.site())) return false;
    const std::vector<BitFlip> flips = flips_of(unknowns);
    const std::uint64_t wrong_at_start = wrong_bits(position.distance);
    BitSystem system;
    const auto flip = [&](const BitSystem::Flips& chosen) {
        return step(position, changes_for(flips, chosen, position.point), target, Repair::Checks);
    };
    const auto settle = [&] {
        BitSystem::Flips chosen;
        Position next;
        for (std::uint64_t wrong = wrong_at_start; has_budget();) {
            const std::optional<BitSystem::Flips> more = system.solve(wrong);
            if (!more) break;
            next = flip(chosen ^= *more);
            const std::uint64_t still_wrong = wrong_bits(next.distance);
            if (!next.event || next.is_met || std::countr_zero(still_wrong) <= std::countr_zero(wrong)) break;
            wrong = still_wrong;
        }
        return next;
    };

    unsigned idle_flips = 0;
    unsigned failures = 0;
    for (std::size_t index = 0; index < flips.size() && has_budget(); ++index) {
        Position next = flip(BitSystem::Flips().set(index));
        const bool is_new = next.event && system.add(index, wrong_bits(next.distance) ^ wrong_at_start);
        idle_flips = is_new ? 0 : idle_flips + 1;
        const bool ends_unknown = index + 1 == flips.size() || flips[index + 1].bit == 0;
        if (!next.is_met && ends_unknown && system.solve(wrong_at_start)) {
            next = settle();
            ++failures;
        }
        if (next.is_met) position = std::move(next);
        if (position.is_met || idle_flips == most_idle_flips || failures == most_failures) break;
    }
    return position.is_met;
}

}  // namespace assay
