#pragma once

#include <set>

#include "build/undo.h"
#include "model/value.h"
#include "suite/outputs.h"

// The folder that `learn` writes for a suite. The format is in docs/suites.md.
namespace assay {

struct ExpectationHeading {
    bool has_merged_errors = false;
    bool is_independent = false;  ///< In the order of the file, no test looked at what another had left.
};

/// Which test a stored line is for.
struct Label {
    std::string key;
    std::string environment;  ///< A digest of what `setenv` had set; empty if nothing.
};

fs::path expectation_file_in(const fs::path& folder);

/// Checks the file, and hands over the place of each test's line.
Result<ExpectationHeading> scan_expectations(const fs::path& folder,
                                             const std::function<void(const Label&, Extent)>& add);

Result<Outputs> decode_expectation(std::string_view line, const fs::path& folder);

/// Writes the whole folder anew. Nothing in it changes until the changes are applied.
class ExpectationWriter {
public:
    static Result<ExpectationWriter> start(const fs::path& folder, const ExpectationHeading& heading,
                                           Changes& changes);

    Result<> add(const Label& label, const Outputs& outputs);
    /// A line of the old file, perhaps under a new label.
    Result<> keep(std::string_view line, const std::optional<Label>& label);
    Result<> finish() &&;

private:
    ExpectationWriter(fs::path folder, Draft draft, Changes& changes)
        : folder_(std::move(folder)), draft_(std::move(draft)), changes_(&changes) {}
    Result<Value> encode(const std::string& content);
    void write(const Value& record);

    fs::path folder_;
    Draft draft_;
    Changes* changes_;
    std::set<std::string> large_files_;
};

}  // namespace assay
