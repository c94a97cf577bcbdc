/* Hand-written tests, for C11 and C++11 or later. Assay finds their inputs and stores their outputs.
 *
 *     ASSAY_TEST(leap_years) {
 *         ASSAY_FETCH(int, year);
 *         ASSAY_RECORD(is_leap(year));
 *     }
 */
#ifndef ASSAY_TEST_H
#define ASSAY_TEST_H

#include "assay/recording.h"

#define ASSAY_TEST(name) ASSAY_DEFINE_TEST(#name, assay_target_##name, assay_entry_##name)

/* Declares a variable that holds an input. It has to be in the body of the test itself. */
#define ASSAY_FETCH(type, name) __typeof__(type) name = ASSAY_FETCHED(type, #name)

/* Records an output under the text of its expression, or under a name. */
#define ASSAY_RECORD(...) ASSAY_RECORD_AS(#__VA_ARGS__, __VA_ARGS__)
#define ASSAY_RECORD_AS(name, ...) ASSAY_RECORDER((__VA_ARGS__))(name, (__VA_ARGS__))

#define ASSAY_DEFINE_TEST(name, body, entry)                                    \
    void body(void);                                                            \
    static const struct assay_entry entry ASSAY_KEPT                            \
        __attribute__((section("assay_entries"))) = {name, ASSAY_RUNNER(body)}; \
    void body(void)

#endif
