#include <config.h>
// gnulib's headers need the one above.
#include <hash.h>

#include "failures.h"

// An entry is a pointer to one of these. Its key is half of its index, so different entries can be equal.
static char entries[256];

static size_t key_of(const void* entry) {
    return (size_t)((const char*)entry - entries) / 2;
}

static size_t spread(const void* entry, size_t buckets) {
    return key_of(entry) % buckets;
}

static size_t collide(const void* entry, size_t buckets) {
    return key_of(entry) / 8 % buckets;
}

static bool are_equal(const void* left, const void* right) {
    return key_of(left) == key_of(right);
}

static void release(void* entry) {
    (void)entry;
}

static bool count_down(void* entry, void* remaining) {
    (void)entry;
    return (*(int*)remaining)-- > 0;
}

int mock_fprintf(FILE* stream, const char* format, ...) {
    (void)stream;
    (void)format;
    return 0;
}

// Small or too large: the search for a prime between the two takes seconds.
static size_t take_size(Bytes* bytes) {
    const uint8_t size = take_byte(bytes);
    return size == UINT8_MAX ? SIZE_MAX : size;
}

static float take_factor(Bytes* bytes, float unit) {
    const int8_t steps = (int8_t)take_byte(bytes);
    return steps == INT8_MAX ? 1e30F : (float)steps * unit;
}

static Hash_table* create(Bytes* bytes, Hash_tuning* tuning) {
    const Hash_hasher hashers[] = {spread, collide, NULL};
    const uint8_t choice = take_byte(bytes);
    hash_reset_tuning(tuning);
    if (choice & 1) tuning->shrink_threshold = take_factor(bytes, 0.01F);
    if (choice & 1) tuning->shrink_factor = take_factor(bytes, 0.01F);
    if (choice & 2) tuning->growth_threshold = take_factor(bytes, 0.01F);
    if (choice & 2) tuning->growth_factor = take_factor(bytes, 0.05F);
    tuning->is_n_buckets = (choice & 4) != 0;
    const Hash_hasher hasher = hashers[take_byte(bytes) % 3];
    const size_t size = take_size(bytes);
    plan_failure(bytes);
    return hash_initialize(size, choice & 8 ? NULL : tuning, hasher, hasher && choice & 16 ? are_equal : NULL,
                           choice & 32 ? release : NULL);
}

static void inspect(const Hash_table* table, int limit) {
    void* listed[256];
    hash_get_n_buckets(table);
    hash_get_n_buckets_used(table);
    hash_get_n_entries(table);
    hash_get_max_bucket_length(table);
    hash_table_ok(table);
    hash_print_statistics(table, stderr);
    hash_get_entries(table, listed, limit);
    hash_do_for_each(table, count_down, &limit);
    for (void* entry = hash_get_first(table); entry;) entry = hash_get_next(table, entry);
}

static void operate(Hash_table* table, Bytes* bytes) {
    const uint8_t operation = take_byte(bytes) % 13;
    const uint8_t index = take_byte(bytes);
    const void* entry = &entries[index];
    const void* match = NULL;
    switch (operation) {
    case 0: hash_insert(table, entry); break;
    case 1: hash_insert_if_absent(table, entry, &match); break;
    case 2: hash_insert_if_absent(table, entry, NULL); break;
    case 3: hash_lookup(table, entry); break;
    case 4: hash_remove(table, entry); break;
    case 5: hash_delete(table, entry); break;
    case 6: hash_rehash(table, take_size(bytes)); break;
    case 7: hash_clear(table); break;
    case 8: inspect(table, index); break;
    case 9: plan_failure(bytes); break;
    // Runs of entries make the table grow and shrink.
    case 10:
        for (int step = take_byte(bytes) % 32; step > 0; step--)
            hash_insert(table, &entries[(index + step) % 256]);
        break;
    case 11:
        for (int step = take_byte(bytes) % 32; step > 0; step--)
            hash_remove(table, &entries[(index + step) % 256]);
        break;
    default: {
        char* text = take_text(bytes);
        hash_string(text, index + 1);
        free(text);
    }
    }
}

void exercise(Bytes bytes) {
    Hash_tuning tuning;
    Hash_table* table = create(&bytes, &tuning);
    if (!table) return;
    while (bytes.size > 0) operate(table, &bytes);
    hash_free(table);
}
