#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/site.h"

namespace assay {

enum class Ending : std::uint8_t {
    Completed,
    Crashed,   ///< A signal, a failed assertion or a sanitizer's report.
    Exited,    ///< The code ended the process before the test was complete.
    TimedOut,  ///< By the clock, or in a search by the count of steps.
    Blocked,   ///< It tried to reach outside the worker.
    TooLarge,  ///< It allocated or produced more than Assay keeps.
    Unfit,     ///< A call that comes first failed, or a precondition does not hold.
    Invalid,   ///< The test could not be started as it is written.
};

/// A file that a test leaves. A folder's name ends in a slash, and its content is empty.
struct OutputFile {
    std::string name;
    std::string content;

    void serialize(auto& archive) { archive(name, content); }
};

/// What one execution of a test did. Judging it is the business of the test's kind.
struct Observation {
    Ending ending = Ending::Completed;
    std::string detail;         ///< Why it did not complete.
    std::string values;         ///< Its named outputs, in the form of its kind.
    std::string log;            ///< What it wrote on standard error,
    std::string printed;        ///< and on standard output, unless those are among its values.
    std::uint64_t address = 0;  ///< Where it stopped, as an offset into the code under test; 0 if unknown.
    std::vector<Goal> goals;    ///< Empty unless the code has probes.

    /// Of a test that is a whole process. Nothing if it runs in the background, and had to be ended.
    std::optional<int> exit_code;
    std::vector<OutputFile> files;

    bool follows_changes =
        true;  ///< It or an earlier test of its suite may have left something for later ones.
    bool is_after_restart = false;  ///< An earlier test of its batch ended the worker.

    bool completed() const { return ending == Ending::Completed; }
    void serialize(auto& archive) { archive(ending, detail, values, log, address, goals); }
};

using Observer = std::function<void(std::size_t test, Observation)>;

}  // namespace assay
