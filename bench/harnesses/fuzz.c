// libFuzzer stops at the first fault or hang. This lets it go on, and keeps that input out of its corpus.
#include <setjmp.h>
#include <sys/time.h>

#include "harness.h"

volatile sig_atomic_t is_exercising;

static sigjmp_buf recovery;
static volatile sig_atomic_t has_seen_tick;

// The linker also puts it in the place of ASan's reports.
void abandon_try(void) {
    if (!is_exercising) _Exit(EXIT_FAILURE);
    siglongjmp(recovery, 1);
}

static void on_fault(int signal) {
    (void)signal;
    abandon_try();
}

// A try that sees two ticks is a hang.
static void on_tick(int signal) {
    (void)signal;
    if (is_exercising && has_seen_tick) abandon_try();
    has_seen_tick = 1;
}

static void prepare(void) {
    const int faults[] = {SIGILL, SIGFPE, SIGABRT, SIGSEGV, SIGBUS};
    const struct sigaction fault = {.sa_handler = on_fault, .sa_flags = SA_NODEFER};
    for (size_t index = 0; index < sizeof faults / sizeof *faults; index++)
        sigaction(faults[index], &fault, NULL);

    const struct sigaction tick = {.sa_handler = on_tick, .sa_flags = SA_NODEFER | SA_RESTART};
    const struct timeval period = {.tv_usec = 50000};
    sigaction(SIGPROF, &tick, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static bool is_prepared;
    if (!is_prepared) prepare();
    is_prepared = true;
    if (sigsetjmp(recovery, 0) != 0) {
        is_exercising = 0;
        return -1;
    }
    has_seen_tick = 0;
    is_exercising = 1;
    exercise((Bytes){data, size});
    is_exercising = 0;
    return 0;
}
