#include "search/unknown.h"

#include <array>
#include <bit>

namespace assay {

std::span<const Encoding> all_readings() {
    constexpr std::string_view decimal = "0123456789";
    constexpr std::string_view upper_hex = "0123456789ABCDEF";
    constexpr std::string_view lower_hex = "0123456789abcdef";
    static constexpr std::array<Encoding, 9> readings = {{
        {},
        {.width = 2},
        {.width = 2, .order = Dial::Kind::LittleEndian},
        {.width = 4},
        {.width = 4, .order = Dial::Kind::LittleEndian},
        {.digits = decimal},
        {.digits = decimal, .width = 2},
        {.digits = upper_hex, .width = 2},
        {.digits = lower_hex, .width = 2},
    }};
    return readings;
}

Integer Unknown::lowest() const {
    return is_number() ? dial.slot.shape->range.lowest() : 0;
}

Integer Unknown::highest() const {
    if (is_number()) return dial.slot.shape->range.highest();
    Integer count = 1;
    for (std::size_t place = 0; place < dial.width; ++place) count *= digits.empty() ? 256 : digits.size();
    return count - 1;
}

unsigned Unknown::bit_count() const {
    const auto span = static_cast<std::uint64_t>(highest() - lowest());
    return (span & (span + 1)) == 0 ? static_cast<unsigned>(std::popcount(span)) : 0;
}

std::optional<Integer> Unknown::get(const Value& root) const {
    const std::optional<long double> held = dial.get(root);
    if (!held) return std::nullopt;
    const auto word = static_cast<Integer>(*held);
    if (digits.empty()) return word;
    Integer number = 0;
    for (std::size_t place = dial.width; place > 0; --place) {
        const std::size_t digit = digits.find(static_cast<char>(word >> (8 * (place - 1))));
        if (digit == std::string_view::npos) return std::nullopt;
        number = (number * digits.size()) + digit;
    }
    return number;
}

Turn Unknown::turn_to(Integer number) const {
    if (digits.empty()) return {dial, static_cast<long double>(number)};
    Integer word = 0;
    for (std::size_t place = 0; place < dial.width; ++place, number /= digits.size()) {
        const char digit = digits[static_cast<std::size_t>(number % digits.size())];
        word |= Integer{static_cast<unsigned char>(digit)} << (8 * place);
    }
    return {dial, static_cast<long double>(word)};
}

Turn Unknown::flip(std::uint64_t bits, const Value& root) const {
    const Integer flipped = get(root).value_or(0) ^ (bits & ((Integer{1} << bit_count()) - 1));
    return turn_to(is_number() ? dial.slot.shape->range.wrap(flipped) : flipped);
}

Unknowns unknowns_of(const std::vector<Dial>& dials, const Encoding& reading, const Value& root) {
    Unknowns unknowns;
    for (const Dial& dial : dials) {
        const Shape& shape = *dial.slot.shape;
        if (dial.kind == Dial::Kind::Number) {
            // A dial is exact up to 64 bits.
            if (shape.form == Form::Number && !dial.is_real() && shape.range.bits <= 64)
                unknowns.push_back({dial});
        } else if (dial.kind == Dial::Kind::LittleEndian) {
            const bool is_binary_word = reading.digits.empty() && reading.width > 1;
            const Unknown unknown{{dial.slot, reading.order, dial.offset, reading.width}, reading.digits};
            if ((!is_binary_word || shape.form != Form::Text) && unknown.get(root))
                unknowns.push_back(unknown);
        }
    }
    return unknowns;
}

}  // namespace assay
