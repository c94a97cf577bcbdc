#pragma once

#include <variant>

#include "cli/exit_status.h"
#include "support/text.h"

namespace assay {

/// The command line of `cocotestengine`, with the defaults of its manual.
struct CocoArguments {
    std::string target;
    std::string folder = ".";
    std::string test;  ///< Empty for all.
    bool lists = false;
    bool is_verbose = false;
    bool learns = false;
    bool discovers = false;
    std::int64_t most_tries = 10'000;
    double most_seconds = 0;
    double most_coverage = -1;
    double update_seconds = 0;
    double save_seconds = 60;
    int timeout_milliseconds = 300'000;
    int batch_size = 100;  ///< Rows reach a worker through memory, so nothing depends on it.
};

/// The status to end with instead, after help or a usage error has been printed.
std::variant<CocoArguments, ExitStatus> parse_coco_arguments(Strings words);

}  // namespace assay
