#define JSMN_HEADER
#include <jsmn.h>

#include "harness.h"

void exercise(Bytes bytes) {
    jsmntok_t storage[64];
    const uint8_t choice = take_byte(&bytes);
    const unsigned count = choice % 64;
    jsmntok_t* tokens = choice >= 192 ? NULL : storage;
    const char* text = (const char*)bytes.data;
    jsmn_parser parser;
    jsmn_init(&parser);
    // The parser can resume once it has more tokens.
    if (jsmn_parse(&parser, text, bytes.size, tokens, count) == JSMN_ERROR_NOMEM) {
        jsmn_parse(&parser, text, bytes.size, tokens, 64);
    }
}
