#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "discover/turns.h"
#include "discover/work.h"
#include "search/protocol.h"

namespace assay {

// What one search has learned of a format, another need not learn again.

/// Puts the functions that have most to lend first: those that are called, and parsers that fill objects.
void order_for_lending(SearchRound& round);

/// The texts that each turn of one round may borrow.
class Lending {
public:
    /// With `waits`, what a turn gets does not depend on how fast the others are.
    Lending(const SearchRound& round, bool waits);

    /// From the functions that it calls, and those that can be called before it.
    std::vector<Loan> loans_for(std::size_t turn);
    /// Each turn must come here, even one that is not taken.
    void finish(std::size_t turn);

private:
    const SearchRound& round_;
    bool waits_;
    std::map<const FunctionWork*, std::size_t> turns_;
    std::map<const FunctionWork*, Loan> before_;
    std::mutex guard_;
    std::condition_variable finished_;
    std::map<const FunctionWork*, Loan> after_;
};

}  // namespace assay
