#pragma once

#include <optional>
#include <vector>

#include "search/mutator.h"
#include "search/substitution.h"
#include "search/trials.h"

namespace assay {

/// Steers one decision of one call to another outcome, by the distance between its operands.
class Solver {
public:
    Solver(Trials& trials, Random& random, Mutator& mutator)
        : trials_(trials), random_(random), mutator_(mutator) {}

    /// Makes one attempt at the open goal that has had fewest. False if the search has come near none.
    bool attempt_next();

private:
    /// An outcome at one visit to a site.
    struct Target {
        Goal goal = 0;
        std::uint32_t visit = 0;
    };

    /// An input, and what it did at the target.
    struct Position {
        Value point;
        Log log;
        std::optional<std::size_t> event;  ///< Nothing if it never came to the site.
        Distance distance;
        bool is_met = false;

        long double gap() const { return distance.gap(); }
    };

    Position visit(Value point, Target target);
    static void assess(Position& position, Target target);
    Position choose_start(Goal goal, const Archive::Approach& approach, Target& target);
    void move_to_divisor(Position& position, Target target);

    bool solve(Position& position, Target target);
    bool substitute(Position& position, Target target, const std::vector<Slot>& slots);
    bool descend(Position& position, Target target, const Dial& dial);
    std::optional<Position> feel_slope(const Position& position, Target target, const Dial& dial,
                                       long double start);

    /// Makes a change. If an earlier decision then leads away from the target, puts that right by other
    /// means.
    Position step(const Position& from, const Change& change, Target target, bool may_repair);
    std::optional<Target> broken_guard(const Position& before, const Position& after);

    bool is_frozen(const Dial& dial) const;
    bool has_budget() const {
        return trials_.tries() < last_try_ && trials_.cost() < last_cost_ && !trials_.is_spent();
    }

    Trials& trials_;
    Random& random_;
    Mutator& mutator_;
    std::vector<Dial> frozen_;  ///< What the steps under repair have changed.
    std::size_t depth_ = 0;
    std::size_t most_growth_ = 0;  ///< Early attempts keep inputs short, since what they find is built on.
    std::uint64_t last_try_ = 0;
    std::uint64_t last_cost_ = 0;
};

}  // namespace assay
