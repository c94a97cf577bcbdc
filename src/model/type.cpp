#include "model/type.h"

#include <algorithm>

namespace assay {

bool has_part(const Types& types, const Type& type, TypeKind kind) {
    if (type.kind == kind) return true;
    if (type.kind == TypeKind::Array) return has_part(types, types[type.element], kind);
    const auto has_one = [&](const Member& member) { return has_part(types, types[member.type], kind); };
    return std::ranges::any_of(type.fields, has_one) || std::ranges::any_of(type.overlays, has_one);
}

bool can_be_written(const Types& types, const Type& type) {
    switch (type.kind) {
    case TypeKind::Array: return can_be_written(types, types[type.element]);
    case TypeKind::Container: return type.container < Container::List;
    case TypeKind::Record:
        return !type.is_closed && std::ranges::all_of(type.fields, [&](const Member& field) {
            return can_be_written(types, types[field.type]);
        });
    default: return type.is_number() || type.kind == TypeKind::Pointer || type.kind == TypeKind::Void;
    }
}

bool can_be_filled(const Types& types, const Type& container) {
    const Type& element = types[container.element];
    if (!can_be_written(types, element)) return false;
    if (!container.is(Container::Map) && !container.is(Container::Set)) return true;
    // Assay has to put the keys in order itself, and leaves out repeats with all that they hold.
    const Type& key = container.is(Container::Map) ? types[element.fields.front().type] : element;
    return (key.is_integral() || key.is(Container::String)) && !has_part(types, element, TypeKind::Pointer);
}

bool holds_bytes(const Types& types, const Type& type) {
    const Type& element = types[type.element];
    if (type.kind == TypeKind::Container)
        return element.is_byte() && type.container <= Container::Vector && !type.is_answer;
    return (element.is_byte() && !type.is_single) || element.kind == TypeKind::Stream;
}

}  // namespace assay
