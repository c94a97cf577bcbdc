#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "search/conic.h"
#include "search/mutator.h"
#include "search/rule.h"
#include "search/substitution.h"
#include "search/trials.h"
#include "search/unknown.h"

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

        const Site& site() const { return *current_trace.sites[goal]; }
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

    /// Which of the earlier decisions that a step turns away from the target are put right.
    enum class Repair : std::uint8_t { None, Checks, All };

    /// What has met a goal before, and is tried first when a step breaks it.
    struct Remedy {
        std::vector<Dial> dials;
        std::optional<Rule> rule;
        std::size_t method = 0;
        std::optional<std::size_t> reading;
        unsigned failures = 0;  ///< Of repairs, since the last that worked.
    };

    // solver.cpp
    Position visit(Value point, Target target);
    static void assess(Position& position, Target target);
    Position choose_start(Goal goal, const Archive::Approach& approach, Target& target);
    bool solve(Position& position, Target target);
    bool substitute(Position& position, Target target, const std::vector<Slot>& slots);

    // solver_descent.cpp
    bool descend(Position& position, Target target, const Dial& dial);
    std::optional<Position> feel_slope(const Position& position, Target target, const Dial& dial,
                                       long double start);
    Position step_near(const Position& from, const Turn& turn, Target target, Repair repair);

    // solver_repair.cpp
    Position step(const Position& from, std::span<const Change> changes, Target target, Repair repair);
    Position step(const Position& from, const Change& change, Target target, Repair repair) {
        return step(from, std::span(&change, 1), target, repair);
    }
    void repair_guards(const Position& from, Position& next, Target target, Repair repair);
    bool repair_guard(const Position& from, Position& next, Target guard);
    bool follow_rule(Position& position, Target target, const std::vector<Slot>& slots);
    std::optional<Target> last_broken_guard(const Position& before, const Position& after);
    static std::optional<Target> first_broken_guard(const Position& before, const Position& after);
    bool is_check(const Position& after, Target guard) const;
    bool has_changed_check_field(Target guard);
    void remember(Goal goal, std::span<const Dial> dials);

    // solver_equation.cpp, and a file for each method. These move the position only to meet the target.
    bool solve_equation(Position& position, Target target, const std::vector<Dial>& dials);
    Unknowns rank_unknowns(Unknowns unknowns, Goal goal);
    Unknowns live_unknowns(const Position& position, Target target, const Unknowns& unknowns);
    Position shift(const Position& from, const Unknown& unknown, Integer by, Target target, Repair repair);
    bool try_changes(Position& position, std::span<const Change> changes, Target target);
    bool solve_by_sweep(Position& position, Target target, const Unknowns& unknowns);

    bool solve_by_length(Position& position, Target target, const std::vector<Slot>& slots);

    bool solve_by_bits(Position& position, Target target, const Unknowns& unknowns);
    bool solve_by_columns(Position& position, Target target, const Unknowns& unknowns);
    bool settle_bits(Position& position, Target target, const Unknowns& unknowns, const BitSystem& system);

    bool solve_by_congruence(Position& position, Target target, const Unknowns& unknowns);
    Integer stride_past_guards(const Position& position, Target target, const Unknown& unknown);
    std::optional<StraightLine> fit_line(const Position& position, Target target, const Unknown& unknown,
                                         Integer stride, Repair repair);

    bool solve_by_factors(Position& position, Target target, const Unknowns& unknowns);
    bool solve_by_multiples(Position& position, Target target, const Unknowns& unknowns);
    bool solve_pair(Position& position, Target target, const Unknown& first, const Unknown& second);
    std::optional<Conic> fit_conic(const Position& position, Target target, const Unknown& first,
                                   const Unknown& second);

    bool is_frozen(const Dial& dial) const { return overlaps_any(dial, frozen_); }
    bool has_budget() const {
        return trials_.tries() < last_try_ && trials_.cost() < last_cost_ && !trials_.is_spent();
    }

    Trials& trials_;
    Random& random_;
    Mutator& mutator_;
    std::map<Goal, Remedy> remedies_;
    std::vector<Dial> frozen_;    ///< What the steps under repair have changed.
    std::vector<Dial> reserved_;  ///< What decisions behind the guards under repair depend on.
    std::size_t depth_ = 0;
    bool has_solved_equation_ = false;
    bool is_thorough_ = false;     ///< This attempt also solves equations, and spends more on repairs.
    std::size_t most_growth_ = 0;  ///< Early attempts keep inputs short, since what they find is built on.
    std::uint64_t last_try_ = 0;
    std::uint64_t last_cost_ = 0;
};

}  // namespace assay
