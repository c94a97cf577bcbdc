// What the code of a spec calls. It includes nothing, and is both C89 and C++98, because every build pays for
// it.
#ifndef ASSAY_CHECKS_H
#define ASSAY_CHECKS_H

#ifdef __cplusplus
extern "C" {
#endif

// How a value is passed to a function with variable arguments.
enum assay_kind {
    assay_unknown,
    assay_int,
    assay_unsigned,
    assay_long,
    assay_unsigned_long,
    assay_float,
    assay_double,
    assay_long_double,
    assay_pointer,
    assay_bytes,
    assay_text,
    assay_sized_text
};

enum assay_comparison { assay_within_delta, assay_exactly, assay_to_be_learned };

typedef void (*assay_function)(void);

extern int TESTFLAGS;
// How the last EXECUTE ended, and the status if it called exit.
extern const char* assay_ending;
extern int assay_exit_status;

// Takes the left side of a check, then the right.
void assay_put(int kind, ...);
void assay_judge(int check, int comparison);
void assay_judge_int(int check, int expected, int kind, ...);
void assay_truth(int check, int holds);
void assay_expect_ending(int check, const char* expected);
void assay_uncaught(const char* what);

void assay_give_input(const char* bytes, long size);
void assay_watch_output(int stream);
void assay_expect_output(int check, int stream, const char* bytes, long size);
void assay_shell(int check, const char* script);
// Until `assay_expect_ending`, exit and abort jump to this jmp_buf.
void assay_catch_end(void* landing);

#ifdef __cplusplus
}

template <int category>
struct assay_category {};

enum { assay_other_class, assay_plain, assay_enumeration, assay_string_class, assay_converts_to_text };

template <class T>
struct assay_traits {
    template <class U>
    static char string_test(U*, char (*)[sizeof(*((U*)0)->substr(0).data()) == 1 ? 1 : -1] = 0);
    static long string_test(...);
    template <class U>
    static char text_test(U*, char (*)[sizeof(((U*)0)->operator const char*())] = 0);
    static long text_test(...);
    enum {
        of_class = sizeof(string_test((T*)0)) == 1 ? assay_string_class
                   : sizeof(text_test((T*)0)) == 1 ? assay_converts_to_text
                                                   : assay_other_class,
        category = __is_class(T) || __is_union(T) ? int(of_class)
                   : __is_enum(T)                 ? int(assay_enumeration)
                                                  : int(assay_plain)
    };
};

inline void assay_put_plain(int value) {
    assay_put(assay_int, value);
}
inline void assay_put_plain(unsigned value) {
    assay_put(assay_unsigned, value);
}
inline void assay_put_plain(long value) {
    assay_put(assay_long, (long long)value);
}
inline void assay_put_plain(long long value) {
    assay_put(assay_long, value);
}
inline void assay_put_plain(unsigned long value) {
    assay_put(assay_unsigned_long, (unsigned long long)value);
}
inline void assay_put_plain(unsigned long long value) {
    assay_put(assay_unsigned_long, value);
}
inline void assay_put_plain(float value) {
    assay_put(assay_float, (double)value);
}
inline void assay_put_plain(double value) {
    assay_put(assay_double, value);
}
inline void assay_put_plain(long double value) {
    assay_put(assay_long_double, value);
}
inline void assay_put_plain(char* value) {
    assay_put(assay_text, value);
}
inline void assay_put_plain(const char* value) {
    assay_put(assay_text, value);
}
#if __cplusplus >= 201103L || defined _MSC_VER
inline void assay_put_plain(decltype(nullptr)) {
    assay_put(assay_pointer, (void*)0);
}
#endif
inline void assay_put_plain(unsigned char* value) {
    assay_put(assay_bytes, value);
}
inline void assay_put_plain(const unsigned char* value) {
    assay_put(assay_bytes, value);
}
template <class T>
void assay_put_plain(T* value) {
    assay_put(assay_pointer, (const void*)value);
}

template <class T>
void assay_put_as(const T& value, assay_category<assay_plain>) {
    assay_put_plain(value);
}
template <class T>
void assay_put_as(const T& value, assay_category<assay_enumeration>) {
    assay_put_plain((long long)value);
}
template <class T>
void assay_put_as(const T& value, assay_category<assay_string_class>) {
    assay_put(assay_sized_text, value.data(), (long)value.size());
}
template <class T>
void assay_put_as(const T& value, assay_category<assay_converts_to_text>) {
    assay_put_plain((const char*)value);
}
template <class T>
void assay_put_as(const T&, assay_category<assay_other_class>) {
    assay_put(assay_unknown);
}
template <class T>
void assay_put_any(const T& value) {
    assay_put_as(value, assay_category<assay_traits<T>::category>());
}

template <class Left>
struct assay_held {
    const Left* left;

    template <class Right>
    void compare(int check, int comparison, const Right& right, assay_category<true>) const {
        assay_put_any(*left);
        assay_put_any(right);
        assay_judge(check, comparison);
    }
    template <class Right>
    void compare(int check, int, const Right& right, assay_category<false>) const {
        assay_truth(check, *left == right ? 1 : 0);
    }
    // By value, since a static constant of a class may have no address.
    template <class Right>
    void is(int check, int comparison, Right right) const {
        compare(
            check, comparison, right,
            assay_category<int(assay_traits<Left>::category) !=
                           assay_other_class&& int(assay_traits<Right>::category) != assay_other_class>());
    }
};

template <class Left>
assay_held<Left> assay_hold(const Left& left) {
    assay_held<Left> held = {&left};
    return held;
}

template <class Left>
void assay_is_int(int check, int expected, const Left& left) {
    assay_hold(left).is(check, assay_within_delta, expected);
}

#define ASSAY_PUT(value) assay_put_any(value)
#define ASSAY_IS(check, comparison, left, right) assay_hold(left).is(check, comparison, right)
#define ASSAY_IS_INT(check, expected, left) assay_is_int(check, expected, left)

#else

// The conditional promotes small integers and bit-fields, and turns arrays into pointers.
#define ASSAY_KIND(value)                        \
    __extension__ _Generic(0 ? (value) : 0,      \
        int: assay_int,                          \
        unsigned: assay_unsigned,                \
        long: assay_long,                        \
        long long: assay_long,                   \
        unsigned long: assay_unsigned_long,      \
        unsigned long long: assay_unsigned_long, \
        float: assay_float,                      \
        double: assay_double,                    \
        long double: assay_long_double,          \
        char*: assay_text,                       \
        const char*: assay_text,                 \
        unsigned char*: assay_bytes,             \
        const unsigned char*: assay_bytes,       \
        default: __builtin_classify_type(0 ? (value) : 0) == 5 ? assay_pointer : assay_unknown)
#define ASSAY_PUT(value) assay_put(ASSAY_KIND(value), value)
#define ASSAY_IS(check, comparison, left, right) \
    (ASSAY_PUT(left), ASSAY_PUT(right), assay_judge(check, comparison))
#define ASSAY_IS_INT(check, expected, left) assay_judge_int(check, expected, ASSAY_KIND(left), left)

#endif
#endif
