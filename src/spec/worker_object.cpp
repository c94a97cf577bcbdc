#include "spec/worker_object.h"

asm(".pushsection .rodata\n"
    "spec_worker_first: .incbin \"" ASSAY_SPEC_WORKER
    "\"\n"
    "spec_worker_end:\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char spec_worker_first;
extern "C" [[gnu::visibility("hidden")]] const char spec_worker_end;

namespace assay {

std::string_view spec_worker_object() {
    return {&spec_worker_first, &spec_worker_end};
}

}  // namespace assay
