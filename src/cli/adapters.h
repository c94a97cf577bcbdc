#pragma once

#include <array>

#include "cli/exit_status.h"
#include "support/text.h"

// The commands whose command lines are those of other tools, and so do not go through the usual parser.
namespace assay {

ExitStatus mts_command(const Strings& words);
ExitStatus tablix_command(const Strings& words);
ExitStatus coco_command(const Strings& words);
/// Ends with the compiler's own status.
ExitStatus cc_command(const Strings& words);

struct Adapter {
    std::string_view name;
    std::string_view purpose;
    ExitStatus (*command)(const Strings& words);
};

inline constexpr std::array adapters = {
    Adapter{"mts", "Write the shell script for a universe, as SIR's tool does", mts_command},
    Adapter{"tablix2_test", "Run Tablix on its test files, and judge the results", tablix_command},
    Adapter{"cocotestengine", "Discover, run and learn the rows of a hand-written target", coco_command},
    Adapter{"cc", "Compile with probes, so that a suite can record each test's branches", cc_command},
};

}  // namespace assay
