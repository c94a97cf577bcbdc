#include "search/shape.h"

#include <fmt/core.h>

#include "search/partners.h"

namespace assay {

std::vector<const Shape*> Shapes::of_group(const std::vector<Member>& members, bool are_parameters) {
    ++depth_;
    std::vector<Shape*> group;
    group.reserve(members.size());
    for (const Member& member : members) group.push_back(&of_member(member));
    pair_up(types_, members, group);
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
        }
    }
    return {group.begin(), group.end()};
}

Shape& Shapes::of_member(const Member& member) {
    const Type& type = types_[member.type];
    Shape& shape = shapes_.emplace_back(Shape{.type = &type});
    if (type.is_integral()) shape.range = IntegerRange::of(type, member.bit_width);
    if (type.kind == TypeKind::Pointer) describe_pointer(member, shape);
    if (type.kind == TypeKind::Array) {
        shape.form = Form::Array;
        if (!types_[type.element].is_byte()) shape.parts = {of_element(type.element, member)};
    }
    if (type.kind == TypeKind::Record) {
        shape.form = Form::Record;
        unfinished_records_.push_back(&shape);
        if (fields_.try_emplace(member.type).second) fields_[member.type] = of_group(type.fields, false);
    }
    return shape;
}

const Shape* Shapes::of_element(TypeId id, const Member& owner) {
    // How the code uses a pointer that it reaches through another is not known.
    Member element{.type = id};
    element.uses.add(Use::Dereferenced);
    if (types_[id].kind == TypeKind::Pointer && types_[types_[id].element].is_number())
        element.uses.add(Use::Indexed);
    Shape& shape = of_member(element);
    shape.is_guessed = shape.is_guessed || owner.uses.has(Use::Written);
    shape.may_be_null = shape.is_block();  // It stays `must_be_set`, so a crash on null is no finding.
    return &shape;
}

void Shapes::describe_pointer(const Member& member, Shape& shape) {
    const Type& element = types_[shape.type->element];
    const Uses uses = member.uses;
    const bool is_several = uses.has(Use::Indexed) || element.kind == TypeKind::Void;
    shape.may_be_null = uses.has(Use::NullTested) || !uses.has(Use::Dereferenced);
    shape.must_be_set = !shape.may_be_null;
    shape.is_written = uses.has(Use::Written) && !shape.type->points_to_const;
    shape.least_count = member.declared_count;
    const bool is_text = element.is_plain_char ? uses.has(Use::Terminated) || !shape.is_written
                                               : element.is_byte() && is_several && uses.has(Use::Terminated);
    if (element.stride() == 0) {
        shape.form = Form::Null;
    } else if (is_text && member.declared_count == 0) {
        shape.form = Form::Text;
        shape.is_guessed = shape.is_written || !element.is_plain_char || !uses.has(Use::Terminated);
    } else {
        shape.form = is_several ? Form::Buffer : Form::Single;
        shape.is_guessed = member.declared_count == 0 && (is_several || element.tail);
        if (!is_several || !element.is_byte()) shape.parts = {of_element(shape.type->element, member)};
        shape.ends_in_zero =
            is_several && uses.has(Use::Terminated) && !element.is_byte() && member.declared_count == 0;
    }
}

std::string input_obstacle(const Unit& unit, const Function& function) {
    for (const Member& parameter : function.parameters) {
        const Type& type = unit.types[parameter.type];
        if (type.kind != TypeKind::Pointer || parameter.uses.has(Use::NullTested)) continue;
        const Type& target = unit.types[type.element];
        if (target.kind == TypeKind::Function ||
            (target.stride() == 0 && parameter.uses.has(Use::Dereferenced))) {
            return fmt::format("Assay cannot make a value of type {} for {}", parameter.declared_type,
                               parameter.name);
        }
    }
    return {};
}

}  // namespace assay
