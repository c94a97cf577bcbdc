#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/observation.h"

// What runtime/spec/worker.c says about one test: a letter, a number and two runs of bytes for each event.
namespace assay {

struct SpecEvent {
    enum class Kind : char {
        Mismatch = 'C',   ///< A claim, with the value seen and the one expected.
        Value = 'V',      ///< A claim that has no expectation yet, with the value seen.
        Ending = 'X',     ///< A claim, with how EXECUTE ended and how it should have.
        Shell = 'S',      ///< A claim, with the shell's status and output.
        Exception = 'F',  ///< Its message.
        Missing = 'M',    ///< The name of a function that is defined nowhere.
        Printed = 'P',    ///< A descriptor, and the start of what was written to it.
        Death = 'D',      ///< The wait status of an isolated test.
        Finish = 'N',     ///< The number of claims that were put to the test, and a byte for each goal.
    };

    Kind kind = Kind::Finish;
    int number = 0;
    std::string_view first;
    std::string_view second;
};

std::vector<SpecEvent> events_in(std::string_view message);

/// Its `values` are the message itself.
Observation decode_spec_message(std::string_view message);

}  // namespace assay
