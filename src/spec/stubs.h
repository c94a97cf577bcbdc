#pragma once

#include <vector>

#include "source/callables.h"
#include "spec/driver.h"
#include "spec/part.h"

namespace assay {

/// How the calls of one function are caught.
struct StubPlan {
    enum class Way : std::uint8_t {
        AtEntry,    ///< Its definition asks first. This catches virtual calls and calls through pointers too.
        AtCallers,  ///< Each mention in a SOURCE is redirected, so that the compiler cannot treat it as a
                    ///< builtin.
        InItsPlace,  ///< It is defined nowhere, so the driver defines it.
    };

    Way way = Way::AtEntry;
    Callable callable;
    std::vector<std::optional<Callable>> by_part;
};

/// Finds the function of each stub, or says why the stub cannot be applied.
Result<std::vector<StubPlan>> plan_stubs(const Driver& driver, const std::vector<Part>& parts);

/// Rewrites the parts as the plans say, and completes the driver.
void apply_stubs(const Driver& driver, const std::vector<StubPlan>& plans, std::vector<Part>& parts);

}  // namespace assay
