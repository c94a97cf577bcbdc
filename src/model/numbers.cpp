#include "model/numbers.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "model/display.h"

namespace assay {
namespace {

Value stored_real(const Type& type, long double number) {
    if (std::isnan(number)) return Value::of_text("nan");
    if (std::isinf(number)) return Value::of_text(number < 0 ? "-inf" : "inf");
    if (type.size == sizeof(float)) {
        // 0.1f reads better as 0.1 than with every digit that it has as a double.
        const double shortest = std::strtod(fmt::to_string(static_cast<float>(number)).c_str(), nullptr);
        if (static_cast<float>(shortest) == number) return Value::of_real(shortest);
    }
    if (static_cast<double>(number) == number) return Value::of_real(number);
    std::array<char, 64> digits{};
    return Value::of_text({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
}

Result<Value> typed_real(const Type& type, const Value& stored) {
    if (stored.is(ValueKind::Real)) return Value::of_real(rounded_to(type, stored.real));
    if (stored.is(ValueKind::Integer))
        return Value::of_real(rounded_to(type, static_cast<long double>(stored.integer)));
    char* end = nullptr;
    const long double number = std::strtold(stored.bytes.c_str(), &end);
    if (stored.bytes.empty() || *end != '\0') return fail(display(stored) + " is not a number");
    return Value::of_real(rounded_to(type, number));
}

template <class Wide>
std::optional<Integer> parse_wide(const std::string& digits) {
    Wide number = 0;
    const char* last = digits.data() + digits.size();
    const auto [end, error] = std::from_chars(digits.data(), last, number);
    if (error != std::errc{} || end != last) return std::nullopt;
    return static_cast<Integer>(number);
}

Result<Value> typed_name(const Type& type, const Value& stored) {
    Strings names;
    for (const Enumerator& enumerator : type.enumerators) {
        if (enumerator.name == stored.bytes)
            return Value::of_integer(IntegerRange::of(type).wrap(enumerator.value));
        names.push_back(enumerator.name);
    }
    if (type.size == sizeof(Integer)) {
        const auto number =
            type.is_signed ? parse_wide<Integer>(stored.bytes) : parse_wide<UnsignedInteger>(stored.bytes);
        if (number) return Value::of_integer(*number);
    }
    return fail(display(stored) + " is no value of " + type.spelling + suggestion(stored.bytes, names));
}

}  // namespace

IntegerRange IntegerRange::of(const Type& type, unsigned bit_width) {
    if (type.kind == TypeKind::Bool) return {1, false};
    return {bit_width != 0 ? bit_width : static_cast<unsigned>(type.stride() * 8), type.is_signed};
}

long double rounded_to(const Type& type, long double number) {
    if (type.size == sizeof(float)) return static_cast<float>(number);
    return type.size == sizeof(double) ? static_cast<double>(number) : number;
}

Value stored_number(const Type& type, const Value& typed) {
    if (type.kind == TypeKind::Real) return stored_real(type, typed.real);
    const Integer number = typed.integer;
    if (type.kind == TypeKind::Bool && number <= 1) return Value::of_bool(number != 0);
    for (const Enumerator& enumerator : type.enumerators) {
        if (IntegerRange::of(type).wrap(enumerator.value) == number) return Value::of_text(enumerator.name);
    }
    // JSON readers stop at 64 bits.
    if (!type.is_signed && number < 0)
        return Value::of_text(fmt::to_string(static_cast<UnsignedInteger>(number)));
    if (number < std::numeric_limits<std::int64_t>::min() ||
        number > std::numeric_limits<std::uint64_t>::max()) {
        return Value::of_text(fmt::to_string(number));
    }
    return Value::of_integer(number);
}

Result<Value> typed_number(const Type& type, unsigned bit_width, const Value& stored) {
    if (type.kind == TypeKind::Real) return typed_real(type, stored);
    if (stored.is_text()) return typed_name(type, stored);
    if (!stored.is(ValueKind::Integer) && !stored.is(ValueKind::Bool)) {
        return fail(display(stored) + " is not a whole number");
    }
    const IntegerRange range = IntegerRange::of(type, bit_width);
    if (stored.integer < range.lowest() || stored.integer > range.highest()) {
        return fail(display(stored) + " does not fit " + type.spelling);
    }
    return Value::of_integer(stored.integer);
}

Value stored_error_number(int number) {
    const char* name = number > 0 ? strerrorname_np(number) : nullptr;
    return name != nullptr ? Value::of_text(name) : Value::of_integer(number);
}

Result<Value> typed_error_number(const Value& stored) {
    constexpr int highest_error_number = 255;
    if (stored.is(ValueKind::Integer)) return Value::of_integer(stored.integer);
    for (int number = 1; number <= highest_error_number; ++number) {
        const char* name = strerrorname_np(number);
        if (name != nullptr && stored.bytes == name) return Value::of_integer(number);
    }
    return fail(display(stored) + " is no value of errno");
}

}  // namespace assay
