#pragma once

#include "checked/oracle_source.h"
#include "run/process.h"

namespace assay {

/// What a block says beside its oracle. Words may have placeholders such as `{file}`.
struct Plan {
    Strings command;
    Strings checker;
    Strings environment;
    Strings required;
    std::optional<std::string> input;
    std::optional<std::string> input_file;
    std::optional<unsigned> repeats;
    std::optional<Seconds> timeout;
    bool should_fail = false;
};

/// The words that such forms start with.
constexpr std::string_view directives =
    "run checker env requires stdin stdin-file repeat timeout expect-failure";

bool is_directive(const scheme::Pair& cell);

/// Reads the whole block, and so finds any flaw of syntax too. Fails with the lines that explain it.
std::expected<Plan, Strings> read_plan(const OracleSource& source);

}  // namespace assay
