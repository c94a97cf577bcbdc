#pragma once

#include <map>

#include "model/unit.h"
#include "model/value.h"
#include "support/text.h"

namespace assay {

/// What the user says of some functions, where Assay's own guess is wrong.
struct FunctionRule {
    std::string name;  ///< A pattern, as for file names.
    Place place;
    std::map<std::string, Bounds> ranges;        ///< By a parameter, a global, or a path to a field.
    std::map<std::string, std::string> lengths;  ///< A number, or the name of what holds it.
    Strings preconditions;
    Strings ignored;
    double tolerance = 0;
    double relative_tolerance = 0;

    bool applies_to(const Function& function) const;
};

using Rules = std::vector<FunctionRule>;

/// Gives the unit's parameters, fields and globals their ranges and lengths.
Result<> constrain(Unit& unit, const Rules& rules);

/// The expected outputs, with marks for what the rules ignore or tolerate.
Value with_allowances(Value expected, const Function& function, const Rules& rules);

bool has_allowances(const Function& function, const Rules& rules);

}  // namespace assay
