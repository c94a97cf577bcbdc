// The part of Shapes that is about the calls which come before a row's own.
#include <fmt/core.h>

#include "search/shape.h"

namespace assay {
namespace {

std::string obstacle_within(const Unit& unit, const Function& function, const Lifecycles& lifecycles,
                            std::size_t depth);

bool has_maker(const Unit& unit, const Member& member, const Lifecycles& lifecycles, std::size_t depth = 0) {
    constexpr std::size_t deepest_maker = 4;
    const auto found = lifecycles.find(handle_of(unit.types, member.type, member.declared_type));
    return found != lifecycles.end() && depth < deepest_maker &&
           std::ranges::any_of(
               found->second,
               [&](const Operation& operation) {
                   return operation.can_come_first() &&
                          (operation.self ||
                           obstacle_within(unit, unit.functions[operation.function], lifecycles, depth)
                               .empty());
               });
}

std::string obstacle_within(const Unit& unit, const Function& function, const Lifecycles& lifecycles,
                            std::size_t depth) {
    for (const Member& parameter : function.parameters) {
        const Type& type = unit.types[parameter.type];
        if (type.kind != TypeKind::Pointer || (parameter.uses.has(Use::NullTested) && !type.is_reference()))
            continue;
        const Type& target = unit.types[type.element];
        const bool has_stub = std::ranges::any_of(
            unit.stubs, [&](const StandIn& stub) { return stub.callback == type.element; });
        const bool is_object = target.kind == TypeKind::Record || target.kind == TypeKind::Container ||
                               (target.kind == TypeKind::Opaque && type.passing != Passing::Pointer);
        const bool is_needed = type.is_reference() || parameter.uses.has(Use::Dereferenced);
        if (target.kind == TypeKind::Function
                ? !has_stub
                : is_object && is_needed && !can_be_written(unit.types, target) &&
                      !has_maker(unit, parameter, lifecycles, depth + 1))
            return fmt::format("Assay cannot make a value of type {} for {}", parameter.declared_type,
                               parameter.name);
    }
    return {};
}

}  // namespace

const Shape* Shapes::of_step(const Operation& operation) {
    Shape& step =
        shapes_.emplace_back(Shape{.form = Form::Record, .type = &step_type_, .operation = operation});
    step.parts = of_group(subject_.unit.functions[operation.function].parameters, true, operation.self);
    return &step;
}

const Shape* Shapes::of_preparation() {
    std::vector<const Shape*>& steps = steps_[""];
    for (const std::uint32_t function : subject_.preparers) {
        if (input_obstacle(subject_.unit, subject_.unit.functions[function], subject_.lifecycles).empty())
            steps.push_back(of_step({function}));
    }
    // One with no parts repeats the row's own arguments, as a caller of `getopt` or `strtok` does.
    const std::vector<Member>& parameters = subject_.function().parameters;
    const auto is_used_up = [&](const Member& parameter) {
        return types_[parameter.type].passing > Passing::Reference ||
               has_part(types_, types_[parameter.type], TypeKind::Container);
    };
    if (!parameters.empty() && contains(subject_.preparers, subject_.function_index) &&
        std::ranges::none_of(parameters, is_used_up))
        steps.push_back(&shapes_.emplace_back(
            Shape{.form = Form::Record, .type = &step_type_, .operation = {subject_.function_index}}));
    return steps.empty()
               ? nullptr
               : &shapes_.emplace_back(Shape{.form = Form::Calls, .type = &step_type_, .steps = &steps});
}

std::vector<const Shape*> Shapes::of_subject() {
    std::vector<const Shape*> shapes = of_parameters(subject_.function().parameters);
    for (const auto& [handle, operations] : subject_.lifecycles) {
        for (const Operation& operation : operations) {
            const bool is_it =
                operation.function == subject_.function_index && operation.effect == Effect::Initialises;
            if (!is_it || has_word(subject_.function().plain_name(), "reset")) continue;
            // An initialiser is given raw storage. An object in use would be lost.
            Shape& storage = shapes_.emplace_back(*shapes[*operation.self]);
            if (storage.is_made_only) continue;
            storage.steps = nullptr;
            storage.is_meant_to_be_made = false;
            shapes[*operation.self] = &storage;
        }
    }
    return shapes;
}

void Shapes::add_steps(const Member& member, Shape& shape) {
    if (!has_maker(subject_.unit, member, subject_.lifecycles)) return;
    const auto& [handle, operations] =
        *subject_.lifecycles.find(handle_of(types_, member.type, member.declared_type));
    std::vector<Operation> usable = operations;
    std::erase_if(usable, [&](const Operation& operation) {
        return !input_obstacle(subject_.unit, subject_.unit.functions[operation.function],
                               subject_.lifecycles)
                    .empty();
    });
    if (usable.empty() || !usable.front().can_come_first()) return;
    const auto [entry, is_new] = steps_.try_emplace(handle);
    shape.steps = &entry->second;
    const Type& element = types_[shape.type->element];
    // A class whose fields are all public has no promises to keep.
    shape.is_meant_to_be_made = usable.front().is_named_so && (!element.is_class || element.is_closed ||
                                                               has_part(types_, element, TypeKind::Pointer));
    for (const Operation& operation : is_new ? usable : std::vector<Operation>{})
        entry->second.push_back(of_step(operation));
}

std::string input_obstacle(const Unit& unit, const Function& function, const Lifecycles& lifecycles) {
    return obstacle_within(unit, function, lifecycles, 0);
}

}  // namespace assay
