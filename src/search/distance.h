#pragma once

#include "model/value.h"
#include "worker/trace.h"

namespace assay {

/// The operands of a decision, and how they have to change for another outcome.
struct Distance {
    long double left = 0;
    long double right = 0;
    long double margin = 0;  ///< What `left - right` has to become.

    /// How far it is, and in which direction.
    long double gap() const { return left - right - margin; }

    /// The same between whole numbers, where it can need more bits than a `long double` has.
    Integer whole_gap() const { return static_cast<Integer>(left) - wanted_left(); }
    Integer wanted_left() const { return static_cast<Integer>(right) + static_cast<Integer>(margin); }
};

Distance distance_to(const Site& site, Goal goal, const Event& event);

inline bool compares_integers(const Site& site) {
    return site.operands == Operands::Signed || site.operands == Operands::Unsigned;
}

/// Whether the site asks if two integers are equal.
inline bool tests_equality(const Site& site) {
    return compares_integers(site) && (site.kind == SiteKind::Switch || site.relation == Relation::Equal ||
                                       site.relation == Relation::NotEqual);
}

/// The goals that a decision at this site chooses among.
inline Goal outcome_count(const Site& site) {
    return site.kind == SiteKind::Switch ? site.goal_count() : 2;
}

}  // namespace assay
