#pragma once

#include <variant>
#include <vector>

#include "search/bit_system.h"
#include "search/unknown.h"

namespace assay {

/// How the gap changes with each stride of one unknown.
struct StraightLine {
    Integer slope = 0;
    Integer modulus = 0;  ///< Zero if it was never seen to wrap.

    /// The numbers of strides that could close the gap, the nearest first.
    std::vector<Integer> counts_to_close(Integer gap) const;
};

/// How the operands of a decision were seen to follow some unknowns.
struct Rule {
    Unknowns unknowns;
    std::variant<StraightLine, BitSystem> model;

    /// What closes the distance if the rule holds. Nothing if the unknowns cannot.
    std::vector<Change> changes_for(const Distance& distance, const Value& point) const;
};

/// The bits of the left operand that have to change.
std::uint64_t wrong_bits(const Distance& distance);

/// Flips are numbered through the bits of the unknowns, in order.
std::vector<Change> flip_bits(const Unknowns& unknowns, const BitSystem::Flips& flips, const Value& point);

}  // namespace assay
