#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/lifecycle.h"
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
    bool uses_getopt = false;

    // What only a search needs.
    Lifecycles lifecycles;
    std::vector<std::uint32_t> preparers;  ///< The functions that share state with it.
    std::vector<std::uint32_t> stubs;      ///< Those that it, or any call before it, can come to.
    Strings words;                         ///< The strings in that code.
    Strings fields;                        ///< The names of those that it mentions.
    std::vector<std::uint32_t> read_globals;
    bool allocates = false;
    bool reads_input = false;

    const Function& function() const { return unit.functions[function_index]; }
    void serialize(auto& archive) {
        archive(library, unit, function_index, parameter_names, globals, reads_errno, uses_getopt, lifecycles,
                preparers, stubs, words, fields, read_globals, allocates, reads_input);
    }
};

}  // namespace assay
