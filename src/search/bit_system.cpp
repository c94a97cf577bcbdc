#include "search/bit_system.h"

#include <bit>
#include <utility>

namespace assay {

bool BitSystem::add(std::size_t flip, std::uint64_t effect) {
    Row row{effect, Flips().set(flip)};
    while (row.effect != 0) {
        Row& pivot = rows_[static_cast<std::size_t>(std::countr_zero(row.effect))];
        if (pivot.effect == 0) {
            pivot = row;
            return true;
        }
        // Where the rule is not quite linear, fewer flips are nearer the truth.
        if (row.flips.count() < pivot.flips.count()) std::swap(row, pivot);
        row.effect ^= pivot.effect;
        row.flips ^= pivot.flips;
    }
    return false;
}

std::optional<BitSystem::Flips> BitSystem::solve(std::uint64_t effect) const {
    Flips flips;
    while (effect != 0) {
        const Row& pivot = rows_[static_cast<std::size_t>(std::countr_zero(effect))];
        if (pivot.effect == 0) return std::nullopt;
        effect ^= pivot.effect;
        flips ^= pivot.flips;
    }
    return flips;
}

}  // namespace assay
