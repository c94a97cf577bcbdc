#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "model/observation.h"
#include "worker/subject.h"

// What passes between discovery and a worker that searches.
namespace assay {

constexpr std::string_view search_job = "search";

/// The strings and buffers in the rows of a function that the subject calls, or that can be called before it.
struct Loan {
    std::uint32_t function = 0;
    Strings texts;

    void serialize(auto& archive) { archive(function, texts); }
};

struct SearchRequest {
    Subject subject;
    std::vector<Goal> wanted;  ///< The goals that need rows. Others only guide the search.
    Strings rows;              ///< Inputs to start from.
    std::vector<Loan> loans;
    std::uint64_t seed = 0;
    std::uint64_t most_tries = std::numeric_limits<std::uint64_t>::max();
    double seconds = std::numeric_limits<double>::infinity();
    double patience = 1;
    double seconds_between_harvests = 45;
    std::size_t enough_branches = std::numeric_limits<std::size_t>::max();  ///< Of those wanted.

    void serialize(auto& archive) {
        archive(subject, wanted, rows, loans, seed, most_tries, seconds, patience, seconds_between_harvests,
                enough_branches);
    }
};

/// Inputs that could become a row.
struct Candidate {
    std::string inputs;
    std::vector<Goal> goals;
    std::vector<Goal> shown;  ///< Its goals, without those that another input shows in a livelier result.
    bool is_doubtful = false;

    void serialize(auto& archive) { archive(inputs, goals, shown, is_doubtful); }
};

/// Inputs with which a call did not complete.
struct Incident {
    std::string inputs;
    Observation observation;  ///< For a call that does not end, `goals` holds the loop.
    bool is_doubtful = false;

    void serialize(auto& archive) { archive(inputs, observation, is_doubtful); }
};

struct Harvest {
    std::vector<Candidate> candidates;  ///< Few, and shrunk.
    std::vector<Candidate> spares;      ///< Other ways to the same goals, in case a candidate proves untrue.
    std::vector<Incident> incidents;
    std::string trouble;  ///< How calls ended, if none completed.

    void serialize(auto& archive) { archive(candidates, spares, incidents, trouble); }
};

enum class SearchState : std::uint8_t { Running, Finished, CutShort };

/// Sent a few times a second. Some carry a harvest, and the last always does.
struct SearchReport {
    SearchState state = SearchState::Running;
    std::uint64_t tries = 0;
    double seconds = 0;        ///< Of processor time, without shrinking.
    std::size_t branches = 0;  ///< Those of the wanted goals that a sound call has taken,
    std::size_t inputs = 0;    ///< and the inputs that were first to reach any.
    std::optional<Harvest> harvest;

    void serialize(auto& archive) { archive(state, tries, seconds, branches, inputs, harvest); }
};

/// The worker's side.
Result<> serve_search();

}  // namespace assay
