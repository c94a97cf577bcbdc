#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/unit.h"
#include "support/text.h"

namespace assay {

/// The function that a worker is to call.
struct Subject {
    std::string library;
    Unit unit;
    std::uint32_t function_index = 0;
    Strings parameter_names;             ///< As the rows give them.
    std::vector<std::uint32_t> globals;  ///< Those that the function can reach.
    bool reads_errno = false;

    const Function& function() const { return unit.functions[function_index]; }
    void serialize(auto& archive) {
        archive(library, unit, function_index, parameter_names, globals, reads_errno);
    }
};

}  // namespace assay
