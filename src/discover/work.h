#pragma once

#include <deque>
#include <limits>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "model/outcome.h"
#include "program/workshop.h"
#include "table/table.h"

// What discovery is asked to do, and what it has done so far.
namespace assay {

struct DiscoveryOptions {
    std::vector<fs::path> sources;
    Strings functions;  ///< Empty for all.
    fs::path folder = "tests/assay";
    bool is_public_only = false;
    std::uint64_t seed = 0;
    std::uint64_t most_tries = std::numeric_limits<std::uint64_t>::max();
    double most_seconds = std::numeric_limits<double>::infinity();
    double patience = 1;
    unsigned jobs = 1;
    Seconds timeout{10};
};

struct TracedRow {
    Row row;
    std::vector<Goal> goals;
    std::vector<Goal> shown;  ///< The goals for which no other row is needed.
    bool is_failing = false;
    bool is_hanging = false;
};

/// A crash, an undefined behaviour or a hang.
struct Finding {
    Place place;
    std::string what;
    std::string call;
};

struct FunctionWork {
    std::uint32_t index = 0;
    bool is_searched = false;  ///< If not, it has no table and may be covered through its callers.
    std::string skip_reason;
    Table table;  ///< As last saved.
    std::size_t added_rows = 0;

    std::vector<TracedRow> old_rows;
    std::vector<TracedRow> offered;  ///< True rows that the search found.
    std::set<Goal> wanted;           ///< What this function's rows should reach.
    std::vector<Finding> findings;
    std::set<std::string> notes;  ///< What some inputs do that no row can hold.

    std::uint64_t tries = 0;
    double search_seconds = 0;
    bool is_cut_short = false;
};

struct SourceWork {
    Workshop* workshop = nullptr;
    std::vector<FunctionWork> functions;
    std::set<Goal> covered;         ///< By the rows of all its tables.
    std::vector<Table> orphans;     ///< Tables of functions that the source no longer has.
    std::vector<Outcome> failures;  ///< Of the rows that it had before.

    const Unit& unit() const { return workshop->program().unit(); }
    const fs::path& path() const { return workshop->program().subject().file.path; }
};

/// The goals that the sites of a function have, except those that only count steps.
std::vector<Goal> goals_of(const Unit& unit, std::uint32_t function);

}  // namespace assay
