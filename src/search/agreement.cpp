// Keeps the parts of an input in agreement with each other, and tells when they are not.

#include <algorithm>
#include <cmath>

#include "search/values.h"

namespace assay {
namespace {

bool is_sane(Integer length) {
    return length >= 0 && length <= Integer{longest_block};
}

/// The number in a Length, or in a pointer to one. Null for any other shape.
template <class SomeValue>
SomeValue* length_in(const Shape& shape, SomeValue& value) {
    if (shape.form == Form::Length) return &value;
    return shape.form == Form::Single && shape.partner && value.is_block() ? &value.items.front() : nullptr;
}

std::size_t measured_count(const Value& block) {
    return count_of(block) - std::min<std::size_t>(block.block, count_of(block));
}

class Normaliser {
public:
    void visit(const Shape& shape, Value& value) {
        if (shape.is_flat) return;
        if (shape.form == Form::Record) return visit_record(shape, value);
        if (shape.bounds) confine(shape, value);
        if (!value.is_block()) return;
        if (shape.is_block()) ++blocks_;
        if (!value.is(ValueKind::Steps)) {
            if (shape.is_sequence()) fit(shape, value);
            if (shape.parts.empty() || shape.part(0).is_flat) return;
        }
        for (std::size_t index = 0; index < value.items.size(); ++index)
            visit(shape.part(value, index), value.items[index]);
    }

private:
    /// What lies outside goes to the nearer end. The ends are what such code mostly gets wrong.
    static void confine(const Shape& shape, Value& value) {
        const auto [low, high] = *shape.bounds;
        const auto whole = [&](Integer number) {
            return std::clamp(number, static_cast<Integer>(std::ceil(std::max(low, -1e30L))),
                              static_cast<Integer>(std::floor(std::min(high, 1e30L))));
        };
        if (shape.is_real())
            value.real =
                rounded_to(*shape.type, std::isnan(value.real) ? low : std::clamp(value.real, low, high));
        if (shape.type->is_integral()) value.integer = shape.range.wrap(whole(value.integer));
        for (char& byte : value.bytes)
            byte = static_cast<char>(whole(low < 0 ? Integer{static_cast<signed char>(byte)}
                                                   : Integer{static_cast<unsigned char>(byte)}));
    }

    static void fit_argument_vector(const Shape& shape, Value& value) {
        if (value.items.empty() || !value.items.back().is(ValueKind::Null)) value.items.emplace_back();
        if (value.items.size() == 1) value.items.emplace_back();
        for (std::size_t index = 0; index + 1 < value.items.size(); ++index) {
            if (value.items[index].is(ValueKind::Null))
                value.items[index] = typical_value(shape.part(0), index);
        }
        value.block = 1;
    }

    static void fit(const Shape& shape, Value& value) {
        const std::size_t count = shape.form == Form::Array
                                      ? std::clamp(count_of(value), varied_count(shape), shape.type->count)
                                      : std::clamp(count_of(value), shape.least_count,
                                                   std::max(shape.least_count, shape.most_count));
        if (count != count_of(value)) resize(shape, value, count);
        if (shape.form == Form::Text && !shape.is_measured && shape.least_count == 0 && !shape.partner &&
            !shape.is_guessed) {
            value.bytes.resize(std::min(value.bytes.size(), value.bytes.find('\0')));
        }
        if (shape.is_argument_vector) fit_argument_vector(shape, value);
        if (shape.ends_in_zero) {
            value.items.resize(std::max<std::size_t>(count, 1));
            value.items.back() = zero_value(shape.part(0));
        }
    }

    void visit_record(const Shape& shape, Value& record) {
        const std::size_t base = first_blocks_.size();
        for (std::size_t index = 0; index < shape.parts.size(); ++index) {
            const Shape& part = shape.part(index);
            if (part.form != Form::Length || !part.bounds || !record.items[*part.partner].is_block())
                continue;
            Value& block = record.items[*part.partner];
            Value count = Value::of_integer(measured_count(block));
            confine(part, count);
            resize(
                shape.part(*part.partner), block,
                static_cast<std::size_t>(std::clamp<Integer>(count.integer, 0, longest_block)) + block.block);
        }
        for (std::size_t index = 0; index < shape.parts.size(); ++index) {
            const Shape& part = shape.part(index);
            Value& item = record.items[index];
            if (part.partner && part.is_sequence() && item.is_block()) {
                resize(
                    part, item,
                    std::max(count_of(item), std::min(longest_block, count_of(record.items[*part.partner]))));
            }
            first_blocks_.push_back(blocks_);
            visit(part, item);
        }
        for (std::size_t index = 0; index < shape.parts.size(); ++index) {
            const Shape& part = shape.part(index);
            if (!part.partner) continue;
            const Value& block = record.items[*part.partner];
            if (part.form == Form::End || part.form == Form::Cursor) {
                const bool is_indirect =
                    shape.part(*part.partner).type->element != part.type->element && block.is_block();
                aim(part, record.items[index], is_indirect ? block.items.front() : block,
                    first_blocks_[base + *part.partner] + (is_indirect ? 1 : 0));
            } else if (Value* length = length_in(part, record.items[index]);
                       length != nullptr && block.is_block() && is_sane(length->integer)) {
                const IntegerRange range = part.form == Form::Length ? part.range : part.part(0).range;
                length->integer = std::min<Integer>(measured_count(block), range.highest());
            }
        }
        first_blocks_.resize(base);
    }

