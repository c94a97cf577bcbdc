#include "cli/exit_status.h"

#include "report/console.h"
#include "support/interrupt.h"

namespace assay {

void Conclusion::add(const Diagnostic& error) {
    print_error(error);
    (error.cause == Cause::Build ? has_failed_build_ : has_bad_input_) = true;
}

ExitStatus Conclusion::status(bool has_failures, bool has_run_any) const {
    if (has_bad_input_) return ExitStatus::BadInput;
    if (has_failed_build_) return ExitStatus::BuildFailed;
    if (interrupted()) return ExitStatus::Interrupted;
    if (has_failures) return ExitStatus::TestFailed;
    return has_run_any ? ExitStatus::Success : ExitStatus::NothingRan;
}

ExitStatus give_up(const Diagnostic& error) {
    Conclusion conclusion;
    conclusion.add(error);
    return conclusion.status(false, false);
}

}  // namespace assay
