// In a CRC, a mask or a mixer of shifts, flipping an input bit always flips the same bits of the result. In
// wrapping sums and products that holds for the lowest of them, so each round settles at least one more bit.

#include <algorithm>
#include <bit>

#include "search/solver.h"

namespace assay {

bool Solver::solve_by_bits(Position& position, Target target, const Unknowns& unknowns) {
    constexpr unsigned most_idle_flips = 64;
    constexpr unsigned most_failures = 3;
    if (!tests_equality(target.site())) return false;
    const std::uint64_t wrong = wrong_bits(position.distance);
    Unknowns probed;
    BitSystem system;
    std::size_t flip = 0;
    unsigned idle_flips = 0;
    unsigned failures = 0;
    for (const Unknown& unknown : unknowns) {
        if (flip + unknown.bit_count() > BitSystem::most_flips || idle_flips >= most_idle_flips) break;
        probed.push_back(unknown);
        for (unsigned bit = 0; bit < unknown.bit_count() && has_budget(); ++bit, ++flip) {
            const std::vector<Change> changes =
                flip_bits(probed, BitSystem::Flips().set(flip), position.point);
            const Position next = step(position, changes, target, Repair::Checks);
            const bool is_new = next.event && system.add(flip, wrong_bits(next.distance) ^ wrong);
            idle_flips = is_new ? 0 : idle_flips + 1;
        }
        if (!system.solve(wrong)) continue;
        if (settle_bits(position, target, probed, system)) {
            remedies_[target.goal].rule = Rule{probed, system};
            return true;
        }
        if (++failures == most_failures) break;
    }
    return false;
}

bool Solver::settle_bits(Position& position, Target target, const Unknowns& unknowns,
                         const BitSystem& system) {
    BitSystem::Flips flips;
    for (std::uint64_t wrong = wrong_bits(position.distance); has_budget();) {
        const std::optional<BitSystem::Flips> more = system.solve(wrong);
        if (!more) break;
        flips ^= *more;
        Position next = step(position, flip_bits(unknowns, flips, position.point), target, Repair::Checks);
        if (next.is_met) {
            position = std::move(next);
            return true;
        }
        const std::uint64_t still_wrong = wrong_bits(next.distance);
        if (!next.event || std::countr_zero(still_wrong) <= std::countr_zero(wrong)) break;
        wrong = still_wrong;
    }
    return false;
}

/// A comparison in constant time joins the differences of several bytes by `|`. Each bit of that depends only
/// on the same bit of the bytes, so one try serves all bits.
bool Solver::solve_by_columns(Position& position, Target target, const Unknowns& unknowns) {
    constexpr std::size_t most_unknowns = 4;
    const std::size_t count = std::min(unknowns.size(), most_unknowns);
    if (!tests_equality(target.site()) || count < 2 || position.distance.wanted_left() != 0) return false;
    Position best = position;
    for (unsigned subset = 1; subset < 1U << count && !best.is_met && has_budget(); ++subset) {
        const auto flip = [&](std::uint64_t bits) {
            std::vector<Change> changes;
            for (std::size_t index = 0; index < count; ++index) {
                if ((subset >> index) % 2 != 0) changes.emplace_back(unknowns[index].flip(bits, best.point));
            }
            return step(best, changes, target, Repair::None);
        };
        const std::uint64_t wrong = wrong_bits(best.distance);
        const Position probe = flip(wrong);
        const std::uint64_t mended = probe.event ? wrong & ~wrong_bits(probe.distance) : 0;
        if (mended == 0) continue;
        Position next = flip(mended);
        if (next.event && wrong_bits(next.distance) == (wrong ^ mended)) best = std::move(next);
    }
    if (best.is_met) position = std::move(best);
    return position.is_met;
}

}  // namespace assay
