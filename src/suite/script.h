#pragma once

#include "suite/suite.h"

namespace assay {

/// What `mts` is asked to write. The texts are the shell's, and go into the script as they are.
struct ScriptOptions {
    std::string type = "R";  ///< For the heading.
    bool is_for_csh = false;
    /// As the Java tool: standard error goes with the output, `-F` moves from the working folder, and
    /// comments stay.
    bool is_java_style = false;
    std::string root = "..";
    std::string program;
    std::string driver_prefix;  ///< Goes before a test's own driver.
    std::string invoke_prefix;
    std::string invoke_suffix;
    std::string old_outputs;  ///< Empty if nothing is compared.
    std::string comparison;
    std::string trace;  ///< The file to copy after each test; empty for none.
    bool is_timed = false;
};

std::string script_for(const Universe& universe, const PastedScripts& pasted, const ScriptOptions& options);

/// The test as one line for a shell anywhere. It leaves the output on the terminal.
std::string pasteable_command(const Suite& suite, const Strings& program, std::size_t index);

}  // namespace assay
