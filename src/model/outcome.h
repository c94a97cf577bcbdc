#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "model/observation.h"
#include "support/diagnostic.h"
#include "support/text.h"

namespace assay {

enum class Verdict : std::uint8_t { Passed, Failed, Crashed, Timeout, Flaky, Skipped, Error };

constexpr std::string_view name_of(Verdict verdict) {
    switch (verdict) {
    case Verdict::Passed: return "passed";
    case Verdict::Failed: return "failed";
    case Verdict::Crashed: return "crashed";
    case Verdict::Timeout: return "timeout";
    case Verdict::Flaky: return "flaky";
    case Verdict::Skipped: return "skipped";
    default: return "error";
    }
}

constexpr bool counts_as_failed(Verdict verdict) {
    return verdict != Verdict::Passed && verdict != Verdict::Skipped;
}

/// Of a test that did not complete.
constexpr Verdict verdict_of(Ending ending) {
    switch (ending) {
    case Ending::TimedOut: return Verdict::Timeout;
    case Ending::Blocked:
    case Ending::Unfit:
    case Ending::TooLarge: return Verdict::Failed;
    case Ending::Invalid: return Verdict::Error;
    default: return Verdict::Crashed;
    }
}

/// How the runs of a test that was repeated went.
struct Repeats {
    unsigned runs = 0;
    unsigned passes = 0;
    unsigned first_failure = 0;  ///< From 0.
    Verdict first_verdict = Verdict::Passed;
    std::array<unsigned, static_cast<std::size_t>(Verdict::Error) + 1> by_verdict{};
};

struct Judgement {
    Verdict verdict = Verdict::Passed;
    Strings reasons;  ///< What differed or went wrong, a line each.
    /// Many tests can fail for one cause, such as a function that is gone. It is shown once.
    bool is_shared = false;
    bool is_difference = false;  ///< The test ran to its end, with outputs that could be learned.
    std::string printed;         ///< What it wrote beside its results.
    std::optional<std::uint32_t> seed;
    Strings advice;  ///< What to do about this very run.
    Repeats repeats;

    void serialize(auto& archive) { archive(verdict, reasons, printed, seed, advice); }
};

/// How a test is presented to people. It is made only for those that are shown.
struct Description {
    std::string title;
    Place place;
    std::string action;               ///< What was called or run.
    std::string advice;               ///< What to do next,
    std::string advice_if_different;  ///< and what else if the outputs may be the right ones.
};

/// The event that the runner sends to reporters, one for each test.
struct Outcome {
    std::string id;
    Judgement judgement;
    Description description;  ///< Empty for a test that passed.
};

struct Tally {
    std::size_t passed = 0;
    std::size_t failed = 0;
    std::size_t skipped = 0;

    std::size_t total() const { return passed + failed + skipped; }
    void count(Verdict verdict) {
        if (verdict == Verdict::Skipped) {
            ++skipped;
        } else {
            ++(counts_as_failed(verdict) ? failed : passed);
        }
    }
};

}  // namespace assay
