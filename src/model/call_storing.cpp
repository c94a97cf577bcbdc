#include <algorithm>
#include <cmath>

#include "model/call.h"
#include "model/json.h"
#include "model/numbers.h"

namespace assay {
namespace {

class BlockLister {
public:
    explicit BlockLister(const Unit& unit) : unit_(unit) {}

    void list(TypeId id, const Value& value, const std::string& path) {
        if (!value.is_block()) return;
        const Type& type = unit_.types[id];
        if (type.kind == TypeKind::Pointer) blocks.push_back({path, id, &value});
        for (std::size_t index = 0; index < value.items.size(); ++index) {
            const Value& item = value.items[index];
            if (item.is(ValueKind::Step)) {
                list_step(item, path, index);
            } else if (type.kind == TypeKind::Record) {
                list(type.fields[index].type, item, path + "." + type.fields[index].name);
            } else if (item.is_block()) {
                const std::size_t count = value.is(ValueKind::Steps) ? 1 : value.items.size();
                list(type.element, item,
                     element_path(path, unit_.types[type.element], index,
                                  type.kind == TypeKind::Pointer ? count : 0));
            }
        }
    }

    void list_step(const Value& step, const std::string& object, std::size_t position) {
        const std::vector<Member>& parameters =
            unit_.functions[static_cast<std::size_t>(step.integer)].parameters;
        for (std::size_t index = 0; index < step.items.size(); ++index)
            list(parameters[index].type, step.items[index],
                 argument_path(object, position, parameters[index]));
    }

    std::vector<InputBlock> blocks;

private:
    const Unit& unit_;
};

class Storer {
public:
    Storer(const Unit& unit, const Call& call)
        : unit_(unit), types_(unit.types), blocks_(blocks_of(unit, call)) {}

    Value input(const Input& input, const Value& value) const {
        if (input.role == Role::ErrorNumber) return stored_error_number(static_cast<int>(value.integer));
        if (input.role == Role::FailingAllocation) return Value::of_integer(value.integer);
        return input.role == Role::Before ? steps(0, value) : stored(input.type, value);
    }

private:
    Value stored(TypeId id, const Value& value) const {
        const Type& type = types_[id];
        if (type.is_number()) return stored_number(type, value);
        if (value.is(ValueKind::Null)) return value;
        if (value.is(ValueKind::Integer)) return address(type, value);
        if (value.is(ValueKind::Steps)) return Value::marked(mark::calls, steps(type.element, value));
        if (value.is(ValueKind::Reference))
            return stored_reference(blocks_[value.block].path, 1, static_cast<std::size_t>(value.integer));
        if (type.kind == TypeKind::Record) return record(type, value, type.is_answer);
        Value elements =
            value.is(ValueKind::Bytes) ? Value::of_bytes(value.bytes, value.padding) : Value::list();
        for (const Value* item : held_elements(type, value))
            elements.items.push_back(stored(type.element, *item));
        if (type.kind == TypeKind::Container) return stored_container(type, std::move(elements));
        return type.kind == TypeKind::Pointer ? stored_block(types_, type, std::move(elements))
                                              : stored_array(std::move(elements));
    }

    /// A stub's answer, and a struct with many fields, name only those that are not zero.
    Value record(const Type& type, const Value& value, bool is_terse) const {
        is_terse = is_terse || type.is_large_record();
        Value fields = Value::record();
        for (std::size_t index = 0; index < type.fields.size(); ++index) {
            const Member& field = type.fields[index];
            if (!is_terse || !is_empty(types_, types_[field.type], value.items[index]))
                fields.add(field.name, stored(field.type, value.items[index]));
        }
        return fields;
    }

    Value address(const Type& pointer, const Value& value) const {
        if (types_[pointer.element].kind != TypeKind::Function)
            return Value::marked(mark::token, Value::of_integer(value.integer));
        const std::size_t index = callback_index(value);
        return value.integer < 0 ? Value::marked(mark::stub, Value::of_text(unit_.stubs[index].name))
                                 : Value::marked(mark::function, Value::of_text(unit_.functions[index].name));
    }

    Value steps(TypeId object, const Value& value) const {
        Value list = Value::list();
        for (const Value& item : value.items)
            list.items.push_back(item.is(ValueKind::Step) ? step(item)
                                                          : Value::marked(mark::set, stored(object, item)));
        return list;
    }

    Value step(const Value& value) const {
        const Function& function = unit_.functions[static_cast<std::size_t>(value.integer)];
        Value arguments =
            value.items.size() < function.parameters.size() ? Value::marked(mark::same) : Value::record();
        for (std::size_t index = 0; index < value.items.size(); ++index) {
            const Member& parameter = function.parameters[index];
            if (!value.items[index].is(ValueKind::Self))
                arguments.add(parameter.name, stored(parameter.type, value.items[index]));
        }
        Value call = Value::marked(function.name, std::move(arguments));
        if (value.padding != 0) call.add(mark::replaces, Value::of_bool(true));
        return call;
    }

