// Linked into each program and library that `assay cc` builds. It lays the trace file over the memory that
// the probes write to, so that a crash loses nothing and every child adds to the same trace. The format is in
// docs/traces.md.

#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bare.h"
#include "protocol.h"

#define HIDDEN __attribute__((visibility("hidden")))
#define HEADING \
    "{\"module\": \"0000000000000000\", \"start\": \"0000000000000000\", \"end\": \"0000000000000000\"}\n"

enum { page = 4096, digits = 16, module_at = 12, start_at = 41, end_at = 68 };

// This file is linked last, so the section starts and ends on a page.
__asm__(
    ".pushsection assay_hits, \"awR\"\n.balign 4096\n.popsection\n.pushsection assay_branches, "
    "\"aR\"\n.popsection");
extern HIDDEN char __start_assay_hits[], __stop_assay_hits[];
extern HIDDEN const char __start_assay_branches[], __stop_assay_branches[];
extern HIDDEN __attribute__((weak)) const char assay_main_source[];

static void put_number(char* text, unsigned long number) {
    for (int at = digits - 1; at >= 0; --at, number /= 16) text[at] = "0123456789abcdef"[number % 16];
}

static long number_at(const char* text) {
    unsigned long number = 0;
    for (int at = 0; at < digits; ++at)
        number = number * 16 + (unsigned long)(text[at] - (text[at] > '9' ? 'a' - 10 : '0'));
    return (long)number;
}

// The names of its units decide it, and its hits do not.
static unsigned long module_name(void) {
    unsigned long name = 0;
    for (const char* byte = __start_assay_hits; byte != __stop_assay_hits; ++byte) {
        if (*byte > '1') name = (name ^ (unsigned long)*byte) * 0x100000001b3UL;
    }
    return name;
}

// The linker leaves zeros between the units' lines.
static void copy_as_text(char* to, const char* from, const char* end) {
    for (; from != end; ++from) *to++ = (char)(*from ? *from : ' ');
}

// Gives the offset of this module's hits in the file, after adding them if they are not there. 0 on failure.
static long find_hits(long file) {
    const unsigned long name = module_name();
    char heading[] = HEADING;
    long offset = 0;
    for (; CALL(SYS_pread64, file, heading, sizeof heading - 1, offset) > 0;
         offset = number_at(heading + end_at)) {
        if (!after(heading, "{\"module\": ") || number_at(heading + end_at) <= offset) return 0;
        if ((unsigned long)number_at(heading + module_at) == name) return number_at(heading + start_at);
    }
    const long text_size = (long)sizeof heading - 1 + (__stop_assay_branches - __start_assay_branches);
    const long start = (text_size + page) / page * page;
    const long size = start + (__stop_assay_hits - __start_assay_hits);
    const long address = CALL(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address < 0) return 0;
    char* block = (char*)address;
    put_number(heading + module_at, name);
    put_number(heading + start_at, (unsigned long)(offset + start));
    put_number(heading + end_at, (unsigned long)(offset + size));
    copy_as_text(block, heading, heading + sizeof heading - 1);
    copy_as_text(block + sizeof heading - 1, __start_assay_branches, __stop_assay_branches);
    copy_as_text(block + start, __start_assay_hits, __stop_assay_hits);
    copy_as_text(block, block, block + size);
    block[start - 1] = block[size - 1] = '\n';
    const int is_written = CALL(SYS_pwrite64, file, block, size, offset) == size;
    CALL(SYS_munmap, block, size);
    return is_written ? offset + start : 0;
}

static int map_hits(const char* path) {
    const long size = __stop_assay_hits - __start_assay_hits;
    const long file = CALL(SYS_open, path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) return 0;
    CALL(SYS_flock, file, LOCK_EX);
    const long offset = size % page == 0 ? find_hits(file) : 0;
    CALL(SYS_flock, file, LOCK_UN);
    const long address =
        offset ? CALL(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset) : -1;
    CALL(SYS_close, file);
    if (address < 0) return 0;
    // Another library's constructor may have called this code already.
    for (long at = 0; at < size; ++at) {
        if (__start_assay_hits[at] == '1' && ((char*)address)[at] != '1') ((char*)address)[at] = '1';
    }
    return CALL(SYS_mremap, address, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, __start_assay_hits) >= 0;
}

// Copies up to `stop` or the end of `text`, and gives the new end.
static char* add(char* end, const char* limit, const char* text, char stop) {
    while (*text && *text != stop && end < limit - 1) *end++ = *text++;
    *end = 0;
    return end;
}

// A script of type T copies FOLDER/NAME.c.tr after each test, so the first process of a test starts it
// afresh. It goes by the program's name, and by that of the source which has `main`.
static const char* start_script_trace(const char* folder, const char* program) {
    static char setting[PATH_MAX];
    char alias[PATH_MAX];
    const char* name = program;
    for (; *program; ++program) name = *program == '/' ? program + 1 : name;
    const char* limit = setting + sizeof setting;
    char* path = add(setting, limit, ASSAY_TRACE_VARIABLE, 0);
    add(add(add(add(path, limit, folder, 0), limit, "/", 0), limit, name, '.'), limit, ".c.tr", 0);
    CALL(SYS_unlink, path);
    limit = alias + sizeof alias;
    add(add(add(add(alias, limit, folder, 0), limit, "/", 0), limit,
            assay_main_source ? assay_main_source : name, 0),
        limit, ".tr", 0);
    CALL(SYS_unlink, alias);
    CALL(SYS_close, CALL(SYS_open, path, O_WRONLY | O_CREAT, 0666));
    CALL(SYS_link, path, alias);
    putenv(setting);
    return path;
}

#pragma weak environ

void assay_attach_trace(int count, char** arguments, char** environment) {
    static int is_attached;
    if (is_attached || __stop_assay_hits - __start_assay_hits == 0) return;
    // Before the C library has started, only the argument is set. Afterwards only the variable is up to date.
    const int has_started = &environ && environ;
    char** given = find_entry(has_started ? environ : environment, ASSAY_TRACE_VARIABLE);
    char** folder = has_started ? find_entry(environ, "ARISTOTLE_DB_DIR=") : 0;
    if (!given && (!folder || count == 0)) return;
    is_attached = 1;
    const char* path = given ? after(*given, ASSAY_TRACE_VARIABLE)
                             : start_script_trace(after(*folder, "ARISTOTLE_DB_DIR="), arguments[0]);
    static const char complaint[] = "assay cc: cannot write the trace\n";
    if (!map_hits(path)) CALL(SYS_write, STDERR_FILENO, complaint, sizeof complaint - 1);
}

__attribute__((section(".init_array.00001"),
               used)) static void (*const at_start)(int, char**, char**) = assay_attach_trace;
