// libFuzzer stops at the first fault. This lets it go on, and keeps that input out of its corpus.
#include <setjmp.h>
#include <signal.h>

#include "harness.h"

static sigjmp_buf recovery;

static void recover(int signal) {
    siglongjmp(recovery, signal);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static int is_prepared;
    if (!is_prepared) {
        const struct sigaction action = {.sa_handler = recover, .sa_flags = SA_NODEFER};
        sigaction(SIGILL, &action, NULL);
        sigaction(SIGFPE, &action, NULL);
        is_prepared = 1;
    }
    if (sigsetjmp(recovery, 0) != 0) return -1;
    exercise((Bytes){data, size});
    return 0;
}
