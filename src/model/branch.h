#pragma once

#include <map>
#include <string>

#include "model/site.h"

namespace assay {

struct Unit;

/// A goal that coverage counts: a function's being called, or one outcome of a condition or a switch.
struct Branch {
    std::string file;
    std::size_t line = 0;
    std::string function;
    bool is_call = false;
    std::string when;

    auto operator<=>(const Branch&) const = default;
};

std::map<Goal, Branch> branches_of(const Unit& unit);

/// As coverage files and traces have it.
std::string to_json(const Branch& branch);

}  // namespace assay
