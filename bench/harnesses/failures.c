#include "failures.h"

#include <errno.h>

// Filling larger blocks would take most of the fuzzer's time.
enum { largest_block = 4 << 20 };

// Counts down to the call that fails; 0 when none will.
static int calls_left;
static bool is_lasting;

void plan_failure(Bytes* bytes) {
    const uint8_t plan = take_byte(bytes);
    calls_left = plan < 128 ? 0 : (plan % 64) + 1;
    is_lasting = plan >= 192;
}

bool should_fail(int error) {
    if (calls_left == 0) return false;
    calls_left--;
    if (calls_left > 0) return false;
    if (is_lasting) calls_left = 1;
    errno = error;
    return true;
}

void* mock_malloc(size_t size) {
    return should_fail(ENOMEM) || size > largest_block ? NULL : malloc(size);
}

void* mock_calloc(size_t count, size_t size) {
    return should_fail(ENOMEM) || (size > 0 && count > largest_block / size) ? NULL : calloc(count, size);
}

void* mock_realloc(void* block, size_t size) {
    return should_fail(ENOMEM) || size > largest_block ? NULL : realloc(block, size);
}
