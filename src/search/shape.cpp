#include "search/shape.h"

#include <fmt/core.h>

#include "model/call.h"
#include "search/partners.h"

namespace assay {

namespace {

bool is_argument_vector(const Types& types, const Member& member) {
    const Type& type = types[member.type];
    const Type& word = types[type.element];
    return (member.name.ends_with("argv") || member.name == "av") && type.kind == TypeKind::Pointer &&
           word.kind == TypeKind::Pointer && types[word.element].is_plain_char;
}

void describe_nullness(Uses uses, Shape& shape) {
    const bool is_followed = uses.has(Use::Dereferenced) ||
                             (shape.type->passing != Passing::Pointer && !uses.has(Use::NullTested));
    shape.may_be_null = !shape.type->is_reference() && !shape.is_argument_vector &&
                        (uses.has(Use::NullTested) || !is_followed ||
                         shape.type->passing == Passing::Unique || shape.type->passing == Passing::Shared);
    shape.must_be_set = !shape.may_be_null || (is_followed && !uses.has(Use::NullTested));
}

void offer_tokens(const Type& element, Shape& shape) {
    const bool takes_token = element.kind != TypeKind::Record && element.kind != TypeKind::Container &&
                             shape.type->passing == Passing::Pointer;
    shape.form = takes_token ? Form::Choice : Form::Null;
    for (Integer token = 1; takes_token && token <= 24; ++token) shape.choices.push_back(token);
}

std::size_t most_elements_of(const Type& element) {
    return element.is_number() || element.kind == TypeKind::Void || element.kind == TypeKind::Stream
               ? longest_block
               : 260;
}

}  // namespace

bool Shapes::offers(std::size_t stub) const {
    return std::ranges::any_of(shapes_, [&](const Shape& shape) {
        return contains(shape.choices, callback_value(stub, true).integer);
    });
}

void Shapes::describe_callback(const Member& member, Shape& shape) const {
    const Unit& unit = subject_.unit;
    std::optional<std::size_t> stub;
    for (std::size_t index = 0; index < unit.stubs.size(); ++index) {
        if (unit.stubs[index].callback == shape.type->element &&
            (!stub || unit.stubs[index].name == member.name))
            stub = index;
    }
    if (stub) shape.choices.push_back(callback_value(*stub, true).integer);
    for (std::size_t index = 0; index < unit.functions.size(); ++index) {
        const Function& function = unit.functions[index];
        if (function.is_address_taken && function.type == shape.type->element &&
            (unit.language == Language::C || function.obstacle.empty()))
            shape.choices.push_back(callback_value(index, false).integer);
    }
    shape.form = shape.choices.empty() ? Form::Null : Form::Choice;
    shape.may_be_null = member.uses.has(Use::NullTested);
    shape.must_be_set = !shape.may_be_null;
}

void Shapes::describe_container(const Member& member, Shape& shape) {
    const Type& type = *shape.type;
    shape.form = Form::Sequence;
    shape.is_answers = type.is_answer;
    shape.most_count = type.is(Container::Optional) ? 1 : most_elements_of(types_[type.element]);
    if (!can_be_filled(types_, type)) shape.most_count = 0;
    if (!holds_bytes(types_, type))
        shape.parts = {type.tail ? &of_member(*type.tail) : of_element(type.element, member)};
}

std::vector<const Shape*> Shapes::of_group(const std::vector<Member>& members, bool are_parameters,
                                           std::optional<std::size_t> self, bool is_large) {
    ++depth_;
    std::vector<Shape*> group;
    group.reserve(members.size());
    for (const Member& member : members)
        group.push_back(group.size() == self
                            ? &shapes_.emplace_back(Shape{.form = Form::Self, .type = &types_[member.type]})
                            : &of_member(member));
    pair_up(types_, members, group);
    for (std::size_t index = 0; is_large && index < group.size(); ++index)
        group[index]->is_unused = !group[index]->partner && !group[index]->is_measured &&
                                  !contains(subject_.fields, members[index].name);
    for (Shape* shape : group) {
        if (shape->form == Form::Single && shape->partner) {
            Shape& length = shapes_.emplace_back(shape->part(0));
            length.form = Form::Length;
            shape->parts = {&length};
        }
        // What the fields of a struct promise each other is more than names can tell.
        shape->is_guessed = shape->is_guessed || !are_parameters;
    }
    if (--depth_ == 0) {
        for (Shape* record : std::exchange(unfinished_records_, {})) {
            record->parts = fields_.at(static_cast<TypeId>(record->type - types_.data()));
            record->is_flat = std::ranges::all_of(record->parts, &Shape::is_flat);
        }
    }
    return {group.begin(), group.end()};
}

Shape& Shapes::of_member(const Member& member) {
    const Type& type = types_[member.type];
    Shape& shape = shapes_.emplace_back(Shape{.type = &type, .bounds = member.bounds});
    if (type.is_integral()) shape.range = IntegerRange::of(type, member.bit_width);
    shape.is_flat = type.is_number() && !member.bounds;
    if (type.kind == TypeKind::Pointer) describe_pointer(member, shape);
    if (type.kind == TypeKind::Container) describe_container(member, shape);
    if (type.kind == TypeKind::Array) {
        shape.form = Form::Array;
        if (!types_[type.element].is_byte()) shape.parts = {of_element(type.element, member)};
    }
    if (type.kind == TypeKind::Record) {
        shape.form = Form::Record;
        unfinished_records_.push_back(&shape);
        if (fields_.try_emplace(member.type).second)
            fields_[member.type] =
                of_group(type.fields, false, {}, type.is_large_record() || type.size > 1024);
    }
    return shape;
}

const Shape* Shapes::of_element(TypeId id, const Member& owner) {
    // How the code uses a pointer that it reaches through another is not known.
    Member element{.name = owner.name, .type = id, .bounds = owner.bounds};
    element.uses.add(Use::Dereferenced);
    if (types_[id].kind == TypeKind::Pointer && types_[types_[id].element].is_number())
        element.uses.add(Use::Indexed);
    if (is_argument_vector(types_, owner)) element.uses.add(Use::Terminated);
    Shape& shape = of_member(element);
    if (is_argument_vector(types_, owner)) return &shape;
    shape.is_guessed = shape.is_guessed || owner.uses.has(Use::Written);
    shape.may_be_null =
        (shape.is_block() || shape.form == Form::Choice) &&
        !shape.type->is_reference();  // It stays `must_be_set`, so a crash on null is no finding.
    return &shape;
}

void Shapes::describe_pointer(const Member& member, Shape& shape) {
    const Type& element = types_[shape.type->element];
    const Uses uses = member.uses;
    if (element.kind == TypeKind::Function) return describe_callback(member, shape);
    shape.most_count = most_elements_of(element);
    shape.is_argument_vector = is_argument_vector(types_, member);
    const bool is_several =
        !shape.type->is_single &&
        (uses.has(Use::Indexed) || element.kind == TypeKind::Void || shape.is_argument_vector);
    describe_nullness(uses, shape);
    shape.is_written = uses.has(Use::Written) && !shape.type->points_to_const;
    shape.least_count = member.declared_count;
    const bool is_text = element.is_plain_char ? uses.has(Use::Terminated) || !shape.is_written
                                               : element.is_byte() && is_several && uses.has(Use::Terminated);
    if (!uses.has(Use::Indexed) || element.kind != TypeKind::Record || element.is_closed)
        add_steps(member, shape);
    const bool is_only_passed_on = element.kind == TypeKind::Void && !uses.has(Use::Dereferenced) &&
                                   !uses.has(Use::Indexed) && !uses.has(Use::Freed);
    if (element.kind == TypeKind::Stream) {
        shape.form = Form::Buffer;
        shape.is_written = false;
        if (element.stream == Stream::Output) shape.most_count = 0;
    } else if (shape.steps != nullptr && (!can_be_written(types_, element) ||
                                          (element.kind == TypeKind::Void && shape.is_meant_to_be_made))) {
        shape.form = Form::Single;
        shape.is_made_only = true;
    } else if (!can_be_written(types_, element) ||
               (is_only_passed_on && shape.steps == nullptr && member.length.empty())) {
        offer_tokens(element, shape);
    } else if (is_text && member.declared_count == 0 && !shape.type->is_single) {
        shape.form = Form::Text;
        shape.is_guessed = shape.is_written || !element.is_plain_char || !uses.has(Use::Terminated);
    } else {
        shape.form = is_several ? Form::Buffer : Form::Single;
        shape.is_guessed = member.declared_count == 0 && (is_several || element.tail);
        if (!is_several || !element.is_byte()) shape.parts = {of_element(shape.type->element, member)};
        shape.ends_in_zero = is_several && uses.has(Use::Terminated) && !element.is_byte() &&
                             member.declared_count == 0 && !shape.is_argument_vector;
    }
}

}  // namespace assay
