#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/value.h"

// The one comparison of stored values, for running, learning, reviewing and admitting rows.
namespace assay {

struct Difference {
    std::string path;  ///< Such as `return.items[2]`.
    std::optional<Value> expected;
    std::optional<Value> actual;
};

std::vector<Difference> differences(const Value& expected, const Value& actual);

bool matches(const Value& expected, const Value& actual);

/// `first`, with `$any` in place of each part on which `second` disagrees.
Value without_varying_parts(const Value& first, const Value& second);

/// `first`, with `$sign` in place of each integer that `second` has with the same sign and another size.
Value without_varying_magnitudes(const Value& first, const Value& second);

/// `fresh`, with the `$any` and `$sign` parts of `old` where they still apply.
Value with_marks_of(const Value& old, const Value& fresh);

/// How many parts of the value are `$any`.
std::size_t unchecked_parts(const Value& value);

/// Whether some part of the value is checked.
bool has_checked_part(const Value& value);

/// What stands for the value in an expectation, and matches no other.
Value digest_value(const Value& value);

/// The value, with a digest in place of each list or run of bytes whose JSON is longer than this.
Value abridged(Value value, std::size_t longest);

/// `after`, without the fields that are as they were `before`.
Value changes_between(const Value& before, Value after);

}  // namespace assay
