#pragma once

#include <cstdint>

#include "support/diagnostic.h"

namespace assay {

enum class ExitStatus : std::uint8_t {
    Success = 0,
    TestFailed = 1,
    BadInput = 2,
    BuildFailed = 3,
    NothingRan = 4,
    Interrupted = 130
};

/// Prints the errors of a command, and gives the first status that applies.
class Conclusion {
public:
    void add(const Diagnostic& error);
    ExitStatus status(bool has_failures, bool has_run_any) const;
    bool has_errors() const { return has_bad_input_ || has_failed_build_; }

private:
    bool has_bad_input_ = false;
    bool has_failed_build_ = false;
};

/// For an error that ends the command.
ExitStatus give_up(const Diagnostic& error);

}  // namespace assay
