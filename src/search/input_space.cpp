#include "search/input_space.h"

#include "model/json.h"
#include "worker/stand_ins.h"

namespace assay {
namespace {

// A larger global is left as it is: no one would read a row that set it.
constexpr std::size_t most_leaves = 256;
constexpr std::size_t largest_global = std::size_t{64} * 1024;

std::size_t leaves_of(const Value& value) {
    std::size_t total = value.items.empty() ? 1 + ((value.bytes.find_last_not_of('\0') + 1) / 16) : 0;
    for (const Value& item : value.items) total += leaves_of(item);
    return total;
}

bool holds_token(const Types& types, const Shape& shape, const Value& value) {
    if (shape.form == Form::Choice)
        return value.is(ValueKind::Integer) && types[shape.type->element].kind != TypeKind::Function;
    for (std::size_t index = 0; index < value.items.size(); ++index) {
        if (holds_token(types, shape.part(value, index), value.items[index])) return true;
    }
    return false;
}

bool spell_out(const Types& types, const Shape& shape, Value& value,
               std::span<const std::span<char>>& blocks) {
    const bool is_block = shape.is_block() && value.is_block() && !blocks.empty();
    const char* object = is_block ? blocks.front().data() : nullptr;
    if (is_block) blocks = blocks.subspan(1);
    bool has_changed = false;
    for (std::size_t index = 0; index < value.items.size(); ++index)
        has_changed = spell_out(types, shape.part(value, index), value.items[index], blocks) || has_changed;
    const Block* home = current_memory.find(address_of(object));
    if (!value.is(ValueKind::Steps) || home == nullptr || home->is_freed || shape.is_made_only ||
        shape.form != Form::Single)
        return has_changed;
    const Type& type = types[shape.type->element];
    const bool is_plain = type.kind == TypeKind::Record && !has_part(types, type, TypeKind::Pointer) &&
                          home->start == object && home->size >= type.size;
    std::optional<Value> fields =
        is_plain ? read_plain_value(types, shape.type->element, object) : std::nullopt;
    if (fields) value = {.kind = ValueKind::List, .items = {std::move(*fields)}};
    return has_changed || fields;
}

void list_block_shapes(const Shape& shape, const Value& value, std::vector<const Shape*>& found) {
    if (shape.is_block() && value.is_block()) found.push_back(value.is(ValueKind::Steps) ? nullptr : &shape);
    for (std::size_t index = 0; index < value.items.size(); ++index)
        list_block_shapes(shape.part(value, index), value.items[index], found);
}

}  // namespace

InputSpace::InputSpace(const Executor& executor)
    : subject_(executor.subject()), executor_(executor), shapes_(subject_) {
    const Unit& unit = subject_.unit;
    const std::vector<Member>& parameters = subject_.function().parameters;
    root_.parts = shapes_.of_subject();
    for (std::uint32_t index = 0; index < parameters.size(); ++index)
        inputs_.push_back({subject_.parameter_names[index], Role::Parameter, index, parameters[index].type});
    if (const Shape* calls = shapes_.of_preparation())
        add_state({std::string(channel::before), Role::Before}, calls, {.kind = ValueKind::Steps});
    add_globals(executor.code());
    if (subject_.reads_errno)
        add_state({std::string(channel::error_number), Role::ErrorNumber}, &error_number_,
                  Value::of_integer(0));
    if (subject_.reads_input)
        add_state({std::string(channel::standard_input), Role::StandardInput, 0, unit.file_pointer},
                  shapes_.of_parameters({{.type = unit.file_pointer}}).front(), {});
    first_of_outside_ = inputs_.size();
    for (const std::uint32_t index : subject_.stubs) {
        const StandIn& stub = unit.stubs[index];
        if (!stub.answers || (stub.callback && !shapes_.offers(index))) continue;
        add_state({stub.name + std::string(channel::answers_suffix), Role::Answers, index, *stub.answers},
                  shapes_.of_state({{.type = *stub.answers}}).front(), Value::list());
    }
    if (subject_.allocates)
        add_state({std::string(channel::failing_allocation), Role::FailingAllocation}, &failing_allocation_,
                  Value::of_integer(0));
    can_be_invented_ = !subject_.lifecycles.empty();
}

void InputSpace::add_state(Input input, const Shape* shape, Value initial) {
    inputs_.push_back(std::move(input));
    initial_.push_back(std::move(initial));
    root_.parts.push_back(shape);
}

void InputSpace::add_globals(const LoadedCode& code) {
    const Unit& unit = subject_.unit;
    for (const std::uint32_t index : subject_.read_globals) {
        const Global& global = unit.globals[index];
        const Type& type = unit.types[global.member.type];
        if (global.is_lookup_table || type.size > largest_global || type.passing != Passing::Pointer)
            continue;
        std::optional<Value> value = read_plain_value(unit.types, global.member.type, code.global(index));
        if (!value) continue;
        const Shape* shape = shapes_.of_state({global.member}).front();
        normalise(*shape, *value);
        if (leaves_of(*value) > most_leaves) continue;
        add_state({std::string(channel::global_prefix) + global.member.name, Role::Global, index,
                   global.member.type},
                  shape, std::move(*value));
    }
}

bool InputSpace::is_initial(const Value& point, std::size_t input) const {
    if (inputs_[input].role != Role::Answers) return are_equal(point.items[input], initial(input));
    const Value usual = zero_value(root_.part(input).part(0));
    return std::ranges::all_of(point.items[input].items,
                               [&](const Value& answer) { return are_equal(answer, usual); });
}

bool InputSpace::has_tokens(const Value& point) const {
    return holds_token(subject_.unit.types, root_, point);
}

bool InputSpace::spell_out_last_objects(Value& point) const {
    std::span<const std::span<char>> blocks = executor_.blocks();
    return can_be_invented_ && spell_out(subject_.unit.types, root_, point, blocks);
}

bool InputSpace::sets_globals(const Value& point) const {
    for (std::size_t input = parameter_count(); input < first_of_outside_; ++input) {
        if (inputs_[input].role == Role::Global && !is_initial(point, input)) return true;
    }
    return false;
}

bool InputSpace::is_invented(const Value& point) const {
    return can_be_invented_ && assay::is_invented(root_, point);
}

void InputSpace::fit_to_last_call(Value& point) const {
    constexpr std::size_t most_answers = 40;
    for (std::size_t input = first_of_outside_; input < inputs_.size(); ++input) {
        Value& value = point.items[input];
        if (inputs_[input].role == Role::FailingAllocation) {
            if (value.integer > Integer{allocation_count.made}) value.integer = 0;
        } else {
            resize(root_.part(input), value,
                   std::min(executor_.world().answered(inputs_[input].index), most_answers));
        }
    }
}

Value InputSpace::plain_point() const {
    Value point = typical_value(root_, 0);
    std::ranges::copy(initial_, point.items.begin() + static_cast<std::ptrdiff_t>(parameter_count()));
    return point;
}

std::optional<Value> InputSpace::point_of(const std::string& stored) const {
    Result<Call> call = typed_call(subject_.unit, subject_.function(), subject_.parameter_names, stored);
    if (!call) return std::nullopt;
    Value point = plain_point();
    for (std::size_t index = 0; index < call->inputs.size(); ++index) {
        const auto place = std::ranges::find(inputs_, call->inputs[index].name, &Input::name);
        if (place != inputs_.end())
            point.items[static_cast<std::size_t>(place - inputs_.begin())] = call->values.items[index];
    }
    return adopt(root_, point) ? std::optional(std::move(point)) : std::nullopt;
}

std::string InputSpace::stored(const Value& point) const {
    Call call;
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
        // State in its initial value has no block, so leaving it out renumbers none.
        if (index >= parameter_count() && is_initial(point, index)) continue;
        call.inputs.push_back(inputs_[index]);
        std::vector<Value>& items = call.values.items.emplace_back(point.items[index]).items;
        while (inputs_[index].role == Role::Answers &&
               are_equal(items.back(), zero_value(root_.part(index).part(0))))
            items.pop_back();
    }
    return to_json(stored_call(subject_.unit, call));
}

bool InputSpace::is_guessed(const Value& point, std::optional<std::uint32_t> block) const {
    std::vector<const Shape*> shapes;
    list_block_shapes(root_, point, shapes);
    const auto is_one = [](const Shape* shape) { return shape != nullptr && shape->is_guessed; };
    return block ? *block < shapes.size() && is_one(shapes[*block]) : std::ranges::any_of(shapes, is_one);
}

}  // namespace assay
