#pragma once

#include "suite/expectation_file.h"
#include "suite/suite.h"

namespace assay {

/// What the tests of a suite are expected to give: what `learn` stored, or the outputs that a script saved.
class Expectations {
public:
    /// A folder that is not there expects nothing.
    static Result<Expectations> open(const fs::path& folder, const Suite& suite);

    /// Nothing for a test that has no expectation.
    Result<std::optional<Outputs>> of(const Suite& suite, std::size_t index) const;

    const fs::path& folder() const { return folder_; }
    /// Assay did not write the folder, and never will.
    bool is_from_a_script() const { return is_from_a_script_; }
    bool is_empty() const { return !is_from_a_script_ && lines_.empty(); }
    bool has_merged_errors() const { return heading_.has_merged_errors; }
    /// Whether the tests, as they stand now, are known not to depend on each other.
    bool is_independent() const { return heading_.is_independent && is_in_learned_order_; }

    std::optional<std::string> line_for(std::size_t index) const;
    /// The lines of tests that the universe no longer has.
    const std::vector<Extent>& unused() const { return unused_; }
    std::string line_at(Extent extent) const { return read_from(file_.number(), extent.offset, extent.size); }

private:
    Result<> load(const Suite& suite);

    fs::path folder_;
    bool is_from_a_script_ = false;
    Descriptor file_;
    ExpectationHeading heading_;
    std::vector<Extent> lines_;  ///< For each test; of no size if it has none.
    std::vector<Extent> unused_;
    bool is_in_learned_order_ = true;
};

Label label_of(const Suite& suite, std::size_t index);

}  // namespace assay
