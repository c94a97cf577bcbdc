#include <fmt/core.h>

#include "model/call.h"
#include "model/display.h"
#include "model/json.h"
#include "model/lifecycle.h"
#include "model/numbers.h"

namespace assay {
namespace {

/// Turns stored inputs into typed ones.
class Typist {
public:
    Typist(const Unit& unit, const Function& subject) : unit_(unit), types_(unit.types), subject_(subject) {}

    Result<Value> input(const Input& input, const Value& stored) {
        if (input.role == Role::ErrorNumber) return typed_error_number(stored);
        if (input.role == Role::Before) return typed_steps(nullptr, stored);
        if (input.role != Role::FailingAllocation) return typed(input.type, 0, stored);
        if (!stored.is(ValueKind::Integer) || stored.integer < 0)
            return fail("allocations are counted from 1");
        return stored;
    }

    Result<Value> typed(TypeId id, unsigned bit_width, const Value& stored) {
        const Type& type = types_[id];
        if (type.is_number()) return typed_number(type, bit_width, stored);
        if (!can_be_written(types_, type)) return fail("a row cannot spell out a " + type.spelling);
        if (type.kind == TypeKind::Container) return typed_container(type, stored);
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
        return has_references_ ? aim(call.values, blocks_of(unit_, call)) : Result<>{};
    }

private:
    Result<Value> typed_record(const Type& type, const Value& stored) {
        if (!stored.is(ValueKind::Record)) return fail(display(stored) + " is not a " + type.spelling);
        Value record = Value::list();
        Strings names;
        for (const Member& field : type.fields) {
            const Value* given = stored.find(field.name);
            record.items.push_back(given != nullptr ? TRY(typed(field.type, field.bit_width, *given))
                                                    : empty_value(types_, types_[field.type]));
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
        const Type& element = types_[type.element];
        if (stored.is(ValueKind::Null) && !type.is_reference()) return stored;
        // Behind a reference to a pointer, a mark is about that pointer.
        if (type.is_single && element.kind == TypeKind::Pointer)
            return typed_elements(type, {.kind = ValueKind::List, .items = {stored}});
        if (const Value* calls = stored.find(mark::calls)) return typed_steps(&type, *calls);
        if (element.kind == TypeKind::Function) return typed_callback(type, stored);
        if (element.kind == TypeKind::Stream) return without_terminator(type, stored);
        if (const Value* token = stored.find(mark::token)) {
            if (token->integer < 1 || token->integer >= Integer{token_limit})
                return fail(R"(a "$token" is a number from 1 to 255)");
            return Value::of_integer(token->integer);
        }
        if (const Value* block = stored.find(mark::into)) {
            const Value* at = stored.find(mark::at);
            if (at == nullptr || !at->is(ValueKind::Integer) || stored.items.size() != 2) {
                return fail(R"("$into" needs a whole number "$at", and nothing else)");
            }
            has_references_ = true;
            return Value{.kind = ValueKind::Reference, .integer = at->integer, .bytes = block->bytes};
        }
        if (types_[type.element].stride() == 0) return fail("a row can give only null for " + type.spelling);
        if (stored.is(ValueKind::Record) || type.is_single)
            return typed_elements(type, {.kind = ValueKind::List, .items = {stored}});
        return typed_elements(type, stored);
    }

    Result<Value> typed_elements(const Type& type, const Value& stored) {
        const Type& element = types_[type.element];
        if (stored.is(ValueKind::Bytes) && holds_bytes(types_, type)) return stored;
        if (!stored.is(ValueKind::List) || element.kind == TypeKind::Void) {
            return fail(fmt::format("{} does not fit {}", display(stored), type.spelling));
        }
        Value list = Value::list();
        for (const Value& item : stored.items) list.items.push_back(TRY(typed(type.element, 0, item)));
        return list;
    }

    /// Bytes that are written as a string, though no zero follows them.
    static Result<Value> without_terminator(const Type& type, Value stored) {
        if (!stored.is(ValueKind::Bytes))
            return fail(fmt::format("{} does not fit {}", display(stored), type.spelling));
        stored.bytes.append(std::max(std::exchange(stored.padding, 0), 1U) - 1, '\0');
        return stored;
    }

    Result<Value> typed_container(const Type& type, const Value& stored) {
        if (type.is(Container::String) || type.is(Container::StringView) ||
            (holds_bytes(types_, type) && stored.is_text()))
            return without_terminator(type, stored);
        const bool is_optional = type.is(Container::Optional);
        if (is_optional && stored.is(ValueKind::Null)) return Value::list();
        Value elements = TRY(
            typed_elements(type, is_optional ? Value{.kind = ValueKind::List, .items = {stored}} : stored));
        if (!elements.items.empty() && !can_be_filled(types_, type))
            return fail("a row can give only an empty " + type.spelling);
        elements.bytes.append(std::exchange(elements.padding, 0), '\0');
        return elements;
    }

    Result<Value> typed_callback(const Type& pointer, const Value& stored) const {
        const Value* stub = stored.find(mark::stub);
        const Value* function = stored.find(mark::function);
        for (std::size_t index = 0; stub != nullptr && index < unit_.stubs.size(); ++index) {
            if (unit_.stubs[index].name == stub->bytes && unit_.stubs[index].callback == pointer.element)
                return callback_value(index, true);
        }
        const auto fits = [&](const Function& candidate) {
            return candidate.type == pointer.element && candidate.calling == Calling::Plain;
        };
        const auto index = function != nullptr ? unit_.find_function(function->bytes, fits) : std::nullopt;
        if (index && fits(unit_.functions[*index])) return callback_value(*index, false);
        return fail(display(stored) + " is no function or stub of the type " + pointer.spelling);
    }

    /// `pointer` is to the object that the steps make, if there is one.
    Result<Value> typed_steps(const Type* pointer, const Value& stored) {
        if (!stored.is(ValueKind::List) || (pointer != nullptr && stored.items.empty()))
            return fail(display(stored) + " is not a list of calls");
        Value steps{.kind = ValueKind::Steps};
        for (const Value& item : stored.items) {
            const Value* start = pointer != nullptr && steps.items.empty() ? item.find(mark::set) : nullptr;
            steps.items.push_back(start != nullptr ? TRY(typed(pointer->element, 0, *start))
                                                   : TRY(typed_step(item)));
            if (start == nullptr)
                TRY(check_step(unit_, pointer, steps.items.back(), steps.items.size() == 1));
        }
        return steps;
    }

    Result<Value> typed_step(const Value& stored) {
        const bool replaces = stored.find(mark::replaces) != nullptr;
        if (stored.names.size() != (replaces ? 2U : 1U))
            return fail(display(stored) + R"( is not a call such as {"f": {"a": 1}})");
        const std::size_t which = stored.names.front() == mark::replaces ? 1 : 0;
        const std::string& name = stored.names[which];
        const Value& arguments = stored.items[which];
        const auto is_given = [&](const Member& parameter) {
            return arguments.find(parameter.name) != nullptr;
        };
        const auto fits = [&](const Function& function) {
            const auto given = static_cast<std::size_t>(std::ranges::count_if(function.parameters, is_given));
            return given == arguments.names.size() && given + 1 >= function.parameters.size();
        };
        const std::optional<std::uint32_t> index = unit_.find_function(name, fits);
        if (!index) return fail("there is no function " + name + " to call first");
        const Function& function = unit_.functions[*index];
        Value step{.kind = ValueKind::Step, .padding = replaces ? 1U : 0U, .integer = *index};
        if (arguments.find(mark::same) != nullptr && &function == &subject_) return step;
        // As in a table's own parameters, a new name keeps the rows where nothing is left out.
        const bool is_by_position = !fits(function) && function.parameters.size() == arguments.names.size();
        if (!arguments.is(ValueKind::Record) || (!fits(function) && !is_by_position))
            return fail(fmt::format("{} are not the arguments of {}", display(arguments), name));
        for (const Member& parameter : function.parameters) {
            const Value* given =
                is_by_position ? &arguments.items[step.items.size()] : arguments.find(parameter.name);
            step.items.push_back(given != nullptr ? TRY(typed(parameter.type, 0, *given))
                                                  : Value{.kind = ValueKind::Self});
        }
        return step;
    }

    static Result<> aim(Value& value, const std::vector<InputBlock>& blocks) {
        for (Value& item : value.items) TRY(aim(item, blocks));
        if (!value.is(ValueKind::Reference)) return {};
        const auto block = std::ranges::find(blocks, value.bytes, &InputBlock::path);
        if (block == blocks.end() || block->content->is(ValueKind::Steps))
            return fail(R"("$into" names ")" + value.bytes + "\", which is no block of this row");
        if (value.integer < 0 || value.integer > Integer{block->content->element_count()}) {
            return fail(R"("$at" lies outside ")" + value.bytes + "\"");
        }
        value.block = static_cast<std::uint32_t>(block - blocks.begin());
        value.bytes.clear();
        return {};
    }

