// Linked into a program that has hand-written tests. It runs their rows in the program's own code, for a
// debugger and for GoogleTest, and supplies `main`.

#define _GNU_SOURCE
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "../target.h"
#include "link.h"

enum { longest_row_seconds = 300 };

extern __attribute__((weak, visibility("hidden"))) const struct assay_entry __start_assay_entries[],
    __stop_assay_entries[];
extern __attribute__((weak)) int assay_google_main(int count, char** words);

// A block has a name if it is an input, and none if an input points at it.
static struct block {
    char* name;
    char* bytes;
}* blocks;
static size_t block_count;
static FILE* outputs;
static char* report;
static pid_t running;

void* assay_fetch(const char* name) {
    for (size_t index = 0; running && index < block_count; ++index) {
        if (strcmp(blocks[index].name, name) == 0) return blocks[index].bytes;
    }
    give_up(assay_target_error, "an input is fetched outside the body of its test: ", name);
}

static void record(size_t kind, const char* name, const void* bytes, size_t size) {
    if (!running) return;
    const int error = errno;
    put_number(outputs, kind);
    put_text(outputs, name);
    put(outputs, bytes, size);
    errno = error;
}

void assay_output_bool(const char* name, int value) {
    const long truth = value;
    record(assay_bool_kind, name, &truth, sizeof truth);
}
void assay_output_signed(const char* name, long value) {
    record(assay_signed_kind, name, &value, sizeof value);
}
void assay_output_unsigned(const char* name, unsigned long value) {
    record(assay_unsigned_kind, name, &value, sizeof value);
}
void assay_output_real(const char* name, double value) {
    record(assay_real_kind, name, &value, sizeof value);
}
void assay_output_text(const char* name, const char* text, unsigned long size) {
    record(text ? assay_text_kind : assay_null_kind, name, text ? text : "", text ? size : 0);
}

static int take_status(void) {
    const int status = (int)take_number();
    free(report);
    report = take();
    return status;
}

static int load_row(const char* folder, const char* test, size_t row) {
    start_assay();
    put_text(requests, "row");
    put_text(requests, folder);
    put_text(requests, test);
    put_number(requests, row);
    const int status = take_status();
    if (status != 0) return status;
    block_count = take_number();
    blocks = calloc(block_count + 1, sizeof *blocks);
    outputs = tmpfile();
    if (!blocks || !outputs) give_up(assay_target_error, "cannot make ", "a temporary file");
    for (size_t index = 0; index < block_count; ++index) {
        blocks[index].name = take();
        blocks[index].bytes = take();
    }
    for (size_t count = take_number(); count != 0; --count) {
        char* place = blocks[take_number()].bytes;
        place += take_number();
        char* target = blocks[take_number()].bytes;
        target += take_number();
        memcpy(place, (const void*)&target, sizeof target);
    }
    return 0;
}

static void run_row(const char* test) {
    const struct assay_entry* entry = __start_assay_entries;
    while (entry != __stop_assay_entries && strcmp(entry->name, test) != 0) ++entry;
    if (entry == __stop_assay_entries) give_up(assay_target_error, "the linker has left out the test ", test);
    running = getpid();
    entry->run();
    running = 0;
    (void)fflush(NULL);
}

// `ending` says what the test did in place of returning.
static int judge_row(const char* ending) {
    (void)fseek(outputs, 0, SEEK_END);
    const size_t size = (size_t)ftell(outputs);
    (void)fseek(outputs, 0, SEEK_SET);
    char* recorded = malloc(size + 1);
    put_text(requests, "judge");
    put_text(requests, ending);
    put(requests, recorded, fread(recorded, 1, size, outputs));
    free(recorded);
    (void)fclose(outputs);
    return take_status();
}

static void refuse_exit(void) {
    if (running == getpid()) give_up(assay_test_crashed, "the test did not return: ", "it called exit");
}

void assay_list_rows(const char* folder, assay_row_visitor* visit) {
    start_assay();
    put_text(requests, "list");
    put_text(requests, folder);
    for (size_t count = take_number(); count != 0; --count) {
        char* test = take();
        const size_t row = take_number();
        char* file = take();
        visit(folder, test, row, file, (int)take_number());
        free(test);
        free(file);
    }
}

// In a child, a row neither sees what earlier rows did nor ends the program.
const char* assay_check_row(const char* folder, const char* test, unsigned long row) {
    if (load_row(folder, test, row) != 0) return report;
    int* has_returned = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    (void)fflush(NULL);
    const pid_t child = has_returned != MAP_FAILED ? fork() : -1;
    if (child < 0) give_up(assay_target_error, "cannot start ", "a process");
    if (child == 0) {
        (void)atexit(refuse_exit);
        alarm(longest_row_seconds);
        run_row(test);
        *has_returned = 1;
        _exit(0);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    const char* ending = *has_returned ? "" : "it ended the process";
    if (WIFSIGNALED(status))
        ending = WTERMSIG(status) == SIGALRM ? "it ran for 5 minutes" : strsignal(WTERMSIG(status));
    munmap(has_returned, sizeof(int));
    for (; block_count != 0; --block_count) {
        free(blocks[block_count - 1].name);
        free(blocks[block_count - 1].bytes);
    }
    free(blocks);
    return judge_row(ending) != 0 ? report : NULL;
}

static int run_one_row(int count, char** words) {
    static const struct option options[] = {{"row", required_argument, NULL, 'r'},
                                            {"data-dir", required_argument, NULL, 'd'},
                                            {"verbose", no_argument, NULL, 'v'},
                                            {0}};
    const char* folder = ".";
    const char* test = NULL;
    const char* number = "";
    int is_understood = 1;
    for (int option = 0; (option = getopt_long(count, words, "t:d:v", options, NULL)) != -1;) {
        if (option == 't') test = optarg;
        if (option == 'd') folder = optarg;
        if (option == 'r') number = optarg;
        if (option == '?') is_understood = 0;
    }
    if (!is_understood || !test || optind != count || !*number || number[strspn(number, "0123456789")])
        give_up(assay_bad_command_line, "one row is run by ", "-t TEST [-d FOLDER] --row N");
    optind = 1;
    int status = load_row(folder, test, strtoul(number, NULL, 10));
    if (status != 0) {
        (void)fputs(report, stderr);
        return status;
    }
    (void)atexit(refuse_exit);
    run_row(test);
    status = judge_row("");
    printf("%sRows run: 1. Passed: %d, Failed: %d.\n", report, status == 0, status != 0);
    return status;
}

__attribute__((weak)) int main(int count, char** words) {
    for (int index = 1; index < count; ++index) {
        if (strncmp(words[index], "--row", strlen("--row")) == 0) return run_one_row(count, words);
    }
    if (assay_google_main) return assay_google_main(count, words);
    // All else is the driver's business.
    char* driver[count + 4];
    driver[0] = "assay";
    driver[1] = "cocotestengine";
    driver[2] = "-e";
    driver[3] = own_path();
    memcpy((void*)(driver + 4), (void*)(words + 1), (size_t)count * sizeof *words);
    execvp(assay_program(), driver);
    give_up(assay_target_error, "rows are read by Assay; set ASSAY to its path. Cannot run ",
            assay_program());
}
