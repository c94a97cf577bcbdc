#pragma once

#include "worker/trace.h"

namespace assay {

/// The operands of a decision, and how they have to change for another outcome.
struct Distance {
    long double left = 0;
    long double right = 0;
    long double margin = 0;  ///< What `left - right` has to become.

    /// How far it is, and in which direction.
    long double gap() const { return left - right - margin; }
};

Distance distance_to(const Site& site, Goal goal, const Event& event);

/// The goals that a decision at this site chooses among.
inline Goal outcome_count(const Site& site) {
    return site.kind == SiteKind::Switch ? site.goal_count() : 2;
}

}  // namespace assay
