// The main program of a spec under `assay run`. It speaks to the supervisor as src/run/supervisor.h
// describes, in the records of src/spec/records.h.
//
// Arguments: TESTFLAGS, the scratch folder, and s for a sequence, i to isolate each test or d under a
// debugger.
#define _GNU_SOURCE
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "comparing.c"
#include "surroundings.c"

#define ASSAY_LINKAGE
#include "hooks.h"

enum {
    request_file = 3,
    message_file = 4,
    longest_part = 1 << 20,
    most_goals = 1 << 22,
    message_room = 16 << 20
};

// Defined by the driver. A stub's choice is the index of its body, and the first body is none.
extern const assay_function assay_tests[];
extern const double assay_spec_delta;
extern const int assay_stub_count;
extern const assay_function assay_bodies[];
extern const int assay_usual_choices[];
extern int assay_choices[];
extern long assay_call_counts[];
extern assay_function assay_reals[];
void assay_run_guarded(assay_function test);

void __lsan_do_leak_check(void) __attribute__((weak));

// Shared with the child that runs an isolated test.
static struct message {
    int is_complete;
    unsigned size;
    char bytes[];
}* message;

static jmp_buf abandoned;
static int is_in_test;
static unsigned char* goals_hit;
static unsigned goal_bound;
static __thread int bypassed_stub = -1;

static double assay_delta(void) {
    return assay_spec_delta;
}

static void append(const void* bytes, size_t size) {
    memcpy(message->bytes + message->size, bytes, size);
    message->size += (unsigned)size;
}

static void append_part(const char* bytes, size_t size, size_t limit) {
    const unsigned kept = (unsigned)(size < limit ? size : limit);
    append(&kept, sizeof kept);
    append(bytes, kept);
}

static void assay_report(char event, int check, const char* seen, size_t seen_size, const char* expected,
                         size_t expected_size) {
    const size_t limit = message->size < message_room / 2 ? longest_part : 64;
    if (message->size > message_room - 4096) abort();
    // A value that is cut must not be learned.
    append(event == 'V' && seen_size > limit ? "C" : &event, 1);
    append(&check, sizeof check);
    append_part(seen, seen_size, limit);
    append_part(expected, expected_size, limit);
}

void assay_watch_output(int stream) {
    (void)stream;
}

assay_function assay_enter(int stub, assay_function real) {
    if (real) assay_reals[stub] = real;
    if (bypassed_stub == stub) {
        bypassed_stub = -1;
        return 0;
    }
    __atomic_add_fetch(&assay_call_counts[stub], 1, __ATOMIC_RELAXED);
    return assay_bodies[assay_choices[stub]];
}

assay_function assay_pick(int stub, assay_function real) {
    const assay_function body = assay_enter(stub, real);
    return body ? body : real;
}

assay_function assay_real(int stub, int bypasses) {
    if (bypasses) bypassed_stub = stub;
    return assay_reals[stub];
}

void assay_missing(const char* name) {
    if (!is_in_test) {
        fprintf(stderr, "%s is called outside any test, and is defined nowhere\n", name);
        _exit(EXIT_FAILURE);
    }
    assay_report('M', 0, name, strlen(name), "", 0);
    longjmp(abandoned, 1);
}

int assay_step(unsigned goal) {
    if (!goals_hit)
        goals_hit = mmap(0, most_goals, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    goals_hit[goal] = 1;
    if (goal >= goal_bound) goal_bound = goal + 1;
    return 1;
}

int assay_test(unsigned goal, unsigned long value) {
    return assay_step(goal + (value != 0)) && value != 0;
}

unsigned long assay_choose(unsigned goal, unsigned long value, int cases, ...) {
    va_list bounds;
    va_start(bounds, cases);
    for (; cases > 0; --cases, ++goal) {
        const unsigned long low = va_arg(bounds, unsigned long);
        if (value - low <= va_arg(bounds, unsigned long) - low) break;
    }
    va_end(bounds);
    assay_step(goal);
    return value;
}

// A debugger stops here to set its breakpoint in the test.
__attribute__((noinline)) void assay_before_call(void) {
    __asm__ volatile("");
}

static void run_test(int test) {
    const pid_t runner = getpid();
    assay_begin_test();
    for (int stub = 0; stub < assay_stub_count; ++stub) {
        assay_choices[stub] = assay_usual_choices[stub];
        assay_call_counts[stub] = 0;
    }
    if (goals_hit) memset(goals_hit, 0, goal_bound);
    assay_before_call();
    is_in_test = 1;
    if (setjmp(abandoned) == 0) assay_run_guarded(assay_tests[test]);
    is_in_test = 0;
    fflush(0);
    if (getpid() != runner) _exit(EXIT_SUCCESS);
    assay_restore_surroundings();
    assay_report('N', assay_checks_made, goals_hit ? (const char*)goals_hit : "", goal_bound, "", 0);
    message->is_complete = 1;
}

static void run_isolated(int test) {
    int status = 0;
    const pid_t child = fork();
    if (child == 0) {
        run_test(test);
        if (__lsan_do_leak_check) __lsan_do_leak_check();
        _exit(EXIT_SUCCESS);
    }
    if (child < 0 || waitpid(child, &status, 0) != child) abort();
    if (status != 0 || !message->is_complete) assay_report('D', status, "", 0, "", 0);
}

// Takes what has been printed out of the file behind a stream.
static void collect(int stream) {
    size_t size = 0;
    char* text = 0;
    if (lseek(stream, 0, SEEK_END) <= 0) return;
    text = assay_read_file(stream, &size);
    assay_report('P', stream, text + 1, size - 1, "", 0);
    free(text);
    if (ftruncate(stream, 0) != 0 || lseek(stream, 0, SEEK_SET) != 0) abort();
}

static void send(int file) {
    const size_t size = sizeof message->size + message->size;
    if (write(file, &message->size, size) != (ssize_t)size) _exit(EXIT_FAILURE);
    message->size = 0;
    message->is_complete = 0;
}

// Before the constructors of the spec, which may read TESTFLAGS.
__attribute__((constructor(101))) static void prepare(int count, char** arguments) {
    if (count != 4) _exit(EXIT_FAILURE);
    TESTFLAGS = (int)strtol(arguments[1], 0, 10);
    assay_scratch_path = arguments[2];
    message =
        mmap(0, message_room, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    assay_enter_scratch();
}

// The linker starts this in place of any main that the source has.
int __wrap_main(int count, char** arguments) {
    const char mode = *arguments[count - 1];
    const int messages = fcntl(message_file, F_DUPFD_CLOEXEC, 200);
    size_t size = 0;
    static char* request;
    request = assay_read_file(request_file, &size);
    for (int stream = 1; stream <= 2; ++stream) assay_watched[stream] = fcntl(stream, F_DUPFD_CLOEXEC, 200);
    close(request_file);
    close(message_file);
    fflush(0);
    for (int stream = 1; stream <= 2 && mode != 'd'; ++stream) collect(stream);
    message->size = 0;
    send(messages);
    for (char* next = request + 1; *next != '\0';) {
        const int test = (int)strtol(next, &next, 10);
        assay_enter_scratch();
        mode == 'i' ? run_isolated(test) : run_test(test);
        for (int stream = 1; stream <= 2 && mode != 'd'; ++stream) {
            // The test may have closed or redirected it.
            if (mode == 's') dup2(assay_watched[stream], stream);
            collect(stream);
        }
        send(messages);
    }
    return EXIT_SUCCESS;
}
