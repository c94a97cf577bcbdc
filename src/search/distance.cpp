#include "search/distance.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace assay {
namespace {

long double operand(Operands kind, std::uint64_t bits) {
    if (kind == Operands::Real) return std::bit_cast<double>(bits);
    return kind == Operands::Signed ? static_cast<long double>(static_cast<std::int64_t>(bits))
                                    : static_cast<long double>(bits);
}

/// -1, 0 or 1: where the left operand has to lie for this outcome, if it is to move as little as possible.
int wanted_side(Relation relation, bool outcome) {
    switch (relation) {
    case Relation::Equal: return outcome ? 0 : 1;
    case Relation::NotEqual: return outcome ? 1 : 0;
    case Relation::Less: return outcome ? -1 : 0;
    case Relation::LessOrEqual: return outcome ? 0 : 1;
    case Relation::Greater: return outcome ? 1 : 0;
    default: return outcome ? 0 : -1;
    }
}

}  // namespace

Distance distance_to(const Site& site, Goal goal, const Event& event) {
    const Goal outcome = goal - site.first_goal;
    Distance distance{operand(site.operands, event.left), operand(site.operands, event.right)};
    if (site.kind == SiteKind::Switch) {
        const bool is_default = outcome == site.cases.size();
        std::int64_t aim = is_default ? 0 : site.cases[outcome].low;
        if (is_default && !site.cases.empty())
            aim = std::ranges::max_element(site.cases, {}, &Case::high)->high;
        distance.right = operand(site.operands, static_cast<std::uint64_t>(aim));
        distance.margin = is_default ? 1 : 0;
        return distance;
    }
    distance.margin = wanted_side(site.relation, outcome == 1);
    if (site.operands == Operands::Pointer) {
        // Addresses differ from run to run, and the search must not.
        constexpr long double farthest = 1 << 16;
        distance.left =
            std::abs(distance.left - distance.right) < farthest ? distance.left - distance.right : farthest;
        distance.right = 0;
    }
    if (site.operands == Operands::Real) {
        // Rounding can leave an exact hit on the wrong side, so an inequality is aimed a little past it.
        const bool is_inequality = site.relation != Relation::Equal && site.relation != Relation::NotEqual;
        const bool wants_less =
            (site.relation == Relation::Less || site.relation == Relation::LessOrEqual) == (outcome == 1);
        if (is_inequality) distance.margin = wants_less ? -1 : 1;
        distance.margin *= std::max(std::abs(distance.right) * 1e-6L, 1e-30L);
    }
    return distance;
}

}  // namespace assay
