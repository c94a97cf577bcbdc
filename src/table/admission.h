#pragma once

#include <optional>
#include <vector>

#include "model/outcome.h"
#include "model/value.h"
#include "program/workshop.h"

// A row is stored only if it is true: it must give the same outputs in every build, and be clean under
// sanitizers.
namespace assay {

enum class Objection : std::uint8_t { None, DidNotComplete, Varies, BuildsDisagree };

struct Admission {
    Objection objection = Objection::None;
    Value outputs;                     ///< With `$any` for each part that varies.
    Observation observation;           ///< Of the call that did not complete,
    const Library* library = nullptr;  ///< and its build.
    Strings reasons;                   ///< Of any other objection.

    Judgement judgement() const;
};

Result<std::vector<Admission>> admit(Workshop& workshop, std::uint32_t function,
                                     const Strings& parameter_names,
                                     const std::vector<std::string_view>& inputs, Seconds timeout);

}  // namespace assay
