#include "search/values.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace assay {
namespace {

constexpr std::size_t usual_count = 3;
constexpr std::size_t roomy_count = 64;
constexpr std::size_t deepest_pointer = 3;

char typical_byte(const Shape& shape, std::size_t position) {
    return shape.is_output_buffer() ? '.' : static_cast<char>('a' + (position % 26));
}

Value typical_number(const Shape& shape, std::size_t ordinal) {
    const Type& type = *shape.type;
    if (shape.is_real()) return Value::of_real(1.5L + static_cast<long double>(ordinal % 8));
    if (!type.enumerators.empty()) {
        return Value::of_integer(
            shape.range.wrap(type.enumerators[(ordinal + 1) % type.enumerators.size()].value));
    }
    if (type.is_plain_char && shape.range.bits == 8) return Value::of_integer('a' + (ordinal % 26));
    return Value::of_integer(
        std::min<Integer>(shape.form == Form::Length ? 0 : 2 + (ordinal % 8), shape.range.highest()));
}

Value typical_sequence(const Shape& shape, std::size_t ordinal, std::size_t depth, std::size_t makers) {
    std::size_t count = shape.form == Form::Single ? 1 : shape.least_count;
    if (count == 0) count = depth > 1 ? 1 : usual_count;
    if (shape.form == Form::Buffer && shape.is_measured && shape.is_written && shape.holds_bytes())
        count = typical_room;
    if (shape.form == Form::Array)
        count = std::min(usual_count, shape.type->count - (shape.holds_bytes() ? 1 : 0));
    if (shape.form == Form::Buffer && shape.is_guessed && !shape.is_measured) {
        count = std::max<std::size_t>(count, depth > 1 && !shape.holds_bytes() ? 2 : 8);
        if (shape.holds_bytes() && shape.is_written) count = roomy_count;
    }
    if (shape.form == Form::Sequence && !shape.holds_bytes() && depth > 1) count = 0;
    if (shape.form == Form::Sequence && !shape.holds_bytes() && shape.part(0).type->size > 64)
        count = std::min<std::size_t>(count, 1);
    count = std::min(count, std::max(shape.most_count, shape.least_count));
    Value value{.kind = shape.holds_bytes() ? ValueKind::Bytes : ValueKind::List};
    for (std::size_t index = 0; index < count; ++index) {
        if (shape.holds_bytes()) {
            value.bytes += typical_byte(shape, (usual_count * ordinal) + index);
        } else {
            // Out of order, so that sorting and searching have something to do.
            value.items.push_back(typical_value(
                shape.part(0), ordinal + (count > 1 && index < 2 ? 1 - index : index), depth, makers));
        }
    }
    if (shape.form == Form::Text) value.padding = shape.is_written ? roomy_count : 1;
    if (shape.form == Form::Array) resize(shape, value, varied_count(shape));
    return value;
}

}  // namespace

Value typical_step(const Shape& shape, std::size_t which, std::size_t ordinal, std::size_t makers) {
    const Shape& call = *(*shape.steps)[which];
    Value step = typical_value(call, ordinal, 0, makers + 1);
    step.kind = ValueKind::Step;
    step.block = static_cast<std::uint32_t>(which);
    step.integer = call.operation.function;
    step.padding = call.operation.effect == Effect::Replaces ? 1 : 0;
    return step;
}

void give_fields_first(const Shape& shape, std::vector<Value>& steps, Value fields) {
    const Operation& first = (*shape.steps)[steps.front().block]->operation;
    const auto later = std::ranges::find_if(*shape.steps, [&](const Shape* step) {
        return step->operation.function == first.function && step->operation.self == first.self &&
               step->operation.effect == Effect::Changes;
    });
    if (later == shape.steps->end()) return;
    steps.front().block = static_cast<std::uint32_t>(later - shape.steps->begin());
    steps.insert(steps.begin(), std::move(fields));
}

Value typical_block(const Shape& shape, std::size_t ordinal) {
    return typical_sequence(shape, ordinal, 1, 1);
}

