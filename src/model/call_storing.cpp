#include "model/call.h"
#include "model/numbers.h"

namespace assay {
namespace {

void list_blocks(const Types& types, TypeId id, const Value& value, const std::string& path,
                 std::vector<InputBlock>& blocks) {
    const Type& type = types[id];
    if (type.kind == TypeKind::Pointer && value.is_block()) blocks.push_back({path, id, &value});
    for (std::size_t index = 0; index < value.items.size(); ++index) {
        const Value& item = value.items[index];
        if (!item.is_block()) continue;
        if (type.kind == TypeKind::Record) {
            list_blocks(types, type.fields[index].type, item, path + "." + type.fields[index].name, blocks);
        } else {
            const std::size_t count = type.kind == TypeKind::Array ? 0 : value.items.size();
            list_blocks(types, type.element, item, element_path(path, types[type.element], index, count),
                        blocks);
        }
    }
}

Value stored(const Types& types, TypeId id, const Value& value, const std::vector<InputBlock>& blocks) {
    const Type& type = types[id];
    if (type.is_number()) return stored_number(type, value);
    if (value.is(ValueKind::Null)) return value;
    if (value.is(ValueKind::Reference)) {
        return stored_reference(blocks[value.block].path, 1, static_cast<std::size_t>(value.integer));
    }
    if (type.kind == TypeKind::Record) {
        Value record = Value::record();
        for (std::size_t index = 0; index < type.fields.size(); ++index) {
            record.add(type.fields[index].name,
                       stored(types, type.fields[index].type, value.items[index], blocks));
        }
        return record;
    }
    Value elements = value.is(ValueKind::Bytes) ? Value::of_bytes(value.bytes, value.padding) : Value::list();
    for (const Value& item : value.items) elements.items.push_back(stored(types, type.element, item, blocks));
    return type.kind == TypeKind::Pointer ? stored_block(types[type.element], std::move(elements))
                                          : stored_array(std::move(elements));
}

bool is_zero(const Value& value) {
    if (value.is(ValueKind::Record))
        return std::ranges::all_of(value.items, is_zero) && value.find(mark::at) == nullptr;
    return !value.is_block() && value.integer == 0 && value.real == 0 && __builtin_signbitl(value.real) == 0;
}

}  // namespace

std::string element_path(const std::string& block, const Type& element, std::size_t index,
                         std::size_t count) {
    return count == 1 && element.kind == TypeKind::Record ? block : block + "[" + std::to_string(index) + "]";
}

std::vector<InputBlock> blocks_of(const Types& types, const Call& call) {
    std::vector<InputBlock> blocks;
    for (std::size_t index = 0; index < call.inputs.size(); ++index) {
        const Input& input = call.inputs[index];
        if (call.values.items[index].is_block())
            list_blocks(types, input.type, call.values.items[index], input.name, blocks);
    }
    return blocks;
}

Value stored_call(const Types& types, const Call& call) {
    const std::vector<InputBlock> blocks = blocks_of(types, call);
    Value record = Value::record();
    for (std::size_t index = 0; index < call.inputs.size(); ++index) {
        const Input& input = call.inputs[index];
        const Value& value = call.values.items[index];
        record.add(input.name, input.role == Role::ErrorNumber
                                   ? stored_error_number(static_cast<int>(value.integer))
                                   : stored(types, input.type, value, blocks));
    }
    return record;
}

Value stored_reference(const std::string& path, std::size_t stride, std::size_t offset) {
    Value reference = Value::marked(mark::into, Value::of_text(path));
    reference.add(mark::at, Value::of_integer(offset / stride));
    if (offset % stride != 0) reference.add(mark::byte, Value::of_integer(offset % stride));
    return reference;
}

Value stored_block(const Type& element, Value elements) {
    if (element.kind == TypeKind::Record && elements.items.size() == 1)
        return std::move(elements.items.front());
    return elements;
}

Value stored_array(Value elements) {
    constexpr std::size_t always_shown = 4;
    if (elements.is(ValueKind::Bytes)) elements.padding = 1;
    while (elements.items.size() > always_shown && is_zero(elements.items.back())) elements.items.pop_back();
    return elements;
}

}  // namespace assay
