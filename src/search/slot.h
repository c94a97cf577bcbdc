#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "search/values.h"

namespace assay {

/// The way from the root of an input to one of its parts.
struct Path {
    std::array<std::uint16_t, 19> steps{};
    std::uint16_t size = 0;
    std::uint32_t trail = 0;  ///< A hash of the calls that it leads through, since each has parts of its own.

    Path then(const Value& parent, std::size_t index) const;
    /// Null if a change to the input has taken the part away.
    Value* in(Value& root) const;
    const Value* in(const Value& root) const { return in(const_cast<Value&>(root)); }
    bool operator==(const Path&) const = default;
};

/// A part of an input that can be changed on its own: a number, a pointer or a run of bytes.
struct Slot {
    Path path;
    const Shape* shape = nullptr;
    std::size_t ordinal = 0;   ///< As for `typical_value`.
    std::size_t depth = 0;     ///< The pointers that lead to it.
    bool is_filler = false;    ///< It lies far back in an array, where zero is the usual value.
    bool is_answer = false;    ///< So is it in what a stub answers.
    bool is_in_crowd = false;  ///< And in a large record.
    bool is_argument = false;  ///< Of the row's call, or of a step.
    Path measured;             ///< The block of a Length,
    const Shape* measured_shape = nullptr;

    bool is_number() const { return shape->type->is_number() || shape->form == Form::Cursor; }
};

/// Each slot comes before those inside it.
std::vector<Slot> slots_of(const Shape& shape, const Value& root);

/// Sets a whole number, keeping its low bits. A Length takes its block along.
void set_integer(const Slot& slot, Value& root, Integer number);

/// A number inside an input, however it is written there.
struct Dial {
    enum class Kind : std::uint8_t { Number, Count, LittleEndian, BigEndian, Decimal };

    Slot slot;
    Kind kind = Kind::Number;
    std::size_t offset = 0;  ///< In a run of bytes.
    std::size_t width = 1;

    bool is_real() const { return kind == Kind::Number && slot.shape->is_real(); }
    std::optional<long double> get(const Value& root) const;
    /// Comes as close as it can.
    void set(Value& root, long double number) const;
    bool overlaps(const Dial& other) const;
};

/// The numbers, the sizes, the single bytes and the runs of digits.
std::vector<Dial> dials_of(const std::vector<Slot>& slots, const Value& root);

}  // namespace assay
