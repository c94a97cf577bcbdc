#include <cmath>

#include "scheme/primitives.h"

namespace assay::scheme {
namespace {

using In = const Arguments&;

/// It holds every real and every integer of 64 bits exactly.
long double widened(Datum number) {
    return number.is(Kind::Integer) ? static_cast<long double>(number.integer) : number.real;
}

double as_real(Datum number) {
    return static_cast<double>(widened(number));
}

std::optional<__int128> exactly(char operation, __int128 left, __int128 right) {
    __int128 result = 0;
    switch (operation) {
    case '+': return __builtin_add_overflow(left, right, &result) ? std::nullopt : std::optional(result);
    case '-': return __builtin_sub_overflow(left, right, &result) ? std::nullopt : std::optional(result);
    case '*': return __builtin_mul_overflow(left, right, &result) ? std::nullopt : std::optional(result);
    default:
        if (right == -1) return exactly('-', 0, left);
        return left % right == 0 ? std::optional(left / right) : std::nullopt;
    }
}

/// An integer that overflows becomes a real. In TinyScheme it wraps around.
Datum combine(In in, char operation, Datum left, Datum right) {
    const bool are_whole = left.is(Kind::Integer) && right.is(Kind::Integer);
    if (operation == '/' && widened(right) == 0 && (are_whole || !in.is_strict())) stop("division by zero");
    if (const auto exact = are_whole ? exactly(operation, left.integer, right.integer) : std::nullopt)
        return in.is_strict() ? Datum::of_integer(*exact)
                              : Datum::of_integer(static_cast<std::int64_t>(*exact));
    switch (operation) {
    case '+': return Datum::of_real(as_real(left) + as_real(right));
    case '-': return Datum::of_real(as_real(left) - as_real(right));
    case '*': return Datum::of_real(as_real(left) * as_real(right));
    default: return Datum::of_real(as_real(left) / as_real(right));
    }
}

template <char operation>
Datum arithmetic(In in) {
    const bool starts_at_first = (operation == '-' || operation == '/') && in.size() > 1;
    Datum result =
        starts_at_first ? in.number(0) : Datum::of_integer(operation == '+' || operation == '-' ? 0 : 1);
    for (std::size_t index = starts_at_first ? 1 : 0; index < in.size(); ++index)
        result = combine(in, operation, result, in.number(index));
    return result;
}

template <bool (*relation)(std::partial_ordering)>
Datum compare(In in) {
    bool holds = true;
    for (std::size_t index = 1; index < in.size(); ++index)
        holds = relation(order_of(in.number(index - 1), in.number(index))) && holds;
    return Datum::of(holds);
}

/// Not a number wins, so that no check of the result can overlook it.
template <bool (*relation)(std::partial_ordering)>
Datum extreme(In in) {
    Datum best = in.number(0);
    for (std::size_t index = 1; index < in.size(); ++index) {
        if (std::isnan(widened(in.number(index))) || relation(order_of(in[index], best))) best = in[index];
    }
    return best;
}

enum class Part : std::uint8_t { Quotient, Remainder, Modulo };

template <Part part>
Datum divide(In in) {
    const __int128 dividend = in.integer(0);
    const __int128 divisor = in.integer(1);
    if (divisor == 0) stop("division by zero");
    const __int128 rest = divisor == -1 ? 0 : dividend % divisor;
    if (part == Part::Quotient)
        return combine(in, '/', Datum::of_integer(dividend - rest), Datum::of_integer(divisor));
    return Datum::of_integer(part == Part::Modulo && rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor
                                                                                              : rest);
}

template <double (*function)(double)>
Datum of_real(In in) {
    return Datum::of_real(function(in.real(0)));
}

/// Gives an integer where there is one, since that is what oracles go on to compare and index with.
template <double (*function)(double)>
Datum rounded(In in) {
    if (in.number(0).is(Kind::Integer)) return in[0];
    const double whole = function(in[0].real);
    return std::abs(whole) < 0x1p63 ? Datum::of_integer(static_cast<std::int64_t>(whole))
                                    : Datum::of_real(whole);
}

Datum power(In in) {
    constexpr std::int64_t most_exact = 128;
    if (!in.number(0).is(Kind::Integer) || !in.number(1).is(Kind::Integer) || in[1].integer < 0 ||
        in[1].integer > most_exact)
        return Datum::of_real(std::pow(in.real(0), in.real(1)));
    Datum result = Datum::of_integer(1);
    for (std::int64_t count = 0; count < in[1].integer; ++count) result = combine(in, '*', result, in[0]);
    return result;
}

template <class Operation, int start>
Datum bitwise(In in) {
    __int128 bits = start;
    for (std::size_t index = 0; index < in.size(); ++index)
        bits = Operation()(bits, __int128{in.integer(index)});
    return Datum::of_integer(bits);
}

Datum shift(In in) {
    constexpr int most = 126;
    const __int128 places = in.integer(1);
    if (places > most || places < -most) in.refuse(1, "from -126 to 126");
    if (places < 0) return Datum::of_integer(__int128{in.integer(0)} >> -places);
    return combine(in, '*', Datum::of_integer(__int128{in.integer(0)}),
                   Datum::of_integer(__int128{1} << places));
}

bool is_whole(In in) {
    const bool is_whole_real =
        in[0].is(Kind::Real) && std::isfinite(in[0].real) && in[0].real == std::trunc(in[0].real);
    return in[0].is(Kind::Integer) || (is_whole_real && in.is_strict());
}

/// An infinity is near only itself, and not a number is near nothing.
Datum is_near(In in) {
    const long double left = widened(in.number(0));
    const long double right = widened(in.number(1));
    const double tolerance = in.real(2);
    return Datum::of(left == right ||
                     (std::isfinite(left) && std::isfinite(right) && std::abs(left - right) <= tolerance));
}

}  // namespace

std::partial_ordering order_of(Datum left_number, Datum right_number) {
    if (left_number.is(Kind::Integer) && right_number.is(Kind::Integer))
        return left_number.integer <=> right_number.integer;
    return widened(left_number) <=> widened(right_number);
}

void define_numbers(Machine& machine) {
    define_all(
        machine,
        {{"+", 0, any_number, arithmetic<'+'>},
         {"-", 1, any_number, arithmetic<'-'>},
         {"*", 0, any_number, arithmetic<'*'>},
         {"/", 1, any_number, arithmetic<'/'>},
         {"=", 2, any_number, compare<std::is_eq>},
         {"<", 2, any_number, compare<std::is_lt>},
         {">", 2, any_number, compare<std::is_gt>},
         {"<=", 2, any_number, compare<std::is_lteq>},
         {">=", 2, any_number, compare<std::is_gteq>},
         {"quotient", 2, 2, divide<Part::Quotient>},
         {"remainder", 2, 2, divide<Part::Remainder>},
         {"modulo", 2, 2, divide<Part::Modulo>},
         {"number?", 1, 1, [](In in) { return Datum::of(in[0].is_number()); }},
         {"real?", 1, 1, [](In in) { return Datum::of(in[0].is_number()); }},
         {"integer?", 1, 1, [](In in) { return Datum::of(is_whole(in)); }}},
        {{"min", 1, any_number, extreme<std::is_lt>},
         {"max", 1, any_number, extreme<std::is_gt>},
         {"abs", 1, 1,
          [](In in) {
              return combine(in, widened(in.number(0)) < 0 ? '-' : '+', Datum::of_integer(0), in[0]);
          }},
         {"sqrt", 1, 1, of_real<std::sqrt>},
         {"exp", 1, 1, of_real<std::exp>},
         {"log", 1, 1, of_real<std::log>},
         {"sin", 1, 1, of_real<std::sin>},
         {"cos", 1, 1, of_real<std::cos>},
         {"tan", 1, 1, of_real<std::tan>},
         {"asin", 1, 1, of_real<std::asin>},
         {"acos", 1, 1, of_real<std::acos>},
         {"atan", 1, 2,
          [](In in) { return Datum::of_real(std::atan2(in.real(0), in.size() == 2 ? in.real(1) : 1)); }},
         {"expt", 2, 2, power},
         {"floor", 1, 1, rounded<std::floor>},
         {"ceiling", 1, 1, rounded<std::ceil>},
         {"round", 1, 1, rounded<std::nearbyint>},
         {"truncate", 1, 1, rounded<std::trunc>},
         {"exact", 1, 1, [](In in) { return Datum::of_integer(in.integer(0)); }},
         {"inexact", 1, 1, [](In in) { return Datum::of_real(in.real(0)); }},
         {"nan?", 1, 1, [](In in) { return Datum::of(std::isnan(in.real(0))); }},
         {"finite?", 1, 1, [](In in) { return Datum::of(std::isfinite(in.real(0))); }},
         {"near?", 3, 3, is_near},
         {"bitwise-and", 0, any_number, bitwise<std::bit_and<>, -1>},
         {"bitwise-or", 0, any_number, bitwise<std::bit_or<>, 0>},
         {"bitwise-xor", 0, any_number, bitwise<std::bit_xor<>, 0>},
         {"arithmetic-shift", 2, 2, shift}});
}

}  // namespace assay::scheme