Value typical_value(const Shape& shape, std::size_t ordinal, std::size_t depth, std::size_t makers) {
    constexpr std::size_t deepest_maker = 4;
    switch (shape.form) {
    case Form::Number:
    case Form::Length: return typical_number(shape, ordinal);
    case Form::End:
    case Form::Cursor: return {.kind = ValueKind::Reference};
    case Form::Null: return {};
    case Form::Self: return {.kind = ValueKind::Self};
    case Form::Calls: return {.kind = ValueKind::Steps};
    case Form::Choice: {
        const bool is_token = shape.choices.size() > 1 && shape.choices.front() == 1 && shape.choices[1] == 2;
        return depth == 0 || shape.must_be_set
                   ? Value::of_integer(shape.choices[is_token ? ordinal % shape.choices.size() : 0])
                   : Value{};
    }
    case Form::Array: return typical_sequence(shape, ordinal, depth, makers);
    case Form::Sequence: return typical_sequence(shape, ordinal, depth + 1, makers);
    case Form::Record: break;
    default: {
        const bool is_wanted = depth == 0 || (depth < deepest_pointer && shape.must_be_set) ||
                               (depth == 1 && shape.is_sequence());
        if (!is_wanted || (shape.is_made_only && makers >= deepest_maker)) return {};
        if ((shape.is_made_only || shape.is_meant_to_be_made) && makers < deepest_maker)
            return {.kind = ValueKind::Steps, .items = {typical_step(shape, 0, ordinal, makers)}};
        return typical_sequence(shape, ordinal, depth + 1, makers);
    }
    }
    Value record = Value::list();
    record.items.reserve(shape.parts.size());
    for (const Shape* field : shape.parts) {
        const bool is_left_out =
            field->is_unused || (shape.type->is_large_record() && field->type->kind != TypeKind::Pointer &&
                                 (!field->type->is_number() || shape.type->is_class || depth > 1));
        record.items.push_back(is_left_out ? zero_value(*field)
                                           : typical_value(*field, ordinal++, depth, makers));
    }
    return record;
}

Value zero_value(const Shape& shape) {
    if (shape.type->kind == TypeKind::Pointer) return {};
    if (shape.type->is_number()) return shape.is_real() ? Value::of_real(0) : Value::of_integer(0);
    Value value{.kind = shape.holds_bytes() ? ValueKind::Bytes : ValueKind::List};
    if (shape.form == Form::Array) {
        resize(shape, value, varied_count(shape));
    } else if (shape.form == Form::Record) {
        for (const Shape* field : shape.parts) value.items.push_back(zero_value(*field));
    }
    return value;
}

std::size_t varied_count(const Shape& array) {
    constexpr std::size_t longest_whole = 32;
    constexpr std::size_t start_of_longer = 12;
    if (array.is_unused) return 0;
    if (array.holds_bytes()) return std::min(array.type->count, longest_block);
    return array.type->count <= longest_whole ? array.type->count : start_of_longer;
}

std::size_t count_of(const Value& sequence) {
    return sequence.bytes.size() + sequence.items.size();
}

void resize(const Shape& shape, Value& sequence, std::size_t count) {
    const bool is_fixed = shape.form == Form::Array;
    if (sequence.is(ValueKind::Steps)) return;
    if (shape.holds_bytes()) {
        while (!is_fixed && sequence.bytes.size() < count)
            sequence.bytes += typical_byte(shape, sequence.bytes.size());
        sequence.bytes.resize(count);
        return;
    }
    if (!is_fixed) count = std::min(count, std::max(shape.most_count, shape.least_count));
    sequence.items.reserve(count);
    while (sequence.items.size() < count) {
        sequence.items.push_back(is_fixed || shape.is_answers
                                     ? zero_value(shape.part(0))
                                     : typical_value(shape.part(0), sequence.items.size(), 2));
    }
    sequence.items.resize(count);
}

std::size_t complexity(const Value& value) {
    constexpr std::size_t per_element = 6;
    const auto magnitude = static_cast<UnsignedInteger>(value.integer < 0 ? ~value.integer : value.integer);
    constexpr std::size_t per_call = 20;
    std::size_t total =
        value.is(ValueKind::Step)
            ? per_call
            : (value.integer < 0 ? 2 : 0) +
                  static_cast<std::size_t>(std::bit_width(static_cast<std::uint64_t>(magnitude)));
    if (value.is(ValueKind::Real))
        total += std::abs(value.real) < 1e6L && value.real * 4 == std::floor(value.real * 4) ? 4 : 40;
    for (const char byte : value.bytes)
        total += per_element + (byte != 0 && (byte < ' ' || byte > '~') ? per_element : 0);
    for (const Value& item : value.items) total += per_element + complexity(item);
    return total;
}

bool are_equal(const Value& left, const Value& right) {
    const bool have_same_real = left.real == right.real ? std::signbit(left.real) == std::signbit(right.real)
                                                        : std::isnan(left.real) && std::isnan(right.real);
    return left.kind == right.kind && left.integer == right.integer && have_same_real &&
           left.bytes == right.bytes && left.padding == right.padding &&
           std::ranges::equal(left.items, right.items, are_equal);
}

void copy_into(Value& copy, const Value& typed) {
    copy.kind = typed.kind;
    copy.padding = typed.padding;
    copy.block = typed.block;
    copy.integer = typed.integer;
    std::memcpy(&copy.real, &typed.real, sizeof copy.real);
    if (!copy.bytes.empty() || !typed.bytes.empty()) copy.bytes = typed.bytes;
    if (copy.items.size() != typed.items.size()) copy.items.resize(typed.items.size());
    for (std::size_t index = 0; index < typed.items.size(); ++index)
        copy_into(copy.items[index], typed.items[index]);
}

}  // namespace assay
