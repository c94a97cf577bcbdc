/* The workings of assay_test.h. As a system header, it adds no branches to a test's coverage. */
#pragma once
#pragma GCC system_header

#include "target.h"

#if __has_attribute(retain)
#define ASSAY_KEPT __attribute__((used, retain))
#else
#define ASSAY_KEPT __attribute__((used))
#endif

/* Brings the runtime, and with it `main`, into any program that has a test. */
static void* (*const assay_runtime)(const char*)__attribute__((used)) = assay_fetch;

#ifdef __cplusplus

#include <cxxabi.h>

#include <exception>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>

namespace assay_own {

#ifdef __cpp_exceptions
#include "thrown.h"
#endif

template <class Type>
using assay_pointer = Type*;

/* Of the overloads that fit a type, the one with the highest rank is taken. */
template <int rank>
struct assay_rank : assay_rank<rank - 1> {};
template <>
struct assay_rank<0> {};

template <bool condition>
using assay_if = typename std::enable_if<condition>::type;

template <class Type>
void assay_record(const char* name, const Type& value);

template <class Type>
assay_if<std::is_same<Type, bool>::value> assay_put(const char* name, const Type& value, assay_rank<4>) {
    assay_output_bool(name, value);
}

template <class Type>
assay_if<std::is_integral<Type>::value && sizeof(Type) <= sizeof(long)> assay_put(const char* name,
                                                                                  const Type& value,
                                                                                  assay_rank<3>) {
    std::is_signed<Type>::value ? assay_output_signed(name, static_cast<long>(value))
                                : assay_output_unsigned(name, static_cast<unsigned long>(value));
}

template <class Type>
assay_if<std::is_enum<Type>::value> assay_put(const char* name, const Type& value, assay_rank<3>) {
    assay_record(name, static_cast<typename std::underlying_type<Type>::type>(value));
}

template <class Type>
assay_if<std::is_floating_point<Type>::value> assay_put(const char* name, const Type& value, assay_rank<3>) {
    assay_output_real(name, static_cast<double>(value));
}

template <class Type>
assay_if<std::is_convertible<const Type&, const char*>::value> assay_put(const char* name, const Type& value,
                                                                         assay_rank<2>) {
    const char* text = value;
    assay_output_text(name, text, text != nullptr ? __builtin_strlen(text) : 0);
}

template <class Type>
assay_if<std::is_same<typename Type::traits_type::char_type, char>::value> assay_put(const char* name,
                                                                                     const Type& value,
                                                                                     assay_rank<2>) {
    assay_output_text(name, value.size() != 0 ? value.data() : "", value.size());
}

template <class First, class Second>
void assay_put(const char* name, const std::pair<First, Second>& pair, assay_rank<2>) {
    assay_record((std::string(name) + ".first").c_str(), pair.first);
    assay_record((std::string(name) + ".second").c_str(), pair.second);
}

template <class Type>
auto assay_put(const char* name, const Type& optional, assay_rank<1>)
    -> decltype(void(optional.has_value())) {
    optional.has_value() ? assay_record(name, *optional) : assay_output_text(name, nullptr, 0);
}

template <class Type>
auto assay_put(const char* name, const Type& range, assay_rank<0>) -> decltype(void(std::begin(range))) {
    unsigned long count = 0;
    for (const auto& element : range)
        assay_record((std::string(name) + "[" + std::to_string(count++) + "]").c_str(), element);
    assay_output_unsigned((std::string(name) + ".size()").c_str(), count);
}

template <class Type>
void assay_put(const char*, const Type&, ...) {
    static_assert(
        sizeof(Type) == 0,
        "an output is a number, a string, or a container of those; record the fields of a struct one by one");
}

template <class Type>
void assay_record(const char* name, const Type& value) {
    assay_put(name, value, assay_rank<4>());
}

/* An exception that leaves the test is one more output. */
template <void (*body)()>
void assay_run() {
#ifdef __cpp_exceptions
    try {
        body();
    } catch (...) {
        assay_record("throws", assay_thrown());
    }
#else
    body();
#endif
}

}  // namespace assay_own

#define ASSAY_FETCHED(type, name) *static_cast<::assay_own::assay_pointer<type>>(assay_fetch(name))
#define ASSAY_RECORDER(value) ::assay_own::assay_record
#define ASSAY_RUNNER(body) ::assay_own::assay_run<body>

#else

static __inline__ void assay_record_string(const char* name, const char* text) {
    assay_output_text(name, text, text ? __builtin_strlen(text) : 0);
}

#define ASSAY_FETCHED(type, name) *(__typeof__(type)*)assay_fetch(name)
#define ASSAY_RECORDER(value)                       \
    (__extension__ _Generic(value,                  \
         _Bool: assay_output_bool,                  \
         char: assay_output_signed,                 \
         signed char: assay_output_signed,          \
         short: assay_output_signed,                \
         int: assay_output_signed,                  \
         long: assay_output_signed,                 \
         long long: assay_output_signed,            \
         unsigned char: assay_output_unsigned,      \
         unsigned short: assay_output_unsigned,     \
         unsigned: assay_output_unsigned,           \
         unsigned long: assay_output_unsigned,      \
         unsigned long long: assay_output_unsigned, \
         float: assay_output_real,                  \
         double: assay_output_real,                 \
         long double: assay_output_real,            \
         char*: assay_record_string,                \
         const char*: assay_record_string))
#define ASSAY_RUNNER(body) body

#endif