    const Unit& unit_;
    const Types& types_;
    const Function& subject_;
    bool has_references_ = false;
};

/// A `void *` that is taken to point at a struct can still be given bytes.
TypeId as_declared(const Types& types, TypeId id) {
    if (!types[id].spelling.ends_with("void *")) return id;
    return static_cast<TypeId>(std::ranges::find(types, types[id].spelling, &Type::spelling) - types.begin());
}

Result<Input> state_named(const Unit& unit, const std::string& name, const Strings& parameters) {
    if (name == channel::error_number) return Input{name, Role::ErrorNumber};
    if (name == channel::before) return Input{name, Role::Before};
    if (name == channel::failing_allocation) return Input{name, Role::FailingAllocation};
    if (name == channel::standard_input) return Input{name, Role::StandardInput, 0, unit.file_pointer};
    if (name.ends_with(channel::answers_suffix)) {
        const std::string function = name.substr(0, name.size() - channel::answers_suffix.size());
        const auto stub = std::ranges::find(unit.stubs, function, &StandIn::name);
        if (stub == unit.stubs.end() || !stub->answers)
            return fail("the code calls no stub " + function + " that a row can give answers to");
        return Input{name, Role::Answers, static_cast<std::uint32_t>(stub - unit.stubs.begin()),
                     *stub->answers};
    }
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
    Call call{.function = static_cast<std::size_t>(&function - unit.functions.data())};
    call.inputs.reserve(stored.items.size());
    call.values.items.reserve(stored.items.size());
    for (std::uint32_t index = 0; index < names.size(); ++index) {
        call.inputs.push_back({names[index], Role::Parameter, index, function.parameters[index].type});
    }
    for (const std::string& name : stored.names) {
        if (!contains(names, name)) call.inputs.push_back(TRY(state_named(unit, name, names)));
    }
    Typist typist(unit, function);
    for (Input& input : call.inputs) {
        const Value* given = stored.find(input.name);
        if (given == nullptr) return fail("the row gives no value for " + input.name);
        if (input.role == Role::Parameter && given->is(ValueKind::Bytes))
            input.type = as_declared(unit.types, input.type);
        auto value = typist.input(input, *given);
        if (!value) return fail(input.name + ": " + value.error().message);
        call.values.items.push_back(std::move(*value));
    }
    TRY(typist.aim_references(call));
    return call;
}

Value empty_value(const Types& types, const Type& type) {
    if (type.is_number()) return type.is_integral() ? Value::of_integer(0) : Value::of_real(0);
    Value value = type.kind == TypeKind::Pointer ? Value{} : Value::list();
    if (type.kind == TypeKind::Container && holds_bytes(types, type)) value.kind = ValueKind::Bytes;
    for (const Member& field : type.fields) value.items.push_back(empty_value(types, types[field.type]));
    return value;
}

}  // namespace assay
