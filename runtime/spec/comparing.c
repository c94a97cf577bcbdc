// Compares the two sides of a check. It is compiled as C for `assay run`, and as C or C++ in a standalone
// driver.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"

// Defined by the program around this file. A value is a letter and then its digits or bytes: n for a whole
// number, r or l for a real or a long double, t for text, and p for what cannot be written down.
static void assay_report(char event, int check, const char* seen, size_t seen_size, const char* expected,
                         size_t expected_size);
static double assay_delta(void);

struct assay_value {
    int kind;
    int is_negative;
    unsigned long long magnitude;
    long double real;
    const char* text;
    long size;
};

int TESTFLAGS;
const char* assay_ending;
int assay_exit_status;
static struct assay_value assay_sides[2];
static int assay_side_count;
static int assay_checks_made;
static void* assay_landing;

static int assay_is_real(const struct assay_value* value) {
    return value->kind >= assay_float && value->kind <= assay_long_double;
}

static void assay_take(int kind, va_list* list) {
    struct assay_value* value = &assay_sides[assay_side_count++ % 2];
    long long number = 0;
    memset(value, 0, sizeof *value);
    value->kind = kind;
    if (kind == assay_int) number = va_arg(*list, int);
    if (kind == assay_long) number = va_arg(*list, long long);
    value->is_negative = number < 0 ? 1 : 0;
    value->magnitude = number < 0 ? 0 - (unsigned long long)number : (unsigned long long)number;
    if (kind == assay_unsigned) value->magnitude = va_arg(*list, unsigned);
    if (kind == assay_unsigned_long) value->magnitude = va_arg(*list, unsigned long long);
    value->real = number < 0 ? (long double)number : (long double)value->magnitude;
    if (kind == assay_float || kind == assay_double) value->real = va_arg(*list, double);
    if (kind == assay_long_double) value->real = va_arg(*list, long double);
    if (kind >= assay_pointer) value->text = va_arg(*list, const char*);
    if (kind >= assay_pointer) value->magnitude = (size_t)value->text;
    if (kind == assay_sized_text) value->size = va_arg(*list, long);
    if (kind == assay_sized_text && !value->text) value->text = "";
}

void assay_put(int kind, ...) {
    va_list list;
    va_start(list, kind);
    assay_take(kind, &list);
    va_end(list);
}

static size_t assay_length(const struct assay_value* value) {
    return value->kind == assay_sized_text ? (size_t)value->size : strlen(value->text);
}

static long double assay_rounded(int kind, long double real) {
    if (kind == assay_float) return (float)real;
    return kind == assay_double ? (double)real : real;
}

static int assay_reals_match(const struct assay_value* left, long double right, int comparison) {
    const long double distance = left->real > right ? left->real - right : right - left->real;
    if (left->real != left->real || right != right) return left->real != left->real && right != right;
    if (left->real == assay_rounded(left->kind, right) &&
        (comparison == assay_exactly || distance - distance == 0))
        return 1;
    // The distance of two decimal numbers is rarely exact in binary, and the bound is to include it.
    return left->real == right || (comparison != assay_exactly && distance <= assay_delta() * (1 + 1e-9));
}

static int assay_are_texts(const struct assay_value* left, const struct assay_value* right) {
    return left->kind >= assay_bytes && right->kind >= assay_bytes &&
           (left->kind >= assay_text || right->kind >= assay_text);
}

static int assay_match(const struct assay_value* left, const struct assay_value* right, int comparison) {
    const int has_size = left->kind == assay_sized_text || right->kind == assay_sized_text;
    if (left->kind == assay_unknown || right->kind == assay_unknown) return 0;
    if (assay_are_texts(left, right) && left->text && right->text &&
        (has_size || left->text != right->text)) {
        return assay_length(left) == assay_length(right) &&
               memcmp(left->text, right->text, assay_length(left)) == 0;
    }
    if (has_size) return 0;
    if (!assay_is_real(left) && !assay_is_real(right))
        return left->is_negative == right->is_negative && left->magnitude == right->magnitude;
    return left->kind < assay_pointer && right->kind < assay_pointer &&
           assay_reals_match(left, right->real, comparison);
}

// The caller frees it.
static char* assay_show(const struct assay_value* value, int as_text, size_t* size) {
    enum { room = 64, most_digits = 21 };
    const size_t length = as_text && value->text ? assay_length(value) : 0;
    char* shown = (char*)calloc(length + room, 1);
    int digits = 1;
    if (!shown) abort();
    if (as_text && value->text) {
        shown[0] = 't';
        memcpy(shown + 1, value->text, length);
        *size = length + 1;
        return shown;
    }
    if (value->kind == assay_unknown) {
        snprintf(shown, room, "pa value of a type that only == can compare");
    } else if (value->kind >= assay_pointer) {
        snprintf(shown, room, value->text ? "p%p" : "nNULL", (const void*)value->text);
    } else if (!assay_is_real(value)) {
        snprintf(shown, room, "n%s%llu", value->is_negative ? "-" : "", value->magnitude);
    } else {
        do {
            snprintf(shown, room, "%c%.*Lg", value->kind == assay_long_double ? 'l' : 'r',
                     digits < 6 ? 6 : digits, value->real);
        } while (digits++ < most_digits && assay_rounded(value->kind, strtold(shown + 1, 0)) != value->real);
    }
    *size = strlen(shown);
    return shown;
}

void assay_judge(int check, int comparison) {
    const struct assay_value* left = &assay_sides[0];
    const struct assay_value* right = &assay_sides[comparison == assay_to_be_learned ? 0 : 1];
    size_t sizes[2];
    char* shown[2];
    assay_side_count = 0;
    ++assay_checks_made;
    if (comparison != assay_to_be_learned && assay_match(left, right, comparison)) return;
    shown[0] = assay_show(left, left->kind >= assay_text || assay_are_texts(left, right), &sizes[0]);
    shown[1] = assay_show(right, right->kind >= assay_text, &sizes[1]);
    assay_report(comparison == assay_to_be_learned ? 'V' : 'C', check, shown[0], sizes[0], shown[1],
                 sizes[1]);
    free(shown[0]);
    free(shown[1]);
}

void assay_judge_int(int check, int expected, int kind, ...) {
    va_list list;
    va_start(list, kind);
    assay_take(kind, &list);
    va_end(list);
    assay_put(assay_int, expected);
    assay_judge(check, assay_within_delta);
}

void assay_truth(int check, int holds) {
    ++assay_checks_made;
    if (!holds) assay_report('C', check, "", 0, "", 0);
}

void assay_expect_ending(int check, const char* expected) {
    ++assay_checks_made;
    assay_landing = 0;
    if (strcmp(assay_ending, expected) != 0)
        assay_report('X', check, assay_ending, strlen(assay_ending), expected, strlen(expected));
}

void assay_uncaught(const char* what) {
    assay_report('F', 0, what, strlen(what), "", 0);
}

static void assay_begin_test(void) {
    assay_checks_made = assay_side_count = 0;
    assay_landing = 0;
    assay_ending = "falls through";
}
