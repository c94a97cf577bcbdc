#include "worker/layout.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "model/numbers.h"

namespace assay {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied by their low bytes");

template <class Real>
long double load(const char* object) {
    Real number = 0;
    std::memcpy(&number, object, sizeof number);
    return number;
}

template <class Real>
void store(char* object, Real number) {
    // The x87 format leaves the last bytes of a long double undefined.
    constexpr bool is_padded = std::numeric_limits<Real>::digits == 64;
    std::memcpy(object, &number, is_padded ? 10 : sizeof number);
}

void write_real(const Type& type, long double number, char* object) {
    if (type.size == sizeof(float)) return store(object, static_cast<float>(number));
    type.size == sizeof(double) ? store(object, static_cast<double>(number)) : store(object, number);
}

/// The bits must be zero before.
void write_bits(const Member& field, Integer number, char* record) {
    for (unsigned bit = 0; bit < field.bit_width; ++bit) {
        const std::size_t at = field.bit_offset + bit;
        record[at / 8] =
            static_cast<char>(record[at / 8] | static_cast<int>((number >> bit) & 1) << (at % 8));
    }
}

}  // namespace

Value read_number(const Type& type, const char* object, std::size_t bit_offset, unsigned bit_width) {
    const char* first = object + (bit_offset / 8);
    if (type.kind == TypeKind::Real) {
        if (type.size == sizeof(float)) return Value::of_real(load<float>(first));
        return Value::of_real(type.size == sizeof(double) ? load<double>(first) : load<long double>(first));
    }
    UnsignedInteger bits = 0;
    std::memcpy(&bits, first,
                bit_width != 0 ? std::min(sizeof bits, ((bit_offset % 8) + bit_width + 7) / 8) : type.size);
    // A bool that holds neither 0 nor 1 is to be seen as it is.
    const IntegerRange range{bit_width != 0 ? bit_width : static_cast<unsigned>(type.size * 8),
                             type.is_signed};
    return Value::of_integer(range.wrap(static_cast<Integer>(bits >> (bit_offset % 8))));
}

std::optional<Value> read_plain_value(const Types& types, TypeId id, const char* object) {
    const Type& type = types[id];
    if (type.is_number()) return read_number(type, object);
    if (type.kind == TypeKind::Pointer &&
        std::string_view(object, type.size).find_first_not_of('\0') == std::string::npos)
        return Value{};
    if (type.kind != TypeKind::Array && type.kind != TypeKind::Record) return std::nullopt;
    if (type.kind == TypeKind::Array && types[type.element].is_byte())
        return Value{.kind = ValueKind::Bytes, .bytes = {object, type.size}};
    // The zeros at the end of an array are left out.
    const std::size_t used = std::string_view(object, type.size).find_last_not_of('\0') + 1;
    const std::size_t count = type.kind == TypeKind::Array && used != 0
                                  ? ((used - 1) / types[type.element].size) + 1
                                  : type.fields.size();
    Value list = Value::list();
    for (std::size_t index = 0; index < count; ++index) {
        std::optional<Value> item;
        if (type.kind == TypeKind::Array) {
            item = read_plain_value(types, type.element, object + (index * types[type.element].size));
        } else if (const Member& field = type.fields[index]; field.bit_width != 0) {
            item = read_number(types[field.type], object, field.bit_offset, field.bit_width);
        } else {
            item = read_plain_value(types, field.type, object + (field.bit_offset / 8));
        }
        if (!item) return std::nullopt;
        list.items.push_back(std::move(*item));
    }
    return list;
}

void Layout::begin() {
    blocks_.clear();
    aims_.clear();
    effort_ = 0;
    has_room_ = true;
}

void Layout::write(TypeId id, const Value& value, char* object) {
    effort_ += types_[id].size / 1024;
    if (!types_[id].is_integral()) std::memset(object, 0, types_[id].size);
    write_part(types_[id], value, object);
}

void Layout::write_part(const Type& type, const Value& value, char* object) {
    effort_ += 1 + (value.element_count() / 64);
    if (type.is_integral()) {
        std::memcpy(object, &value.integer, type.size);
    } else if (type.kind == TypeKind::Real) {
        write_real(type, value.real, object);
    } else if (type.kind == TypeKind::Array) {
        write_elements(types_[type.element], value, object);
    } else if (value.is(ValueKind::Reference)) {
        aims_.push_back({object, &value, types_[type.element].stride()});
    } else if (type.kind == TypeKind::Pointer && value.is_block()) {
        write_block(types_[type.element], value, object);
    }
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
        const Member& field = type.fields[index];
        field.bit_width != 0
            ? write_bits(field, value.items[index].integer, object)
            : write_part(types_[field.type], value.items[index], object + (field.bit_offset / 8));
    }
}

void Layout::write_elements(const Type& element, const Value& value, char* first) {
    std::ranges::copy(value.bytes, first);
    for (std::size_t index = 0; index < value.items.size(); ++index) {
        write_part(element, value.items[index], first + (index * element.size));
    }
}

void Layout::write_block(const Type& element, const Value& value, char* pointer) {
    const std::size_t size = value.element_count() * element.stride();
    // Raw bytes may be read as wider numbers. Anything else is aligned by ending where a page does.
    const bool is_raw = element.is_byte() && !element.is_plain_char && !memory_.is_searching();
    Block* block = memory_.allocate(size, is_raw ? alignof(std::max_align_t) : 1);
    has_room_ = has_room_ && block != nullptr;
    if (block == nullptr) return;
    block->input = static_cast<std::uint32_t>(blocks_.size());
    char* start = block->start;
    blocks_.emplace_back(start, size);
    std::memcpy(pointer, static_cast<const void*>(&start), sizeof start);
    std::memset(start, 0, size);
    write_elements(element, value, start);
}

bool Layout::finish() {
    if (!has_room_) return false;
    for (const auto& [pointer, reference, stride] : aims_) {
        const char* target =
            blocks_[reference->block].data() + (static_cast<std::size_t>(reference->integer) * stride);
        std::memcpy(pointer, static_cast<const void*>(&target), sizeof target);
    }
    return true;
}

}  // namespace assay
