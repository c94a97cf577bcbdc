#pragma once

#include <cstddef>

#include "model/call.h"
#include "model/value.h"
#include "search/shape.h"

// Typed values that have a shape. A block's `block` field counts the elements that its length leaves out.
namespace assay {

/// The bytes of a typical buffer that is written, which leaves room for a short result.
constexpr std::size_t typical_room = 12;

/// A small, lively value. Neighbours differ in `ordinal`, so that code which mixes them up is noticed.
Value typical_value(const Shape& shape, std::size_t ordinal, std::size_t depth = 0, std::size_t makers = 0);

/// A call with typical arguments. `which` is among the shape's steps, and `makers` counts those around it.
Value typical_step(const Shape& shape, std::size_t which, std::size_t ordinal, std::size_t makers = 0);

/// Puts a struct's value before its initialiser, which can expect some fields to be set and leave others
/// alone.
void give_fields_first(const Shape& shape, std::vector<Value>& steps, Value fields);

/// A block that is spelled out, even if it could be made.
Value typical_block(const Shape& shape, std::size_t ordinal);
Value zero_value(const Shape& shape);

/// How many elements of an array the search varies. The rest of a long one stays zero, and costs nothing.
std::size_t varied_count(const Shape& array);

/// The elements of a sequence, without the terminator of a string.
std::size_t count_of(const Value& sequence);
void resize(const Shape& shape, Value& sequence, std::size_t count);

/// Makes lengths, end pointers and sizes agree, after a change to any one part. Blocks win over their
/// lengths.
void normalise(const Shape& shape, Value& value);

/// Makes a value from a table fit for the search. False if it does not have the shape.
bool adopt(const Shape& shape, Value& value);

/// Whether a caller could fairly pass this. If not, a crash is no fault of the code.
bool is_fair(const Shape& shape, const Value& value);

/// Whether it spells out an object that is meant to be made by calls.
bool is_invented(const Shape& shape, const Value& value);

/// Grows with what a reader has to take in.
std::size_t complexity(const Value& value);

bool are_equal(const Value& left, const Value& right);

/// As assignment, but quick where both are mostly numbers, as a point and its changed copy are.
void copy_into(Value& copy, const Value& typed);

}  // namespace assay
