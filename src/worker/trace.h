#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "model/unit.h"

namespace assay {

/// One decision that a call made.
struct Event {
    Goal site = 0;  ///< The site's first goal.
    Goal goal = 0;
    std::uint32_t visit = 0;  ///< How often the call had been at this site before.
    std::uint64_t left = 0;   ///< The operands' bits.
    std::uint64_t right = 0;
};

/// A call of `strcmp` or its like.
struct TextEvent {
    std::uint32_t position = 0;  ///< The number of Events before it.
    bool is_choice = false;      ///< Any one byte of `right` would match.
    std::string left;
    std::string right;
};

/// The first decisions at each site, in order.
struct Log {
    std::vector<Event> events;
    std::vector<TextEvent> texts;
};

/// What the probes saw of one row.
///
/// The calls that come first have goals of their own, after the unit's. They guide a search, but only the
/// last call's outputs are checked, so only its goals count as covered.
struct Trace {
    std::vector<const Site*> sites;   ///< By goal.
    std::vector<std::uint32_t> hits;  ///< By goal.
    std::vector<Goal> reached;        ///< In the order of their first hits.
    Log log;
    Goal own_goals = 0;  ///< How many the unit has.
    Goal last = 0;       ///< The goal of the last probe.
    Goal shift = 0;      ///< That many during the calls that come first.
    std::uint64_t steps = 0;
    std::uint64_t step_limit = std::numeric_limits<std::uint64_t>::max();

    /// Those of `reached` that the last call reached.
    std::vector<Goal> reached_by_call() const;
    void prepare(const Unit& unit);
    void reset(std::uint64_t limit);
    /// Adds the goals that follow from the counts.
    void conclude();
};

/// Probes are C functions, and have nowhere else to write.
extern Trace current_trace;

/// Logs that the code has compared these. With `is_choice`, any one byte of `right` would have matched.
void note_texts(std::string_view left, std::string_view right, bool is_choice = false);

}  // namespace assay
