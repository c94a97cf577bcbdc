#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/diagnostic.h"

namespace assay {

/// One outcome of one site. Goals are numbered through a whole unit, and probes report these numbers.
using Goal = std::uint32_t;

/// The outcomes of each kind, in the order of their goals, are given after it.
enum class SiteKind : std::uint8_t {
    Entry,       ///< called
    Condition,   ///< false, true
    Loop,        ///< false, true, true more than once
    Comparison,  ///< false, true. Its result is used as a value, so it is no branch.
    Switch,      ///< each case, then the default
    Block,       ///< entered. It is a handler, or the body of a loop over a range.
    Step,        ///< passed. It counts the turns of a loop that has no condition.
};

enum class Relation : std::uint8_t { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual };

enum class Operands : std::uint8_t { Signed, Unsigned, Real, Pointer };

struct Case {
    std::int64_t low = 0;
    std::int64_t high = 0;
    std::size_t line = 0;
    std::string text;

    void serialize(auto& archive) { archive(low, high, line, text); }
};

/// A place in a function that has a probe.
struct Site {
    SiteKind kind = SiteKind::Entry;
    Relation relation = Relation::NotEqual;
    Operands operands = Operands::Signed;
    Goal first_goal = 0;
    std::uint32_t function = 0;
    Place place;
    std::string text;
    std::vector<Case> cases;

    Goal goal_count() const;
    /// Whether the goal counts towards branch coverage.
    bool is_branch(Goal goal) const;
    std::size_t line_of(Goal goal) const;
    /// Such as `month == 2 is true`.
    std::string describe(Goal goal) const;

    void serialize(auto& archive) {
        archive(kind, relation, operands, first_goal, function, place, text, cases);
    }
};

}  // namespace assay
