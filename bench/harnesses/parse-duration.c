#include <time.h>

#include "harness.h"

time_t parse_duration(const char*);

void exercise(Bytes bytes) {
    char* text = take_text(&bytes);
    parse_duration(text);
    free(text);
}
