#pragma once

#include <map>
#include <set>
#include <string>

#include "model/outcome.h"

namespace assay {

/// The reasons, then which run they are of, and how often a flaky test passed.
Strings explanation_of(const Judgement& judgement);

/// `LABEL  title    place`, then what was called and the reasons.
void print_entry(std::string_view label, const Description& description, const Strings& reasons);

/// Shows people the tests that did not pass.
class TerminalReporter {
public:
    void report(const Outcome& outcome);
    /// Says how many were not shown.
    void finish();

private:
    std::set<std::string> shared_causes_;
    std::map<std::string, std::size_t> counts_by_file_;
};

/// What `--log` keeps of a test: its verdict, the reasons, and what it printed.
std::string log_entry(const std::string& id, const Judgement& judgement);

std::string summary_line(const Tally& tally);

}  // namespace assay
