#include "search/number_theory.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace assay {
namespace {

Integer modulo(Integer number, Integer modulus) {
    const Integer rest = number % modulus;
    return rest < 0 ? rest + modulus : rest;
}

/// In two halves, since the whole product of 65-bit numbers would overflow.
Integer wide_product_modulo(Integer first, Integer second, Integer modulus) {
    constexpr Integer half = Integer{1} << 32;
    const Integer high = first * (second / half) % modulus;
    return modulo((high * half) + (first * (second % half)), modulus);
}

std::uint64_t product_modulo(std::uint64_t first, std::uint64_t second, std::uint64_t modulus) {
    return static_cast<std::uint64_t>(UnsignedInteger{first} * second % modulus);
}

std::uint64_t power_modulo(std::uint64_t base, std::uint64_t exponent, std::uint64_t modulus) {
    std::uint64_t power = 1;
    for (; exponent != 0; exponent /= 2) {
        if (exponent % 2 != 0) power = product_modulo(power, base, modulus);
        base = product_modulo(base, base, modulus);
    }
    return power;
}

/// Miller and Rabin's test, for an odd number above the witnesses. These suffice for 64 bits.
bool is_prime(std::uint64_t number) {
    constexpr std::array<std::uint64_t, 12> witnesses = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    const int twos = std::countr_zero(number - 1);
    return std::ranges::all_of(witnesses, [&](std::uint64_t witness) {
        std::uint64_t power = power_modulo(witness, (number - 1) >> twos, number);
        if (power == 1) return true;
        for (int count = 1; count < twos && power != number - 1; ++count)
            power = product_modulo(power, power, number);
        return power == number - 1;
    });
}

/// Pollard's rho method, for a number that is not prime.
std::uint64_t proper_divisor(std::uint64_t number, std::uint64_t& cost) {
    // A greatest common divisor is dear, so one serves for a batch of differences.
    std::uint64_t batch = 64;
    for (std::uint64_t shift = 1;; ++shift, batch = std::max<std::uint64_t>(1, batch / 4)) {
        const auto advance = [&](std::uint64_t walker) {
            return static_cast<std::uint64_t>(((UnsignedInteger{walker} * walker) + shift) % number);
        };
        std::uint64_t slow = 2;
        std::uint64_t fast = 2;
        std::uint64_t divisor = 1;
        while (divisor == 1) {
            std::uint64_t product = 1;
            for (std::uint64_t count = 0; count < batch; ++count) {
                slow = advance(slow);
                fast = advance(advance(fast));
                product = product_modulo(product, std::max(slow, fast) - std::min(slow, fast), number);
            }
            cost += 4 * batch;
            divisor = std::gcd(product, number);
        }
        if (divisor != number) return divisor;
    }
}

/// In order, each as often as it divides.
std::vector<std::uint64_t> prime_factors(std::uint64_t number, std::uint64_t& cost) {
    constexpr std::uint64_t small_primes_end = 256;
    std::vector<std::uint64_t> primes;
    for (std::uint64_t divisor = 2; divisor < small_primes_end; ++divisor) {
        for (; number % divisor == 0; number /= divisor) primes.push_back(divisor);
    }
    cost += small_primes_end;
    for (std::vector<std::uint64_t> parts = {number}; !parts.empty();) {
        const std::uint64_t part = parts.back();
        parts.pop_back();
        if (part == 1) continue;
        if (is_prime(part)) {
            primes.push_back(part);
        } else {
            const std::uint64_t divisor = proper_divisor(part, cost);
            parts.insert(parts.end(), {divisor, part / divisor});
        }
    }
    std::ranges::sort(primes);
    return primes;
}

}  // namespace

Integer common_divisor(Integer first, Integer second) {
    while (second != 0) first = std::exchange(second, first % second);
    return magnitude_of(first);
}

std::optional<Progression> solve_congruence(Integer factor, Integer rest, Integer modulus) {
    // Euclid's algorithm. Throughout, `factor * multiple` equals `divisor` modulo the modulus.
    Integer divisor = modulus;
    Integer multiple = 0;
    Integer next_divisor = modulo(factor, modulus);
    Integer next_multiple = 1;
    while (next_divisor != 0) {
        const Integer quotient = divisor / next_divisor;
        divisor = std::exchange(next_divisor, divisor - (quotient * next_divisor));
        multiple = std::exchange(next_multiple, multiple - (quotient * next_multiple));
    }
    if (rest % divisor != 0) return std::nullopt;
    const Integer period = modulus / divisor;
    return Progression{wide_product_modulo(multiple, modulo(rest / divisor, period), period), period};
}

std::vector<std::uint64_t> divisors_of(std::uint64_t number, std::uint64_t& cost) {
    constexpr std::size_t most_divisors = 4096;
    if (number == 0) return {};
    std::vector<std::uint64_t> divisors = {1};
    std::uint64_t last_prime = 0;
    std::size_t newest = 0;
    for (const std::uint64_t prime : prime_factors(number, cost)) {
        // A repeated prime multiplies only the divisors that its last turn added.
        const std::size_t first = prime == last_prime ? newest : 0;
        newest = divisors.size();
        for (std::size_t index = first; index < newest && divisors.size() < most_divisors; ++index)
            divisors.push_back(divisors[index] * prime);
        last_prime = prime;
    }
    cost += divisors.size();
    return divisors;
}

}  // namespace assay
