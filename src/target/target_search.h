#pragma once

#include "discover/work.h"

namespace assay {

/// The work of discovering rows for one hand-written test, with its builds made. Only it has a table.
Result<ProjectWork> prepare_search(Workshop& workshop, Table table, const DiscoveryOptions& options);

/// The test among the functions of such a project.
FunctionWork& searched_test(ProjectWork& project, const std::string& test);

}  // namespace assay
