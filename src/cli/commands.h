#pragma once

#include "cli/arguments.h"

namespace assay {

ExitStatus discover_command(const Arguments& arguments);
ExitStatus run_command(const Arguments& arguments);
ExitStatus list_command(const Arguments& arguments);
ExitStatus learn_command(const Arguments& arguments);
ExitStatus review_command(const Arguments& arguments);
ExitStatus export_command(const Arguments& arguments);
ExitStatus matrix_command(const Arguments& arguments);
ExitStatus testman_command(const Arguments& arguments);
ExitStatus macros_command(const Arguments& arguments);

}  // namespace assay
