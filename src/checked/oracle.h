#pragma once

#include "checked/evidence.h"
#include "checked/oracle_source.h"

namespace assay {

/// What the Scheme of a block has found.
struct Opinion {
    std::size_t checks = 0;
    bool has_read_status = false;
    Strings objections;  ///< Why the answer is wrong.
    Strings breakage;    ///< Why the oracle did not get to its end.
    bool has_hit_limit = false;
    std::string displayed;
};

/// `input` is the file's text without its blocks.
Opinion consult_oracle(const OracleSource& source, const std::function<std::string()>& input,
                       const Evidence& evidence, std::uint64_t steps);

}  // namespace assay
