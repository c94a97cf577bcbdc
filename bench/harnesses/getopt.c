#include <getopt_int.h>
#include <stdio.h>

#include "failures.h"

enum { most_options = 4, most_arguments = 8, most_calls = 64 };

typedef struct {
    char* short_options;
    struct option long_options[most_options + 1];
    int flags[2];
    int count;
    char* arguments[most_arguments + 2];
} CommandLine;

static bool has_posix_variable;

char* mock_getenv(const char* name) {
    (void)name;
    return has_posix_variable ? "1" : NULL;
}

int mock_fprintf(FILE* stream, const char* format, ...) {
    (void)stream;
    (void)format;
    return 0;
}

static void take_command_line(Bytes* bytes, CommandLine* line) {
    const int options = take_byte(bytes) % (most_options + 1);
    line->short_options = take_text(bytes);
    for (int index = 0; index < options; index++) {
        const uint8_t kind = take_byte(bytes);
        line->long_options[index] = (struct option){.name = take_text(bytes),
                                                    .has_arg = kind % 16 % 3,
                                                    .flag = kind & 16 ? &line->flags[kind / 32 % 2] : NULL,
                                                    .val = 'a' + (kind / 64)};
    }
    line->arguments[line->count++] = strdup("program");
    while (bytes->size > 0 && line->count <= most_arguments)
        line->arguments[line->count++] = take_text(bytes);
}

static void free_command_line(CommandLine* line) {
    free(line->short_options);
    for (int index = 0; index < most_options; index++) free((char*)line->long_options[index].name);
    for (int index = 0; index < line->count; index++) free(line->arguments[index]);
}

void exercise(Bytes bytes) {
    const uint8_t entry = take_byte(&bytes) % 3;
    const uint8_t choice = take_byte(&bytes);
    CommandLine line = {0};
    plan_failure(&bytes);
    take_command_line(&bytes, &line);

    int found = 0;
    int* index = choice & 1 ? &found : NULL;
    const struct option* long_options = choice & 2 ? NULL : line.long_options;
    const int is_long_only = choice & 4;
    const int is_posix = choice & 8;
    const int count = choice == UINT8_MAX ? 0 : line.count;
    struct _getopt_data state = {.optind = choice & 16 ? 0 : 1, .opterr = !(choice & 32)};
    has_posix_variable = (choice & 64) != 0;
    optind = 0;
    opterr = state.opterr;
    int result = 0;
    for (int call = 0; call < most_calls && result != -1; call++) {
        if (entry == 0) {
            result = _getopt_internal_r(count, line.arguments, line.short_options, long_options, index,
                                        is_long_only, &state, is_posix);
        } else if (entry == 1) {
            result = _getopt_internal(count, line.arguments, line.short_options, long_options, index,
                                      is_long_only, is_posix);
        } else {
            result = getopt(count, line.arguments, line.short_options);
        }
    }
    free_command_line(&line);
}
