#include "report/json_report.h"

#include <fmt/core.h>

#include "model/json.h"
#include "model/pass_rate.h"
#include "report/terminal.h"
#include "support/files.h"

namespace assay {

void JsonReporter::report(const Outcome& outcome) {
    const auto& [id, judgement, description] = outcome;
    tests_ += fmt::format(R"({}    {{"id": {}, "verdict": "{}")", tests_.empty() ? "\n" : ",\n",
                          json_string(id), name_of(judgement.verdict));
    if (!judgement.reasons.empty()) {
        tests_ +=
            fmt::format(R"(, "file": {}, "line": {}, "call": {}, "message": {})",
                        json_string(shown_path(description.place.file)), description.place.line,
                        json_string(description.action), json_string(join(explanation_of(judgement), "\n")));
    }
    if (judgement.seed) tests_ += fmt::format(R"(, "seed": {})", *judgement.seed);
    if (const Repeats& repeats = judgement.repeats; repeats.runs > 1) {
        const auto [low, high] = pass_rate_interval(repeats.passes, repeats.runs);
        tests_ += fmt::format(R"(, "runs": {}, "passes": {}, "pass_rate_interval": [{:.6f}, {:.6f}])",
                              repeats.runs, repeats.passes, low, high);
    }
    tests_ += '}';
}

std::string JsonReporter::text(const Tally& tally, bool is_complete) const {
    return fmt::format(R"({{
  "version": 1,
  "complete": {},
  "passed": {},
  "failed": {},
  "skipped": {},
  "tests": [{}
  ]
}}
)",
                       is_complete, tally.passed, tally.failed, tally.skipped, tests_);
}

}  // namespace assay
