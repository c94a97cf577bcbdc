#pragma once

#include <optional>
#include <string>
#include <variant>

#include "checked/oracle_group.h"
#include "cli/exit_status.h"
#include "discover/work.h"
#include "matrix/seeds.h"
#include "run/runner.h"
#include "spec/spec_group.h"

namespace assay {

/// Which tests a command is about.
struct Selection {
    Strings paths;
    Strings patterns;
    std::size_t row = 0;  ///< From 1; 0 for all.
};

struct MatrixOptions {
    std::string universe;
    Strings versions;
    Seeding seeding;
    std::string read_file;
    std::string sir_file;
    std::string csv_file;
};

/// The command line. Each command reads the part that concerns it.
struct Arguments {
    ExitStatus (*command)(const Arguments&) = nullptr;
    std::optional<Strings> flags;  ///< What follows `--`.
    Selection selection;
    RunOptions running;
    DiscoveryOptions discovery;
    SpecOptions specs;
    OracleOptions oracles;
    SuiteSettings suite;  ///< Only what the options say.
    MatrixOptions matrix;
    std::string json_file;
    std::string log_file;
    std::string coverage_file;
    std::string output_folder;
    bool fails_on_findings = false;
    bool debugs = false;
    bool prunes = false;
    bool undoes = false;
    bool accepts = false;
    bool validates = false;
};

/// The status to end with instead, after help or a usage error has been printed.
std::variant<Arguments, ExitStatus> parse_arguments(Strings words);

}  // namespace assay
