#pragma once

#include <map>

#include "spec/spec_group.h"

// Giving each `IS {?}` the value that is seen.
namespace assay {

struct Filling {
    const Check* check = nullptr;
    std::size_t test = 0;
    std::string value;  ///< As code.
};

struct Fillings {
    std::vector<Filling> found;
    std::vector<Outcome> failures;  ///< Of the tests that would still not pass.
};

/// Runs the tests twice, and takes the values on which both runs agree. The group must be built.
Fillings find_fillings(const SpecGroup& group, Seconds timeout);

/// The new content of each file, in which only question marks have changed.
Result<std::map<fs::path, std::string>> filled_files(const std::vector<Filling>& fillings, bool is_web);

}  // namespace assay
