#pragma once

#include "discover/work.h"
#include "search/protocol.h"

// Which functions are searched next, for what, and for how long.
namespace assay {

/// One search of one function.
struct SearchTurn {
    SourceWork* source;
    FunctionWork* function;
    std::vector<Goal> wanted;
    double patience = 1;
    double weight = 1;  ///< Its claim on the time of the round.
    std::vector<Loan> loans;
};

struct SearchRound {
    std::vector<SearchTurn> turns;
    double part_of_time = 1;  ///< Of all that is left.
};

/// Each function, for the goals that its table lacks. The rows must have been selected.
SearchRound first_round(std::vector<SourceWork>& sources, const DiscoveryOptions& options);

/// Those that were gaining when they were cut short, and the public callers of open branches, which may build
/// the state that a direct call lacked. If there are none, those that had stalled.
SearchRound later_round(std::vector<SourceWork>& sources, const DiscoveryOptions& options);

/// Shares out `--max-time`. What a turn leaves unused goes to those after it.
class TimeBudget {
public:
    TimeBudget(double seconds, unsigned jobs) : seconds_(seconds), jobs_(jobs) {}

    void begin(const SearchRound& round);
    /// The seconds that a turn which starts now may search; nothing if the time is used.
    std::optional<double> grant(const SearchTurn& turn);
    /// Notes how long a turn took beside its search, for starting, shrinking and checking its rows.
    void charge(double overhead);
    bool is_used() const;

private:
    double elapsed() const;
    double usual_overhead() const;

    double seconds_;
    unsigned jobs_;
    Clock::time_point start_ = Clock::now();
    double end_of_round_ = 0;
    double weight_left_ = 0;
    double overheads_ = 0;
    unsigned charges_ = 0;
};

}  // namespace assay
