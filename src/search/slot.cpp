#include "search/slot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace assay {
namespace {

constexpr std::size_t most_elements = 64;
constexpr std::string_view digits = "0123456789";

void collect(const Slot& slot, const Value& value, std::vector<Slot>& slots) {
    const Shape& shape = *slot.shape;
    if (shape.is_unused) return;
    const bool is_fixed = shape.form == Form::Record || shape.form == Form::End || shape.form == Form::Null ||
                          shape.form == Form::Self || shape.is_answers ||
                          (shape.form == Form::Sequence && shape.most_count == 0) ||
                          (shape.form == Form::Array && !shape.holds_bytes());
    if (!is_fixed) slots.push_back(slot);
    if (slot.path.size == slot.path.steps.size()) return;
    const std::size_t count = shape.form == Form::Record || shape.form == Form::Array
                                  ? value.items.size()
                                  : std::min(value.items.size(), most_elements);
    for (std::size_t index = 0; index < std::min(count, longest_block); ++index) {
        Slot part = slot;
        part.path = slot.path.then(value, index);
        part.shape = &shape.part(value, index);
        part.is_answer = slot.is_answer || shape.is_answers;
        part.is_argument = slot.path.size == 0 || value.is(ValueKind::Step);
        part.ordinal += shape.is_sequence() && count > 1 && index < 2 ? 1 - index : index;
        part.depth = value.is(ValueKind::Step)
                         ? 0
                         : part.depth + (shape.is_block() || shape.form == Form::Sequence ? 1 : 0);
        part.is_filler = slot.is_filler || (shape.form == Form::Array && index > 2);
        part.is_in_crowd = slot.is_in_crowd || shape.type->is_large_record();
        if (part.shape->partner) {
            part.measured = slot.path.then(value, *part.shape->partner);
            part.measured_shape = &shape.part(*part.shape->partner);
        }
        collect(part, value.items[index], slots);
    }
}

std::uint32_t trail_through(std::uint32_t trail, const Value& parent) {
    return parent.is(ValueKind::Step) ? (trail * 0x9e3779b1U) + parent.block + 1 : trail;
}

std::size_t digits_at(const std::string& text, std::size_t offset) {
    return std::min(text.find_first_not_of(digits, offset), text.size()) - offset;
}

Integer nearest_integer(long double number, Integer lowest, Integer highest) {
    if (std::isnan(number) || number <= static_cast<long double>(lowest)) return lowest;
    return number >= static_cast<long double>(highest) ? highest : static_cast<Integer>(std::round(number));
}

}  // namespace

Path Path::then(const Value& parent, std::size_t index) const {
    Path longer = *this;
    longer.trail = trail_through(trail, parent);
    longer.steps[longer.size++] = static_cast<std::uint16_t>(index);
    return longer;
}

Value* Path::in(Value& root) const {
    Value* value = &root;
    std::uint32_t passed = 0;
    for (std::size_t step = 0; step < size; ++step) {
        if (steps[step] >= value->items.size()) return nullptr;
        passed = trail_through(passed, *value);
        value = &value->items[steps[step]];
    }
    return passed == trail && !value->is(ValueKind::Step) ? value : nullptr;
}

std::vector<Slot> slots_of(const Shape& shape, const Value& root) {
    std::vector<Slot> slots;
    collect({.shape = &shape}, root, slots);
    return slots;
}

void set_integer(const Slot& slot, Value& root, Integer number) {
    Value* value = slot.path.in(root);
    if (value == nullptr) return;
    value->integer = slot.shape->form == Form::Cursor ? number : slot.shape->range.wrap(number);
    if (slot.shape->form != Form::Length || value->integer < 0 || value->integer > Integer{longest_block})
        return;
    Value& block = *slot.measured.in(root);
    if (block.is_block())
        resize(*slot.measured_shape, block, static_cast<std::size_t>(value->integer) + block.block);
}

std::optional<long double> Dial::get(const Value& root) const {
    const Value* value = slot.path.in(root);
    if (value == nullptr || value->is(ValueKind::Null)) return std::nullopt;
    if (kind == Kind::Number) return is_real() ? value->real : static_cast<long double>(value->integer);
    if (kind == Kind::Count) return static_cast<long double>(count_of(*value));
    if (offset + width > value->bytes.size()) return std::nullopt;
    if (kind == Kind::Decimal)
        return std::strtold(value->bytes.substr(offset, digits_at(value->bytes, offset)).c_str(), nullptr);
    std::uint64_t word = 0;
    for (std::size_t index = 0; index < width; ++index) {
        word = word << 8 | static_cast<unsigned char>(
                               value->bytes[offset + (kind == Kind::BigEndian ? index : width - 1 - index)]);
    }
    return static_cast<long double>(word);
}

void Dial::set(Value& root, long double number) const {
    Value* value = slot.path.in(root);
    if (value == nullptr || value->is(ValueKind::Null)) return;
    const Shape& shape = *slot.shape;
    if (is_real()) {
        value->real = rounded_to(*shape.type, number);
    } else if (kind == Kind::Count || shape.form == Form::Cursor) {
        const Integer count = nearest_integer(number, 0, longest_block);
        kind == Kind::Count ? resize(shape, *value, static_cast<std::size_t>(count))
                            : set_integer(slot, root, count);
    } else if (kind == Kind::Number) {
        set_integer(slot, root, nearest_integer(number, shape.range.lowest(), shape.range.highest()));
    } else if (kind == Kind::Decimal && value->is(ValueKind::Bytes) && offset <= value->bytes.size()) {
        value->bytes.replace(offset, digits_at(value->bytes, offset),
                             fmt::to_string(nearest_integer(number, 0, Integer{1} << 80)));
    } else if (offset <= value->bytes.size() && value->is(ValueKind::Bytes)) {
        // Bytes wrap, because the code may read them as signed.
        const Integer word =
            nearest_integer(number, -(Integer{1} << ((8 * width) - 1)), (Integer{1} << (8 * width)) - 1);
        value->bytes.resize(std::max(value->bytes.size(), offset + width));
        for (std::size_t index = 0; index < width; ++index) {
            value->bytes[offset + (kind == Kind::BigEndian ? width - 1 - index : index)] =
                static_cast<char>(word >> (8 * index));
        }
    }
}

bool Dial::overlaps(const Dial& other) const {
    const auto is_in_bytes = [](const Dial& dial) { return dial.kind > Kind::Count; };
    return slot.path == other.slot.path && is_in_bytes(*this) == is_in_bytes(other) &&
           offset < other.offset + other.width && other.offset < offset + width;
}

std::vector<Dial> dials_of(const std::vector<Slot>& slots, const Value& root) {
    std::vector<Dial> dials;
    for (const Slot& slot : slots) {
        const Value* value = slot.path.in(root);
        if (value == nullptr || value->is(ValueKind::Null)) continue;
        if (slot.is_number()) dials.push_back({slot});
        if (slot.shape->is_resizable() && !value->is(ValueKind::Steps))
            dials.push_back({slot, Dial::Kind::Count});
        if (slot.shape->is_output_buffer()) continue;
        const std::string& bytes = value->bytes;
        for (std::size_t offset = 0; offset < std::min(bytes.size(), most_elements); ++offset) {
            dials.push_back({slot, Dial::Kind::LittleEndian, offset});
            const bool starts_number =
                digits.contains(bytes[offset]) && (offset == 0 || !digits.contains(bytes[offset - 1]));
            if (starts_number) dials.push_back({slot, Dial::Kind::Decimal, offset});
        }
    }
    return dials;
}

}  // namespace assay
