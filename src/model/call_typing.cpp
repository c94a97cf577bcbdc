#include <fmt/core.h>

#include "model/call.h"
#include "model/display.h"
#include "model/json.h"
#include "model/numbers.h"

namespace assay {
namespace {

/// Turns stored inputs into typed ones.
class Typist {
public:
    explicit Typist(const Types& types) : types_(types) {}

    Result<Value> typed(TypeId id, unsigned bit_width, const Value& stored) {
        const Type& type = types_[id];
        if (type.is_number()) return typed_number(type, bit_width, stored);
        if (type.kind == TypeKind::Record) return typed_record(type, stored);
        if (type.kind == TypeKind::Pointer) return typed_pointer(type, stored);
        if (type.kind != TypeKind::Array) return fail("a row cannot give a value of " + type.spelling);
        Value array = TRY(typed_elements(type, stored));
        if (array.bytes.size() > type.count || array.items.size() > type.count) {
            return fail(fmt::format("{} does not fit {}", display(stored), type.spelling));
        }
        array.padding = 0;
        return array;
    }

    /// References hold a path until every block is known.
    Result<> aim_references(Call& call) const {
        return has_references_ ? aim(call.values, blocks_of(types_, call)) : Result<>{};
    }

private:
    Result<Value> typed_record(const Type& type, const Value& stored) {
        if (!stored.is(ValueKind::Record)) return fail(display(stored) + " is not a " + type.spelling);
        Value record = Value::list();
        Strings names;
        for (const Member& field : type.fields) {
            const Value* given = stored.find(field.name);
            record.items.push_back(given != nullptr ? TRY(typed(field.type, field.bit_width, *given))
                                                    : zero(field.type));
            names.push_back(field.name);
        }
        for (const std::string& name : stored.names) {
            if (!contains(names, name)) {
                return fail(
                    fmt::format("{} has no field \"{}\"{}", type.spelling, name, suggestion(name, names)));
            }
        }
        return record;
    }

    Result<Value> typed_pointer(const Type& type, const Value& stored) {
        if (stored.is(ValueKind::Null)) return stored;
        if (const Value* block = stored.find(mark::into)) {
            const Value* at = stored.find(mark::at);
            if (at == nullptr || !at->is(ValueKind::Integer) || stored.items.size() != 2) {
                return fail(R"("$into" needs a whole number "$at", and nothing else)");
            }
            has_references_ = true;
            return Value{.kind = ValueKind::Reference, .integer = at->integer, .bytes = block->bytes};
        }
        if (types_[type.element].stride() == 0) return fail("a row can give only null for " + type.spelling);
        if (stored.is(ValueKind::Record))
            return typed_elements(type, {.kind = ValueKind::List, .items = {stored}});
        return typed_elements(type, stored);
    }

    Result<Value> typed_elements(const Type& type, const Value& stored) {
        const Type& element = types_[type.element];
        if (stored.is(ValueKind::Bytes) && element.is_byte()) return stored;
        if (!stored.is(ValueKind::List) || element.kind == TypeKind::Void) {
            return fail(fmt::format("{} does not fit {}", display(stored), type.spelling));
        }
        Value list = Value::list();
        for (const Value& item : stored.items) list.items.push_back(TRY(typed(type.element, 0, item)));
        return list;
    }

    Value zero(TypeId id) const {
        const Type& type = types_[id];
        if (type.is_number()) return type.is_integral() ? Value::of_integer(0) : Value::of_real(0);
        Value value = type.kind == TypeKind::Pointer ? Value{} : Value::list();
        for (const Member& field : type.fields) value.items.push_back(zero(field.type));
        return value;
    }

    static Result<> aim(Value& value, const std::vector<InputBlock>& blocks) {
        for (Value& item : value.items) TRY(aim(item, blocks));
        if (!value.is(ValueKind::Reference)) return {};
        const auto block = std::ranges::find(blocks, value.bytes, &InputBlock::path);
        if (block == blocks.end())
            return fail(R"("$into" names ")" + value.bytes + "\", which is no block of this row");
        if (value.integer < 0 || value.integer > Integer{block->content->element_count()}) {
            return fail(R"("$at" lies outside ")" + value.bytes + "\"");
        }
        value.block = static_cast<std::uint32_t>(block - blocks.begin());
        value.bytes.clear();
        return {};
    }

    const Types& types_;
    bool has_references_ = false;
};

Result<Input> state_named(const Unit& unit, const std::string& name, const Strings& parameters) {
    if (name == channel::error_number) return Input{name, Role::ErrorNumber};
    if (!name.starts_with(channel::global_prefix)) {
        return fail("there is no parameter \"" + name + "\"" + suggestion(name, parameters));
    }
    const std::string variable = name.substr(channel::global_prefix.size());
    const auto index = unit.find_global(variable);
    if (!index || unit.globals[*index].is_const)
        return fail("there is no global \"" + variable + "\" that a row can set");
    return Input{name, Role::Global, *index, unit.globals[*index].member.type};
}

}  // namespace

Result<Call> typed_call(const Unit& unit, const Function& function, const Strings& names,
                        std::string_view json) {
    const Value stored = TRY(parse_value(json));
    Call call;
    call.inputs.reserve(stored.items.size());
    call.values.items.reserve(stored.items.size());
    for (std::uint32_t index = 0; index < names.size(); ++index) {
        call.inputs.push_back({names[index], Role::Parameter, index, function.parameters[index].type});
    }
    for (const std::string& name : stored.names) {
        if (!contains(names, name)) call.inputs.push_back(TRY(state_named(unit, name, names)));
    }
    Typist typist(unit.types);
    for (const Input& input : call.inputs) {
        const Value* given = stored.find(input.name);
        if (given == nullptr) return fail("the row gives no value for " + input.name);
        auto value = input.role == Role::ErrorNumber ? typed_error_number(*given)
                                                     : typist.typed(input.type, 0, *given);
        if (!value) return fail(input.name + ": " + value.error().message);
        call.values.items.push_back(std::move(*value));
    }
    TRY(typist.aim_references(call));
    return call;
}

}  // namespace assay
