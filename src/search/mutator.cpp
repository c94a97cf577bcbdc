#include "search/mutator.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace assay {

const Slot* Mutator::choose_slot(const std::vector<Slot>& slots) {
    const Slot* slot = &random_.among(slots);
    // There is more to change in a run of bytes than in a number, and little in a pointer to one thing.
    if (!slot->shape->holds_bytes() &&
        (slot->shape->form == Form::Single || slot->is_filler || random_.one_in(3)))
        slot = &random_.among(slots);
    // One change to the calls of a row is worth many to their arguments.
    for (std::size_t draws = random_.one_in(4) ? 8 : 0; draws > 0 && slot->shape->steps == nullptr; --draws) {
        if (const Slot& other = slots[random_.below(
                random_.one_in(2) ? slots.size() : std::min<std::size_t>(slots.size(), 2))];
            other.shape->steps != nullptr)
            slot = &other;
    }
    return slot;
}

void Mutator::mutate(Value& point, const std::vector<Slot>& slots) {
    if (slots.empty()) return;
    if (random_.one_in(40)) return round_all_numbers(point, slots);
    const Slot* slot = choose_slot(slots);
    Value* value = slot->path.in(point);
    const Shape& shape = *slot->shape;
    if (value == nullptr) return;
    if (shape.steps != nullptr && (value->is(ValueKind::Steps) || random_.one_in(4))) {
        mutate_steps(*slot, *value);
    } else if (shape.form == Form::Choice) {
        *value =
            shape.may_be_null && random_.one_in(4)
                ? Value{}
                : Value::of_integer(shape.choices[random_.below(1 + random_.below(shape.choices.size()))]);
    } else if (shape.is_real()) {
        value->real = rounded_to(*shape.type, real_for(value->real, relative(*slot, point, slots)));
    } else if (shape.form == Form::Cursor) {
        value->integer += random_.between(-4, 4);
    } else if (shape.form == Form::Length && !random_.one_in(8)) {
        set_integer(
            *slot, point,
            random_.one_in(6) && shape.range.is_signed ? -1 : random_.below(random_.one_in(8) ? 80 : 9));
    } else if (shape.form == Form::Length && !slot->measured_shape->holds_bytes() && !random_.one_in(8)) {
        set_integer(*slot, point, value->integer + random_.between(-1, 1));
    } else if (slot->is_number()) {
        set_integer(*slot, point, integer_for(shape, value->integer, relative(*slot, point, slots)));
    } else if (shape.is_block() &&
               (value->is(ValueKind::Null) || shape.form == Form::Single || random_.one_in(24))) {
        mutate_pointer(*slot, *value);
    } else if (shape.holds_bytes()) {
        mutate_bytes(shape, value->bytes, relative(*slot, point, slots));
    } else {
        mutate_list(*slot, *value);
    }
}

void Mutator::mutate_pointer(const Slot& slot, Value& value) {
    constexpr std::size_t deepest = 5;
    const Shape& shape = *slot.shape;
    if (value.is(ValueKind::Null)) {
        if (slot.depth < deepest) value = typical_value(shape, slot.ordinal + random_.below(4));
    } else if (shape.is_measured && !shape.is_argument_vector && random_.one_in(2)) {
        // The length may not count what it was taken to count.
        const auto spare = static_cast<std::uint32_t>(random_.between(1, random_.one_in(2) ? 1 : 24));
        value.block = value.block != 0 ? 0 : spare;
        resize(shape, value, count_of(value) + value.block);
    } else if (shape.form == Form::Text && shape.is_written && random_.one_in(2)) {
        value.padding = random_.one_in(2) ? 1 : 1024;
    } else if (shape.may_be_null) {
        value = {};
    }
}

void Mutator::mutate_list(const Slot& slot, Value& list) {
    std::vector<Value>& items = list.items;
    const auto position = [&] {
        return items.begin() + static_cast<std::ptrdiff_t>(random_.below(items.size()));
    };
    switch (items.empty() ? 0 : random_.below(7)) {
    case 0: resize(*slot.shape, list, items.size() + 1 + random_.below(3)); break;
    case 1: resize(*slot.shape, list, random_.below(random_.one_in(6) ? 70 : 6)); break;
    case 2: items.erase(position()); break;
    case 3: {
        const Value copy = *position();
        items.insert(position(), copy);
        break;
    }
    case 4:
        std::ranges::stable_sort(items, {}, [](const Value& item) {
            return std::pair(item.integer, std::isnan(item.real) ? 0 : item.real);
        });
        break;
    case 5: std::ranges::reverse(items); break;
    default: std::ranges::fill(items, Value(*position()));
    }
}

