#pragma once

#include <sstream>
#include <string>

/// The lines of `code` as an oracle's block, each behind `prefix`.
inline std::string block(const std::string& code, const std::string& prefix = "# ") {
    std::string text = prefix + "BEGIN ASSAY BLOCK\n";
    std::istringstream lines(code);
    for (std::string line; std::getline(lines, line);) text += prefix + line + "\n";
    return text + prefix + "END ASSAY BLOCK\n";
}
