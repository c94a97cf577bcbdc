// What libFuzzer needs and Assay does not: code that turns bytes into arguments.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const uint8_t* data;
    size_t size;
} Bytes;

// Each harness defines it.
void exercise(Bytes bytes);

// Fills an object from the front of the bytes, and with zeros when they run out.
static inline void take(Bytes* bytes, void* object, size_t size) {
    const size_t count = size < bytes->size ? size : bytes->size;
    memset(object, 0, size);
    memcpy(object, bytes->data, count);
    bytes->data += count;
    bytes->size -= count;
}

// The bytes up to the next zero, as a string that the caller frees.
static inline char* take_text(Bytes* bytes) {
    char* text = strndup((const char*)bytes->data, bytes->size);
    const size_t used = strlen(text) + (strlen(text) < bytes->size);
    bytes->data += used;
    bytes->size -= used;
    return text;
}
