// Injected failures. A subject is compiled with -Dmalloc=mock_malloc and the like, so only its own calls
// fail.
#pragma once

#include "harness.h"

// Takes a byte that says which of the coming calls fails, if any, and whether all after it do too.
void plan_failure(Bytes* bytes);

// Each mock asks once for each call. Sets errno when the answer is yes.
bool should_fail(int error);

void* mock_malloc(size_t size);
void* mock_calloc(size_t count, size_t size);
void* mock_realloc(void* block, size_t size);
