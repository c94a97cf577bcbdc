// What libFuzzer needs and Assay does not: code that turns bytes into arguments.
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct Bytes {
    const uint8_t* data;
    size_t size;
};

#ifdef __cplusplus
extern "C" {
#else
typedef struct Bytes Bytes;
#endif

// Each harness defines it.
void exercise(Bytes bytes);

// The driver sets it for as long as exercise runs.
extern volatile sig_atomic_t is_exercising;

#ifdef __cplusplus
}
#endif

// Fills an object from the front of the bytes, and with zeros when they run out.
static inline void take(Bytes* bytes, void* object, size_t size) {
    const size_t count = size < bytes->size ? size : bytes->size;
    memset(object, 0, size);
    memcpy(object, bytes->data, count);
    bytes->data += count;
    bytes->size -= count;
}

static inline uint8_t take_byte(Bytes* bytes) {
    uint8_t byte = 0;
    take(bytes, &byte, sizeof byte);
    return byte;
}

static inline bool take_flag(Bytes* bytes) {
    return take_byte(bytes) % 2 != 0;
}

// The bytes up to the next zero, as a string that the caller frees.
static inline char* take_text(Bytes* bytes) {
    char* text = strndup((const char*)bytes->data, bytes->size);
    const size_t used = strlen(text) + (strlen(text) < bytes->size ? 1 : 0);
    bytes->data += used;
    bytes->size -= used;
    return text;
}
