// The part of TypeReader that is about C++: the user's classes, and those of libstdc++.
#include <array>

#include "source/names.h"
#include "source/type_reader.h"
#include "support/text.h"

namespace assay {
namespace {

struct KnownContainer {
    std::string_view name;
    Container container;
    std::size_t size;  ///< Any other size is not the layout that the worker knows. 0 if it varies.
};

constexpr std::array<KnownContainer, 11> known_containers = {
    {{"basic_string", Container::String, 32},
     {"basic_string_view", Container::StringView, 16},
     {"span", Container::Span, 16},
     {"vector", Container::Vector, 24},
     {"optional", Container::Optional, 0},
     {"map", Container::Map, 48},
     {"set", Container::Set, 48},
     {"list", Container::List, 24},
     {"deque", Container::Deque, 80},
     {"unordered_map", Container::Hashed, 56},
     {"unordered_set", Container::Hashed, 56}}};

CXType argument_of(CXType type, unsigned index) {
    return clang().Type_getTemplateArgumentAsType(type, index);
}

std::size_t aligned(std::size_t offset, std::size_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

/// libclang shows no members of an instantiation, so those of its template stand for them.
std::vector<CXCursor> members_of(CXCursor declaration) {
    std::vector<CXCursor> members = children_of(declaration);
    const CXCursor pattern = clang().getSpecializedCursorTemplate(declaration);
    const bool is_spelled_out =
        std::ranges::any_of(members, [](CXCursor member) { return clang().isDeclaration(member.kind) != 0; });
    return is_spelled_out || clang().Cursor_isNull(pattern) != 0
               ? members
               : children_of(clang().getCursorDefinition(pattern));
}

bool has_virtuals(CXType type) {
    return std::ranges::any_of(members_of(clang().getTypeDeclaration(type)), [](CXCursor member) {
        if (member.kind == CXCursor_CXXBaseSpecifier)
            return has_virtuals(plain(clang().getCursorType(member)));
        return is_function(member) && clang().CXXMethod_isVirtual(member) != 0;
    });
}

std::optional<Stream> stream_named(const std::string& name) {
    if (is_among(name, "basic_istream basic_istringstream")) return Stream::Input;
    if (is_among(name, "basic_ostream basic_ostringstream")) return Stream::Output;
    return is_among(name, "basic_iostream basic_stringstream") ? std::optional(Stream::InputAndOutput)
                                                               : std::nullopt;
}

}  // namespace

std::string library_class_of(CXType type) {
    const CXCursor declaration = clang().getTypeDeclaration(type);
    return type.kind == CXType_Record && is_in_standard_library(declaration) ? name_of(declaration) : "";
}

void TypeReader::describe_class(CXType type, Type& into) {
    const CXCursor declaration = clang().getTypeDeclaration(type);
    const bool is_virtual = has_virtuals(type);
    bool has_constructor = false;
    bool has_default_constructor = false;
    bool has_base = false;
    into.is_closed = into.has_virtuals = is_virtual;
    for (const CXCursor& member : members_of(declaration)) {
        const bool is_usable = clang().getCXXAccessSpecifier(member) == CX_CXXPublic &&
                               clang().getCursorAvailability(member) != CXAvailability_NotAvailable;
        if (member.kind == CXCursor_CXXBaseSpecifier) {
            add_base(plain(clang().getCursorType(member)),
                     !std::exchange(has_base, true) && is_usable && clang().isVirtualBase(member) == 0,
                     is_virtual, into);
        } else if (member.kind == CXCursor_Constructor) {
            has_constructor = true;
            has_default_constructor = has_default_constructor ||
                                      (is_usable && clang().CXXConstructor_isDefaultConstructor(member) != 0);
        } else if (member.kind == CXCursor_Destructor) {
            // It has more to do than its fields' own, so they are no free choice.
            into.is_closed = into.is_closed || clang().CXXMethod_isDefaulted(member) == 0;
        }
    }
    into.is_closed =
        into.is_closed || (has_constructor && !has_default_constructor) || is_hidden(declaration);
    into.is_hidden = is_hidden(declaration);
    into.is_class = into.is_closed || clang().isPODType(type) == 0;
    const bool is_instantiation =
        clang().Cursor_isNull(clang().getSpecializedCursorTemplate(declaration)) == 0;
    if ((!has_constructor || (has_default_constructor && is_instantiation)) &&
        clang().CXXRecord_isAbstract(declaration) == 0 && !is_hidden(declaration))
        default_constructible_.push_back(known_.at(type.data[0]));
}

/// libclang does not say where a base lies, which is plain only for the first.
void TypeReader::add_base(CXType base, bool is_first, bool has_virtuals_itself, Type& into) {
    const TypeId id = read(base);
    const Type& inherited = types_[id];
    if (!is_first || inherited.kind != TypeKind::Record || has_virtuals(base) != has_virtuals_itself) {
        into.is_closed = true;
        return;
    }
    into.base = id;
    into.is_closed = into.is_closed || inherited.is_closed;
    append(into.fields, inherited.fields);
    append(into.overlays, inherited.overlays);
}

bool TypeReader::describe_library_class(CXType type, Type& into) {
    const std::string name = library_class_of(type);
    const CXType first = argument_of(type, 0);
    const bool is_of_char = plain(first).kind == CXType_Char_S || plain(first).kind == CXType_Char_U;
    if (name == "__normal_iterator") {
        describe_pointer(plain(first), into);
        into.passing = Passing::Iterator;
        into.is_single = false;
        return true;
    }
    // The namespaces of libc++, and of libstdc++'s debug mode, hold other layouts.
    if (first.kind == CXType_Invalid ||
        !is_among(home_of(clang().getTypeDeclaration(type)), "std std::__cxx11"))
        return false;
    if (const std::optional<Stream> stream = stream_named(name)) {
        into = {.kind = TypeKind::Stream, .spelling = into.spelling, .stream = *stream};
        return is_of_char;
    }
    if (into.size == 0) return false;
    if (is_among(name, "pair stack queue priority_queue")) {
        into.kind = TypeKind::Record;
        into.is_class = true;
        add_fields(type, {}, &into.fields, into);
        return true;
    }
    into.element = name.ends_with("map") ? entry_of_map(type) : read(first);
    if (name == "array") {
        into.kind = TypeKind::Array;
        into.count = into.size / std::max<std::size_t>(size_of(first), 1);
        return size_of(first) != 0;
    }
    if (is_among(name, "unique_ptr shared_ptr")) {
        into.kind = TypeKind::Pointer;
        into.passing = name == "unique_ptr" ? Passing::Unique : Passing::Shared;
        into.is_single = true;
        into.points_to_const = is_const(first);
        return name == "shared_ptr"
                   ? !is_array(first)
                   : !is_array(first) && library_class_of(plain(argument_of(type, 1))) == "default_delete";
    }
    const auto* known = std::ranges::find(known_containers, name, &KnownContainer::name);
    if (known == known_containers.end() || (known->size != 0 && known->size != into.size) ||
        size_of(first) == 0)
        return false;
    into.kind = TypeKind::Container;
    into.container = known->container;
    into.points_to_const = is_const(first) || name == "basic_string_view";
    const bool is_ordered = into.is(Container::Map) || into.is(Container::Set);
    if (is_ordered && library_class_of(plain(argument_of(type, name == "map" ? 2 : 1))) != "less")
        return false;
    return is_of_char || !name.starts_with("basic_string");
}

/// The pair itself may never have been instantiated.
TypeId TypeReader::entry_of_map(CXType map) {
    const CXType key = argument_of(map, 0);
    const CXType value = argument_of(map, 1);
    const std::size_t offset = aligned(size_of(key), alignment_of(value));
    const std::size_t alignment = std::max(alignment_of(key), alignment_of(value));
    return add({.kind = TypeKind::Record,
                .spelling = "std::pair<" + spelling_of(plain(key)) + ", " + spelling_of(plain(value)) + ">",
                .size = aligned(offset + size_of(value), alignment),
                .alignment = alignment,
                .fields = {{.name = "first", .type = read(key)},
                           {.name = "second", .type = read(value), .bit_offset = 8 * offset}},
                .is_class = true});
}

}  // namespace assay
