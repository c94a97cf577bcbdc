#pragma once

#include <array>

#include "search/protocol.h"
#include "search/solver.h"

namespace assay {

/// Shares the search's effort among solving for open goals, turning the decisions of new inputs, and chance.
class Explorer {
public:
    Explorer(Trials& trials, std::uint64_t seed) : trials_(trials), random_(seed) {}

    /// Tries the given rows, and a few inputs that suit most functions.
    void begin(const Strings& rows);
    /// Tries the texts wherever they may fit.
    void borrow(const Loan& loan);
    /// A small piece of work.
    void advance();

private:
    bool turn_next_entry();
    void shake();
    void add_turns(const Event& event, const std::vector<Slot>& slots, const Value& point,
                   std::vector<Change>& changes);
    void add_failures(const std::vector<Slot>& slots, std::vector<Change>& changes);
    const Entry& choose_parent();

    Trials& trials_;
    Random random_;
    Mutator mutator_{random_, trials_.archive()};
    Solver solver_{trials_, random_, mutator_};
    std::vector<Value> invented_;  ///< To be tried once objects may be made up.
    std::size_t turned_entries_ = 0;
    std::vector<std::uint32_t> entries_by_goal_;
    std::size_t counted_entries_ = 0;
    std::uint64_t solving_cost_ = 0;
    std::uint64_t turning_cost_ = 0;
    std::uint64_t shaking_cost_ = 0;
};

}  // namespace assay
