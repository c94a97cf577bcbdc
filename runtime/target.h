// What a hand-written test calls. A worker defines these functions, and so does the target's own runtime.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// The row's value for the variable of this name, which the test declares with the call as its initialiser.
void* assay_fetch(const char* name);

// Each records an output. A name that comes again gets `#2`, `#3` and so on.
void assay_output_bool(const char* name, int value);
void assay_output_signed(const char* name, long value);
void assay_output_unsigned(const char* name, unsigned long value);
void assay_output_real(const char* name, double value);
// `text` can be null.
void assay_output_text(const char* name, const char* text, unsigned long size);

struct assay_entry {
    const char* name;
    void (*run)(void);
};

// Rows count from 1. Row 0 stands for a test whose rows cannot be run, and checking it tells why.
typedef void assay_row_visitor(const char* folder, const char* test, unsigned long row, const char* file,
                               int line);
void assay_list_rows(const char* folder, assay_row_visitor* visit);

// Runs the row in a child process. Gives null if it passes, else a report that lasts until the next call.
const char* assay_check_row(const char* folder, const char* test, unsigned long row);

#ifdef __cplusplus
}
#endif