    static void aim(const Shape& shape, Value& pointer, const Value& block, std::uint32_t number) {
        pointer.kind = block.is_block() ? ValueKind::Reference : ValueKind::Null;
        pointer.block = number;
        const Integer end = measured_count(block);
        pointer.integer = shape.form == Form::End ? end : std::clamp<Integer>(pointer.integer, 0, end);
    }

    std::uint32_t blocks_ = 0;
    std::vector<std::uint32_t> first_blocks_;
};

}  // namespace

void normalise(const Shape& shape, Value& value) {
    Normaliser().visit(shape, value);
}

namespace {

bool adopt_steps(const Shape& shape, Value& steps) {
    for (Value& item : steps.items) {
        const bool is_first = &item == &steps.items.front() && shape.form != Form::Calls;
        const auto is_it = [&](const Shape* step) {
            const Operation& operation = step->operation;
            const bool has_same_self =
                operation.self
                    ? *operation.self < item.items.size() && item.items[*operation.self].is(ValueKind::Self)
                    : std::ranges::count(item.items, ValueKind::Self, &Value::kind) == 0;
            return operation.function == item.integer && step->parts.size() == item.items.size() &&
                   has_same_self && (operation.effect == Effect::Replaces) == (item.padding != 0) &&
                   (is_first ? operation.can_come_first() : operation.can_come_later());
        };
        if (!item.is(ValueKind::Step)) {
            if (shape.is_made_only || !adopt(shape.part(0), item)) return false;
            continue;
        }
        const auto found = std::ranges::find_if(*shape.steps, is_it);
        if (found == shape.steps->end()) return false;
        item.block = static_cast<std::uint32_t>(found - shape.steps->begin());
        item.kind = ValueKind::List;
        const bool fits = adopt(**found, item);
        item.kind = ValueKind::Step;
        if (!fits) return false;
    }
    return true;
}

}  // namespace

bool adopt(const Shape& shape, Value& value) {
    if (shape.type->is_number() || shape.form == Form::Self) return true;
    if (shape.form == Form::End || shape.form == Form::Cursor)
        return !value.is_block() && !value.is(ValueKind::Integer);
    if (value.is(ValueKind::Null)) return true;
    if (value.is(ValueKind::Steps)) return shape.steps != nullptr && adopt_steps(shape, value);
    if (shape.form == Form::Choice || shape.is_made_only)
        return !shape.is_made_only && value.is(ValueKind::Integer);
    if (shape.form == Form::Array && shape.holds_bytes() && value.items.empty())
        value.kind = ValueKind::Bytes;
    if (shape.form == Form::Null || value.kind != (shape.holds_bytes() ? ValueKind::Bytes : ValueKind::List))
        return false;
    if (shape.form == Form::Single && value.items.size() != 1) return false;
    if (shape.form == Form::Text && value.padding == 0) value.padding = 1;
    if (shape.form != Form::Text || !shape.is_written) {
        const std::uint32_t terminator = shape.form == Form::Text ? 1 : 0;
        value.bytes.append(std::exchange(value.padding, terminator) - terminator, '\0');
    }
    for (std::size_t index = 0; index < value.items.size(); ++index) {
        if (!adopt(shape.part(index), value.items[index])) return false;
    }
    for (std::size_t index = 0; shape.form == Form::Record && index < value.items.size(); ++index) {
        const Value* length = length_in(shape.part(index), value.items[index]);
        if (length == nullptr || !is_sane(length->integer)) continue;
        Value& block = value.items[*shape.part(index).partner];
        block.block =
            static_cast<std::uint32_t>(std::max<Integer>(0, Integer{count_of(block)} - length->integer));
    }
    return true;
}

bool is_fair(const Shape& shape, const Value& value) {
    if (value.is(ValueKind::Null)) return !shape.must_be_set || shape.is_unused;
    if (shape.form == Form::Self) return true;
    const std::vector<Enumerator>& names = shape.type->enumerators;
    if (!names.empty()) {
        return std::ranges::any_of(
            names, [&](const Enumerator& name) { return shape.range.wrap(name.value) == value.integer; });
    }
    for (std::size_t index = 0; index < value.items.size(); ++index) {
        const Shape& part = shape.part(value, index);
        if (shape.is_argument_vector && index + 1 == value.items.size()) break;
        if (!is_fair(part, value.items[index])) return false;
        const Value* length = shape.form == Form::Record ? length_in(part, value.items[index]) : nullptr;
        if (length != nullptr &&
            (length->integer < 0 || length->integer > Integer{count_of(value.items[*part.partner])}))
            return false;
    }
    return true;
}

bool is_invented(const Shape& shape, const Value& value) {
    if (shape.is_meant_to_be_made && value.is_block() &&
        (value.items.empty() || !value.items.front().is(ValueKind::Step)))
        return true;
    if (value.items.empty() ||
        (!value.is(ValueKind::Steps) && shape.form != Form::Record && shape.part(0).is_flat))
        return false;
    for (std::size_t index = 0; index < value.items.size(); ++index) {
        if (is_invented(shape.part(value, index), value.items[index])) return true;
    }
    return false;
}

}  // namespace assay
