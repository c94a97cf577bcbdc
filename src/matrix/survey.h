#pragma once

#include "matrix/fault_matrix.h"
#include "suite/suite_group.h"

namespace assay {

struct Version {
    std::string name;
    std::string program;  ///< As `--exe` would take it.
};

struct Survey {
    FaultMatrix matrix;
    std::size_t resumed_cells = 0;
    /// The tests whose result varies for the original itself.
    std::vector<std::size_t> flaky_tests;
};

using SurveyProgress =
    std::function<void(const std::string& version, std::size_t cells_done, std::size_t cells)>;

/// Runs the suite against each version. The settings' program is the original; without one, their
/// expectations stand for it. After an interruption the matrix is not whole, and the same call goes on where
/// this one stopped.
Result<Survey> survey_versions(SuiteSettings settings, const std::vector<Version>& versions,
                               const RunOptions& options, const SurveyProgress& progress);

}  // namespace assay
