#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/value.h"

// Exact arithmetic on the operands of a decision. These have 64 bits, so their products fit an Integer.
namespace assay {

inline Integer magnitude_of(Integer number) {
    return number < 0 ? -number : number;
}

/// The greatest one. It is never negative, and zero only if both numbers are.
Integer common_divisor(Integer first, Integer second);

/// Every `first + n * period`, where `0 <= first < period`.
struct Progression {
    Integer first = 0;
    Integer period = 1;
};

/// The x for which `factor * x` and `rest` are equal modulo a positive number of at most 65 bits.
std::optional<Progression> solve_congruence(Integer factor, Integer rest, Integer modulus);

/// The positive divisors, or some thousands of them. Adds the steps that it took to `cost`.
std::vector<std::uint64_t> divisors_of(std::uint64_t number, std::uint64_t& cost);

}  // namespace assay
