#pragma once

#include <string>

#include "model/outcome.h"

namespace assay {

/// The file of `--json`, described in docs/commands.md.
class JsonReporter {
public:
    void report(const Outcome& outcome);
    std::string text(const Tally& tally, bool is_complete) const;

private:
    std::string tests_;
};

}  // namespace assay
