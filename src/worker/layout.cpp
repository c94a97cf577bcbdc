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
    if ((type.kind != TypeKind::Array && type.kind != TypeKind::Record) || type.is_closed ||
        has_part(types, type, TypeKind::Container))
        return std::nullopt;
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
    preliminaries_.clear();
    effort_ = 0;
    has_room_ = true;
}

void Layout::write(TypeId id, const Value& value, char* object) {
    effort_ += types_[id].size / 1024;
    if (!types_[id].is_integral()) std::memset(object, 0, types_[id].size);
    write_part(types_[id], value, object);
}

void Layout::write_part(const Type& type, const Value& value, char* object) {
    // What an array leaves out is zeros, but an empty container is not.
    static const Value nothing;
    effort_ += 1 + (value.element_count() / 64);
    switch (type.kind) {
    case TypeKind::Real: return write_real(type, value.real, object);
    case TypeKind::Pointer: return write_pointer(type, value, object);
    case TypeKind::Container: return write_container(type, value, object);
    case TypeKind::Array:
        write_elements(types_[type.element], value, object);
        if (unit_.language == Language::C || !has_part(types_, type, TypeKind::Container)) return;
        for (std::size_t index = value.items.size(); index < type.count; ++index)
            write_part(types_[type.element], nothing, object + (index * types_[type.element].size));
        return;
    case TypeKind::Record:
        for (std::size_t index = 0; index < type.fields.size(); ++index) {
            const Member& field = type.fields[index];
            const Value& item = value.items.empty() ? nothing : value.items[index];
            field.bit_width != 0 ? write_bits(field, item.integer, object)
                                 : write_part(types_[field.type], item, object + (field.bit_offset / 8));
        }
        return;
    default: std::memcpy(object, &value.integer, type.size);
    }
}

void Layout::write_elements(const Type& element, const Value& value, char* first) {
    std::ranges::copy(value.bytes, first);
    for (std::size_t index = 0; index < value.items.size(); ++index) {
        write_part(element, value.items[index], first + (index * element.size));
    }
}

char* Layout::obtain(std::size_t size, std::size_t alignment, Origin origin, bool is_input) {
    Block* block = memory_.allocate(size, alignment);
    has_room_ = has_room_ && block != nullptr;
    if (block == nullptr) return nullptr;
    block->origin = origin;
    if (is_input) block->input = static_cast<std::uint32_t>(blocks_.size() - 1);
    if (is_input) blocks_.back() = {block->start, size};
    return static_cast<char*>(std::memset(block->start, 0, size));
}

char* Layout::scratch(std::size_t size) {
    char* start = OutsideWorld::keep(size);
    has_room_ = has_room_ && start != nullptr;
    return start;
}

void Layout::write_pointer(const Type& type, const Value& value, char* pointer) {
    const Type& element = types_[type.element];
    if (value.is(ValueKind::Reference)) return aims_.push_back({pointer, &value, element.stride()});
    if (value.is(ValueKind::Integer) && element.kind != TypeKind::Function)
        return put_pointer(pointer, reinterpret_cast<void*>(static_cast<std::uintptr_t>(value.integer)));
    if (value.is(ValueKind::Integer))
        return put_pointer(pointer, value.integer < 0 ? world_.stub_address(callback_index(value))
                                                      : code_.functions()[callback_index(value)]);
    if (!value.is_block()) return;
    blocks_.emplace_back();
    if (type.passing == Passing::Shared) share(pointer);
    if (value.is(ValueKind::Steps)) return write_steps(type, value, pointer);
    if (element.kind == TypeKind::Stream) {
        char* stream = static_cast<char*>(make_stream(element, value.bytes));
        blocks_.back() = {stream, 0};
        return put_pointer(pointer, stream);
    }
    // Raw bytes may be read as wider numbers. Anything else is aligned by ending where a page does.
    const bool is_raw = element.is_byte() && !element.is_plain_char && !memory_.is_searching();
    char* start = obtain(value.element_count() * element.stride(), is_raw ? alignof(std::max_align_t) : 1,
                         comes_from_new(unit_, type, value) ? Origin::New : Origin::Malloc, true);
    if (start == nullptr) return;
    put_pointer(pointer, start);
    write_elements(element, value, start);
}

Preliminary Layout::write_step(const Value& step) {
    const Function& function = unit_.functions[static_cast<std::size_t>(step.integer)];
    Preliminary call{.function = static_cast<std::uint32_t>(step.integer),
                     .result = scratch(types_[function.result].size + 1)};
    if (step.items.size() < function.parameters.size()) return call;
    call.arguments = reinterpret_cast<void**>(scratch((step.items.size() + 1) * sizeof(void*)));
    for (std::size_t index = 0; index < step.items.size() && has_room_; ++index) {
        const Type& type = types_[function.parameters[index].type];
        char* argument = scratch(type.size);
        if (argument == nullptr) break;
        call.arguments[index] = argument;
        if (step.items[index].is(ValueKind::Self)) {
            call.self = argument;
        } else {
            write_part(type, step.items[index], argument);
        }
    }
    return call;
}

void Layout::write_preparation(const Value& steps) {
    for (const Value& step : steps.items) preliminaries_.push_back(write_step(step));
}

void Layout::write_steps(const Type& type, const Value& steps, char* pointer) {
    const std::size_t block = blocks_.size() - 1;
    const Type& element = types_[type.element];
    const Value& first = steps.items.front();
    const Effect beginning =
        first.is(ValueKind::Step) ? effect_of(unit_, type, first, true) : Effect::Initialises;
    char* storage = nullptr;
    if (beginning == Effect::Constructs || beginning == Effect::Initialises) {
        const Type& made = beginning == Effect::Constructs
                               ? types_[unit_.functions[static_cast<std::size_t>(first.integer)].result]
                               : element;
        storage =
            obtain(made.size, 1, comes_from_new(unit_, type, steps) ? Origin::New : Origin::Malloc, true);
        put_pointer(pointer, storage);
    }
    blocks_[block] = {storage, element.size};
    for (const Value& step : steps.items) {
        if (!has_room_) return;
        if (!step.is(ValueKind::Step)) {
            write_part(element, step, storage);
            continue;
        }
        Preliminary call = write_step(step);
        call.effect = effect_of(unit_, type, step, &step == &first);
        // What follows a struct's value may be its initialiser, whose failure counts.
        const bool is_initialiser =
            &step == &first + 1 && !first.is(ValueKind::Step) &&
            has_word(unit_.functions[call.function].plain_name(), "init initialize initialise");
        if (is_initialiser) call.effect = Effect::Initialises;
        if (call.effect == Effect::Constructs) call.result = storage;
        call.pointer = pointer;
        call.block = block;
        preliminaries_.push_back(call);
    }
}

void Layout::settle(const Preliminary& step) {
    char* object = reinterpret_cast<char*>(pointer_at(step.pointer));
    std::span<char>& block = blocks_[step.block];
    if (object == block.data()) return;
    if (Block* earlier = memory_.find(address_of(block.data()));
        earlier != nullptr && earlier->input == step.block)
        earlier->input.reset();
    block = {object, block.size()};
    if (Block* home = memory_.find(address_of(object));
        home != nullptr && home->start == object && !home->input)
        home->input = static_cast<std::uint32_t>(step.block);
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
