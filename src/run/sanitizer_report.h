#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostic.h"

namespace assay {

struct StackFrame {
    std::string module;
    std::uint64_t offset = 0;
};

struct SanitizerReport {
    std::string summary;
    Place place;                    ///< UBSan names it.
    std::vector<StackFrame> stack;  ///< ASan gives this instead, innermost first.
};

/// The first report of ASan or UBSan in a process's log.
std::optional<SanitizerReport> parse_sanitizer_report(std::string_view log);

}  // namespace assay