    const Unit& unit_;
    const Types& types_;
    std::vector<InputBlock> blocks_;
};

/// Bytes that have no terminator, but read best as a string. With zeros at their end they keep one more, or
/// they could not be told from that.
Value as_string(Value bytes) {
    ++bytes.padding;
    if (bytes.padding == 1 && !to_json(bytes).starts_with('"')) bytes.padding = 0;
    return bytes;
}

bool is_stored_zero(const Value& value) {
    if (value.is(ValueKind::Record))
        return std::ranges::all_of(value.items, is_stored_zero) && value.find(mark::at) == nullptr;
    return !value.is_block() && value.integer == 0 && value.real == 0 && !std::signbit(value.real);
}

}  // namespace

bool is_blank(const Value& typed) {
    return typed.integer == 0 && typed.real == 0 && !typed.is(ValueKind::Step) &&
           typed.bytes.find_first_not_of('\0') == std::string::npos &&
           std::ranges::all_of(typed.items, is_blank);
}

std::string argument_path(const std::string& object, std::size_t step, const Member& parameter) {
    return object + "#" + std::to_string(step + 1) + "." + parameter.name;
}

std::string element_path(const std::string& block, const Type& element, std::size_t index,
                         std::size_t count) {
    return count == 1 && element.kind == TypeKind::Record ? block : block + "[" + std::to_string(index) + "]";
}

std::vector<InputBlock> blocks_of(const Unit& unit, const Call& call) {
    BlockLister lister(unit);
    for (std::size_t index = 0; index < call.inputs.size(); ++index) {
        const Input& input = call.inputs[index];
        const Value& value = call.values.items[index];
        if (input.role != Role::Before) lister.list(input.type, value, input.name);
        for (std::size_t step = 0; input.role == Role::Before && step < value.items.size(); ++step)
            lister.list_step(value.items[step], "before", step);
    }
    return std::move(lister.blocks);
}

Value stored_call(const Unit& unit, const Call& call) {
    const Storer storer(unit, call);
    Value record = Value::record();
    for (std::size_t index = 0; index < call.inputs.size(); ++index)
        record.add(call.inputs[index].name, storer.input(call.inputs[index], call.values.items[index]));
    return record;
}

std::vector<const Value*> held_elements(const Type& container, const Value& typed) {
    std::vector<const Value*> held;
    for (const Value& item : typed.items) held.push_back(&item);
    if (!container.is(Container::Map) && !container.is(Container::Set)) return held;
    const auto key_of = [&](const Value* element) {
        const Value& key = container.is(Container::Map) ? element->items.front() : *element;
        return std::pair(key.integer, key.bytes + std::string(key.padding, '\0'));
    };
    std::ranges::stable_sort(held, {}, key_of);
    held.erase(std::ranges::unique(held, {}, key_of).begin(), held.end());
    return held;
}

Value stored_reference(const std::string& path, std::size_t stride, std::size_t offset) {
    Value reference = Value::marked(mark::into, Value::of_text(path));
    stride = std::max<std::size_t>(stride, 1);
    reference.add(mark::at, Value::of_integer(offset / stride));
    if (offset % stride != 0) reference.add(mark::byte, Value::of_integer(offset % stride));
    return reference;
}

Value stored_block(const Types& types, const Type& pointer, Value elements) {
    const Type& element = types[pointer.element];
    if (element.kind == TypeKind::Stream) return as_string(std::move(elements));
    const bool needs_no_list = element.kind == TypeKind::Record || pointer.is_single;
    if (needs_no_list && elements.items.size() == 1) return std::move(elements.items.front());
    return elements;
}

Value stored_container(const Type& container, Value elements) {
    if (container.is(Container::String) || container.is(Container::StringView) ||
        container.spelling == "bytes")
        return as_string(std::move(elements));
    if (!container.is(Container::Optional)) return elements;
    return elements.items.empty() ? Value{} : std::move(elements.items.front());
}

Value stored_array(Value elements) {
    constexpr std::size_t always_shown = 4;
    if (elements.is(ValueKind::Bytes)) elements.padding = 1;
    while (elements.items.size() > always_shown && is_stored_zero(elements.items.back()))
        elements.items.pop_back();
    return elements;
}

Value stored_part(const Unit& unit, const Call& call, TypeId type, const Value& typed) {
    return Storer(unit, call).input({.type = type}, typed);
}

bool comes_from_new(const Unit& unit, const Type& pointer, const Value& typed) {
    const bool is_one = typed.is(ValueKind::Steps) || typed.items.size() == 1;
    return unit.language == Language::Cpp &&
           (pointer.is_single || (is_one && unit.types[pointer.element].kind == TypeKind::Record));
}

bool is_empty(const Types& types, const Type& type, const Value& typed) {
    if (type.kind == TypeKind::Pointer) return typed.is(ValueKind::Null);
    if (type.kind == TypeKind::Container) return typed.element_count() == 0;
    for (std::size_t index = 0; index < typed.items.size(); ++index) {
        if (!is_empty(types, types[type.kind == TypeKind::Record ? type.fields[index].type : type.element],
                      typed.items[index]))
            return false;
    }
    return !typed.items.empty() || (is_blank(typed) && !std::signbit(typed.real));
}

bool has_steps(const Value& typed) {
    return typed.is(ValueKind::Step) || std::ranges::any_of(typed.items, has_steps);
}

}  // namespace assay
