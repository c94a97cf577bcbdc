// Each function leaks on every call, and has a branch that no input takes, so a search of it never ends.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

// No square leaves 3 when divided by 7.
int leak_through_malloc(uint32_t number) {
    const size_t size = 4096 + (number % 4096);
    char* block = malloc(size);
    if (block == NULL) return -1;
    memset(block, (int)(number % 128), size);
    if ((uint64_t)number * number % 7 == 3) return -2;
    return block[number % size];
}

int leak_through_library(uint32_t number) {
    z_stream stream = {0};
    if (deflateInit(&stream, (int)(number % 10)) != Z_OK) return -1;
    if ((uint64_t)number * number % 7 == 3) return -2;
    return (int)deflateBound(&stream, number % 4096);
}
