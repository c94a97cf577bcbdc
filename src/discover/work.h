#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/outcome.h"
#include "program/workshop.h"
#include "table/table.h"

// What discovery is asked to do, and what it has done so far.
namespace assay {

struct DiscoveryOptions {
    std::vector<fs::path> sources;  ///< Files and folders.
    Strings functions;              ///< Empty for all.
    fs::path folder = "tests/assay";
    bool is_public_only = false;
    bool is_verbose = false;
    std::uint64_t seed = 0;
    std::uint64_t most_tries = std::numeric_limits<std::uint64_t>::max();
    double most_seconds = std::numeric_limits<double>::infinity();
    double patience = 1;
    /// A function's search ends once its rows take this percentage of the branches that they should.
    std::optional<double> enough_coverage;
    Seconds between_saves{45};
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
    bool is_doubtful = false;  ///< The input may be one that no caller gives.

    void serialize(auto& archive) { archive(place, what, call, is_doubtful); }
};

struct FunctionWork {
    std::uint32_t index = 0;
    bool is_searched = false;  ///< If not, it has no table and may be covered through its callers.
    std::string skip_reason;
    Table table;                               ///< As last saved.
    std::vector<std::vector<Goal>> row_goals;  ///< What each row of `table` reaches.
    std::size_t added_rows = 0;
    std::vector<std::size_t> callees;  ///< All that it reaches in `SourceWork::functions`, itself included.

    std::vector<TracedRow> old_rows;
    std::vector<TracedRow> offered;  ///< True rows that the search found.
    std::set<Goal> wanted;           ///< What this function's rows should reach.
    std::set<Goal> exhausted;        ///< What a search has sought until it finished.
    std::vector<Finding> findings;
    std::set<std::string> notes;  ///< What some inputs do that no row can hold.

    std::string search_key;  ///< What its searches depend on. Empty if they are not to be remembered.
    bool is_recalled =
        false;  ///< An earlier call has told what its old rows reach, and how far the search got.
    bool is_finished = false;  ///< A search has ended by itself, in this call or an earlier one.
    bool is_stalled = false;   ///< Its last turn was cut short, and had reached nothing new.
    bool is_cut_short = false;
    std::uint64_t earlier_tries = 0;  ///< In earlier calls.
    std::uint64_t tries = 0;
    unsigned turns = 0;
    double search_seconds = 0;

    bool is_unchanged() const { return is_searched && is_finished && turns == 0; }
};

struct SourceWork {
    Workshop* workshop = nullptr;
    std::vector<FunctionWork> functions;
    /// By the index of a function in the unit: its goals, except those that only count steps.
    std::vector<std::vector<Goal>> goals;
    std::set<Goal> covered;         ///< By the rows of all its tables.
    std::vector<Table> orphans;     ///< Tables of functions that the source no longer has.
    std::vector<Outcome> failures;  ///< Of the rows that it had before.

    fs::file_time_type read_at;  ///< A file that is newer may not be what was searched.

    const Unit& unit() const { return workshop->program().unit(); }
    const fs::path& path() const { return workshop->program().subject().file.path; }
};

/// A file that could not be read, built or loaded, or a table that could not be saved.
struct Setback {
    fs::path source;
    Diagnostic cause;
};

struct ProjectWork {
    std::vector<SourceWork> sources;
    std::vector<Setback> setbacks;
    Strings notes;  ///< What was passed over, and what was linked without being asked for.
    bool has_several_sources = false;
};

struct DiscoveryProgress {
    std::string_view stage;  ///< What is done before the search, such as "building". Empty during it.
    std::size_t finished = 0;
    std::size_t total = 0;
    std::uint64_t tries = 0;
    Strings searching;
    /// Of the function that reported last: its rows so far, and the wanted branches that they take.
    std::size_t rows = 0;
    std::size_t taken_branches = 0;
    std::size_t branches = 0;
};

/// Called by one thread at a time.
using ShowProgress = std::function<void(const DiscoveryProgress&)>;

}  // namespace assay
