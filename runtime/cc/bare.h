// The program may define any name of the C library itself, and must not see `errno` change. So this code
// calls the kernel directly.
#pragma once

#include <sys/syscall.h>

static inline long call6(long number, long a, long b, long c, long d, long e, long f) {
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

#define CALL_PADDED(number, a, b, c, d, e, f, ...) \
    call6(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define CALL(...) CALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

// What follows `prefix` in `text`; null if the text starts otherwise.
static inline const char* after(const char* text, const char* prefix) {
    for (; *prefix; ++prefix, ++text) {
        if (*text != *prefix) return 0;
    }
    return text;
}

// Null if there is no such entry.
static inline char** find_entry(char** environment, const char* prefix) {
    for (; environment && *environment; ++environment) {
        if (after(*environment, prefix)) return environment;
    }
    return 0;
}

__attribute__((visibility("hidden"))) void assay_attach_trace(int count, char** arguments,
                                                              char** environment);
