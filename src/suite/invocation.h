#pragma once

#include <expected>
#include <optional>

#include "support/text.h"

namespace assay {

/// A file in `testplans.alt/testscripts`, with its arguments or assignments as shell text.
struct Hook {
    std::string name;
    std::string arguments;
};

struct Move {
    std::string from;
    std::string to;  ///< In `outputs`.
};

/// One test of a universe.
struct Invocation {
    std::string parameters;
    std::string input;   ///< In `inputs`; empty for none.
    std::string output;  ///< In `outputs`; empty for the one that has the test's number.
    std::string driver;
    std::optional<std::string> comment;
    std::vector<Move> moves;
    std::vector<Hook> run_before;
    std::vector<Hook> pasted_before;
    std::vector<Hook> pasted_after;
    std::vector<Hook> run_after;
    bool is_in_background = false;

    bool has_pasted_scripts() const { return !pasted_before.empty() || !pasted_after.empty(); }
    bool has_hooks() const { return has_pasted_scripts() || !run_before.empty() || !run_after.empty(); }
    std::string output_name(std::size_t index) const {
        return output.empty() ? "t" + std::to_string(index + 1) : output;
    }
    /// All that it does, as STImpL without comments and in one order.
    std::string key() const;
};

struct Escapes {
    bool are_all_decoded = false;  ///< As by the Java tool. Otherwise only `\]` is.
    std::string quote = "\\\"";    ///< What `\{QUOTE}` stands for.
};

struct Flaw {
    std::size_t offset = 0;
    std::string message;
};

bool starts_with_flag(std::string_view line);

/// `index` counts from 0.
std::expected<Invocation, Flaw> parse_stimpl(std::string_view line, std::size_t index,
                                             const Escapes& escapes);
std::expected<Invocation, Flaw> parse_bare(std::string_view line);

}  // namespace assay
