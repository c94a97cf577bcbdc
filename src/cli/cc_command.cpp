#include "build/target_headers.h"
#include "cli/adapters.h"
#include "report/console.h"
#include "trace/wrapper.h"

namespace assay {

ExitStatus cc_command(const Strings& words) {
    if (words.empty() || words == Strings{"--help"}) {
        print_line(
            "Compiles and links as the compiler does, with probes that record the branches taken.\n\n"
            "  assay cc COMPILER ARGUMENT...\n  make CC=\"assay cc gcc\" CXX=\"assay cc g++\"\n\n"
            "Then: assay run UNIVERSE --exe PROGRAM --coverage FILE\n"
            "  or: assay cocotestengine -e PROGRAM\n\n"
            "It finds assay_test.h, assay_gtest.h and CocoTestEngine.h by itself. For editors and other "
            "builds:\n\n"
            "  assay cc --write-headers FOLDER");
        return words.empty() ? ExitStatus::BadInput : ExitStatus::Success;
    }
    if (words.front() == "--write-headers") {
        const Result<> written =
            words.size() == 2 ? write_target_headers(words.back()) : fail("--write-headers takes one folder");
        return written ? ExitStatus::Success : give_up(written.error());
    }
    const Result<Status> status = compile_with_probes(words, [](Diagnostic cause) {
        cause.message = "its branches will be missing from traces: " + cause.message;
        print_warning(cause);
    });
    if (!status) return give_up(status.error());
    return static_cast<ExitStatus>(status->signal != 0 ? 128 + status->signal : status->code);
}

}  // namespace assay
