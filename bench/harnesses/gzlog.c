#include <errno.h>
#include <zlib.h>

#include "failures.h"
#include "memory_files.h"
// It needs size_t from the headers above.
#include <gzlog.h>

// gzlog compresses by itself after a megabyte.
enum { noise_size = 1 << 16, longest_message = (1 << 20) + noise_size, most_operations = 32 };

int mock_deflateInit2_(z_streamp stream, int level, int method, int window, int memory, int strategy,
                       const char* version, int size) {
    if (should_fail(ENOMEM)) return Z_MEM_ERROR;
    return deflateInit2_(stream, level, method, window, memory, strategy, version, size);
}

// Bytes that do not compress, then zeros.
static uint8_t* long_message(void) {
    static uint8_t message[longest_message];
    static bool is_filled;
    uint32_t state = 1;
    for (int index = 0; !is_filled && index < noise_size; index++) {
        state = state * 1664525 + 1013904223;
        message[index] = state >> 24;
    }
    is_filled = true;
    return message;
}

static void write_message(gzlog* log, Bytes* bytes) {
    const uint8_t kind = take_byte(bytes);
    if (kind == UINT8_MAX) {
        gzlog_write(log, long_message(), longest_message);
    } else if (kind >= 240) {
        gzlog_write(log, long_message(), (size_t)take_byte(bytes) * 256);
    } else if (kind >= 232) {
        gzlog_write(log, NULL, 1);
    } else {
        char* text = take_text(bytes);
        gzlog_write(log, text, strlen(text));
        free(text);
    }
}

// What another process or a crash can do to the files.
static void disturb(Bytes* bytes) {
    MemoryFile* file = &memory_files[take_byte(bytes) % file_count];
    const uint8_t place = take_byte(bytes);
    switch (take_byte(bytes) % 4) {
    case 0: file->exists = false; break;
    case 1:
        file->exists = true;
        file->modified = ++memory_clock;
        break;
    case 2:
        if (place < file->size) file->size = place;
        break;
    default:
        if (place < file->size) file->content[place] = take_byte(bytes);
    }
}

void exercise(Bytes bytes) {
    _Alignas(max_align_t) char foreign[128] = "not a log";
    reset_memory_files();
    plan_failure(&bytes);
    gzlog* log = gzlog_open("log");
    for (int count = 0; count < most_operations && bytes.size > 0; count++) {
        switch (take_byte(&bytes) % 8) {
        case 0: write_message(log, &bytes); break;
        case 1: gzlog_compress(log); break;
        case 2:
            gzlog_close(log);
            log = gzlog_open("log");
            break;
        case 3: disturb(&bytes); break;
        case 4:
            gzlog_open(NULL);
            gzlog_open("");
            gzlog_write(foreign, foreign, 1);
            gzlog_compress(foreign);
            gzlog_close(foreign);
            break;
        default: plan_failure(&bytes);
        }
    }
    gzlog_close(log);
}