void Mutator::round_all_numbers(Value& point, const std::vector<Slot>& slots) {
    const long double scale = std::pow(10.0L, static_cast<long double>(random_.below(4)));
    for (const Slot& slot : slots) {
        if (slot.shape->form == Form::Number && !slot.is_filler && !slot.is_answer)
            Dial{slot}.set(point, scale * random_.between(0, 10));
    }
}

const Value* Mutator::relative(const Slot& slot, const Value& point, const std::vector<Slot>& slots) {
    const Slot& other = random_.among(slots);
    if (other.path != slot.path && other.is_number() == slot.is_number()) return other.path.in(point);
    return archive_.entries().empty() ? nullptr : slot.path.in(random_.among(archive_.entries()).point);
}

long double Mutator::known_number() {
    const std::vector<long double>& numbers = archive_.dictionary().numbers;
    return numbers.empty() ? 0 : random_.among(numbers);
}

Integer Mutator::any_magnitude(unsigned bits) {
    const UnsignedInteger high = random_.bits();
    return static_cast<Integer>((high << 64 | random_.bits()) >> (127 - random_.below(bits)));
}

Integer Mutator::integer_for(const Shape& shape, Integer old, const Value* other) {
    const IntegerRange range = shape.range;
    if (shape.type->spelling == "errno")
        return shape.type->enumerators[random_.below(random_.one_in(3) ? shape.type->enumerators.size() : 2)]
            .value;
    if (!shape.type->enumerators.empty() && !random_.one_in(10))
        return random_.among(shape.type->enumerators).value;
    if (shape.type->is_plain_char && random_.one_in(2)) return any_byte(shape);
    // Sums are made without a sign, so that those of 128-bit numbers wrap.
    const auto near = [&](Integer number, int reach) {
        return static_cast<Integer>(static_cast<UnsignedInteger>(number) +
                                    static_cast<UnsignedInteger>(random_.between(-reach, reach)));
    };
    const auto negated = [](Integer number) {
        return static_cast<Integer>(-static_cast<UnsignedInteger>(number));
    };
    const auto bit = [&] { return static_cast<Integer>(UnsignedInteger{1} << random_.below(range.bits)); };
    switch (random_.below(13)) {
    case 0:
    case 1: return random_.between(range.is_signed ? -3 : 0, 9);
    case 2: return random_.between(0, 130);
    case 3: return near(old, 1);
    case 4: return near(old, 20);
    case 5: return near(static_cast<Integer>(std::clamp(known_number(), -2e19L, 2e19L)), 1);
    case 6: return near(random_.one_in(2) ? range.lowest() : range.highest(), random_.one_in(2) ? 0 : 2);
    case 7: return near(bit(), 1);
    case 8: return old ^ bit();
    case 9: return range.is_signed ? negated(old) : old / 2;
    case 10: return other != nullptr ? near(other->integer, random_.one_in(2) ? 0 : 1) : 0;
    case 11:
        return static_cast<Integer>(static_cast<UnsignedInteger>(other != nullptr ? other->integer : old) *
                                    static_cast<UnsignedInteger>(random_.between(-3, 10)));
    default:
        return range.is_signed && random_.one_in(3) ? negated(any_magnitude(range.bits))
                                                    : any_magnitude(range.bits);
    }
}

long double Mutator::real_for(long double old, const Value* other) {
    using Limits = std::numeric_limits<double>;
    constexpr std::array<double, 7> extremes = {Limits::quiet_NaN(),
                                                Limits::infinity(),
                                                -Limits::infinity(),
                                                Limits::max(),
                                                Limits::denorm_min(),
                                                -0.0,
                                                0.0};
    const long double fraction = static_cast<long double>(random_.between(-1000, 1000)) / 1000;
    switch (random_.below(10)) {
    case 0: return random_.between(-3, 9);
    case 1: return fraction;
    case 2: return fraction * std::pow(10.0L, static_cast<long double>(random_.between(-6, 12)));
    case 3: return std::ldexp(fraction, random_.between(-1000, 1000) / (random_.one_in(2) ? 1 : 8));
    case 4: return old + fraction;
    case 5: return old * (1 + fraction);
    case 6: return -old;
    case 7: return known_number() + (random_.one_in(2) ? 0 : fraction);
    case 8: return other != nullptr ? other->real : 0;
    default: return random_.among(extremes);
    }
}

}  // namespace assay
