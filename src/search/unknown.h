#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "search/substitution.h"

namespace assay {

/// One way in which code may take a run of bytes for numbers.
struct Encoding {
    std::string_view digits;  ///< None if the bytes are binary.
    std::size_t width = 1;
    Dial::Kind order = Dial::Kind::BigEndian;
};

/// Single bytes come first.
std::span<const Encoding> all_readings();

/// A whole number in an input, as the unknown of an equation. Setting it moves no other part of the input.
struct Unknown {
    Dial dial;
    std::string_view digits;  ///< As for an Encoding. With digits, the dial holds their characters.

    bool is_number() const { return dial.kind == Dial::Kind::Number; }
    Integer lowest() const;
    Integer highest() const;
    /// None for decimal digits, which cannot take every pattern of bits.
    unsigned bit_count() const;
    bool admits(Integer number) const { return number >= lowest() && number <= highest(); }

    /// Nothing if the input has no such number.
    std::optional<Integer> get(const Value& root) const;
    /// The number must be one that it admits.
    Turn turn_to(Integer number) const;
    /// Flips those of the bits that it has.
    Turn flip(std::uint64_t bits, const Value& root) const;
};

using Unknowns = std::vector<Unknown>;

/// The integers among the dials, and what the reading finds at each of their bytes.
Unknowns unknowns_of(const std::vector<Dial>& dials, const Encoding& reading, const Value& root);

}  // namespace assay
