// What the harnesses in C++ share.
#pragma once

#include <string>

#include "harness.h"

// The bytes up to the next zero.
inline std::string take_string(Bytes* bytes) {
    char* text = take_text(bytes);
    std::string result = text;
    free(text);
    return result;
}
