#include "search/input_space.h"

#include "model/json.h"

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

void list_block_shapes(const Shape& shape, const Value& value, std::vector<const Shape*>& found) {
    if (shape.is_block() && value.is_block()) found.push_back(&shape);
    for (std::size_t index = 0; index < value.items.size(); ++index)
        list_block_shapes(shape.part(index), value.items[index], found);
}

}  // namespace

InputSpace::InputSpace(const Executor& executor)
    : subject_(executor.subject()), shapes_(subject_.unit.types) {
    const Unit& unit = subject_.unit;
    const std::vector<Member>& parameters = subject_.function().parameters;
    root_.parts = shapes_.of_parameters(parameters);
    for (std::uint32_t index = 0; index < parameters.size(); ++index) {
        inputs_.push_back({subject_.parameter_names[index], Role::Parameter, index, parameters[index].type});
    }
    for (const std::uint32_t index : subject_.globals) {
        const Global& global = unit.globals[index];
        if (global.is_lookup_table || unit.types[global.member.type].size > largest_global) continue;
        std::optional<Value> value =
            read_plain_value(unit.types, global.member.type, executor.code().global(index));
        if (!value) continue;
        const Shape* shape = shapes_.of_state({global.member}).front();
        normalise(*shape, *value);
        if (leaves_of(*value) > most_leaves) continue;
        inputs_.push_back({std::string(channel::global_prefix) + global.member.name, Role::Global, index,
                           global.member.type});
        initial_.push_back(std::move(*value));
        root_.parts.push_back(shape);
    }
    if (subject_.reads_errno) {
        inputs_.push_back({std::string(channel::error_number), Role::ErrorNumber});
        initial_.push_back(Value::of_integer(0));
        root_.parts.push_back(&error_number_);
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
        if (index >= parameter_count() && are_equal(point.items[index], initial(index))) continue;
        call.inputs.push_back(inputs_[index]);
        call.values.items.push_back(point.items[index]);
    }
    return to_json(stored_call(subject_.unit.types, call));
}

bool InputSpace::is_guessed(const Value& point, std::optional<std::uint32_t> block) const {
    std::vector<const Shape*> shapes;
    list_block_shapes(root_, point, shapes);
    return block ? shapes[*block]->is_guessed : std::ranges::any_of(shapes, &Shape::is_guessed);
}

}  // namespace assay
