#include "source/type_reader.h"

#include <algorithm>

#include "model/lifecycle.h"
#include "source/names.h"
#include "support/text.h"

namespace assay {
namespace {

bool is_union(CXType record) {
    return clang().getTypeDeclaration(record).kind == CXCursor_UnionDecl;
}

bool is_reference(CXType type) {
    return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

}  // namespace

CXType plain(CXType type) {
    const CXType canonical = clang().getCanonicalType(type);
    if (canonical.kind == CXType_Invalid) return canonical;
    return canonical.kind == CXType_Atomic ? plain(clang().Type_getValueType(canonical))
                                           : clang().getCanonicalType(clang().getUnqualifiedType(canonical));
}

std::size_t size_of(CXType type) {
    return static_cast<std::size_t>(std::max(0LL, clang().Type_getSizeOf(type)));
}

bool is_const(CXType type) {
    return clang().isConstQualifiedType(clang().getCanonicalType(type)) != 0;
}

std::size_t alignment_of(CXType type) {
    return static_cast<std::size_t>(std::max(1LL, clang().Type_getAlignOf(type)));
}

std::vector<CXCursor> fields_of(CXType record) {
    std::vector<CXCursor> fields;
    const auto collect = [](CXCursor field, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(field);
        return CXVisit_Continue;
    };
    clang().Type_visitFields(record, collect, &fields);
    if (!is_union(record)) return fields;
    // The widest member comes first. A number can be read whichever member was written, and a pointer cannot.
    const auto rank = [](CXCursor field) {
        const CXType type = plain(clang().getCursorType(field));
        return std::pair(size_of(type), type.kind != CXType_Pointer);
    };
    if (!fields.empty()) std::iter_swap(fields.begin(), std::ranges::max_element(fields, {}, rank));
    return fields;
}

std::optional<bool> is_signed_integer(CXType type) {
    const CXType bare = plain(type);
    if (bare.kind == CXType_Enum)
        return is_signed_integer(clang().getEnumDeclIntegerType(clang().getTypeDeclaration(bare)));
    if (bare.kind < CXType_Bool || bare.kind > CXType_Int128) return std::nullopt;
    return bare.kind >= CXType_Char_S;
}

bool is_real(CXType type) {
    return type.kind == CXType_Float || type.kind == CXType_Double || type.kind == CXType_LongDouble;
}

TypeId TypeReader::read(CXType type) {
    const CXType bare = plain(type);
    const auto [entry, is_new] = known_.emplace(bare.data[0], static_cast<TypeId>(types_.size()));
    const TypeId id = entry->second;
    if (is_new) {
        types_.emplace_back();  // Entered first, because a record can point at itself.
        Type described = describe(bare);
        types_[id] = std::move(described);
    }
    return id;
}

Type TypeReader::describe(CXType type) {
    Type result{.spelling = spelling_of(type), .size = size_of(type), .alignment = alignment_of(type)};
    const CXCursor declaration = clang().getTypeDeclaration(type);
    if (const std::optional<bool> is_signed = is_signed_integer(type)) {
        result.kind = type.kind == CXType_Bool ? TypeKind::Bool : TypeKind::Integer;
        result.is_signed = *is_signed;
        result.is_plain_char = type.kind == CXType_Char_S || type.kind == CXType_Char_U;
        if (type.kind != CXType_Enum) return result;
        result.kind = TypeKind::Enum;
        for (const CXCursor& child : children_of(declaration)) {
            if (child.kind != CXCursor_EnumConstantDecl) continue;
            result.enumerators.push_back({name_of(child), clang().getEnumConstantDeclValue(child)});
        }
    } else if (is_real(type)) {
        result.kind = TypeKind::Real;
    } else if (type.kind == CXType_Void) {
        result.kind = TypeKind::Void;
    } else if (type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto) {
        result.kind = TypeKind::Function;
        result.size = 0;
        result.signature = read_signature(type);
    } else if (type.kind == CXType_Pointer || is_reference(type)) {
        describe_pointer(type, result);
    } else if (type.kind == CXType_Record && name_of(declaration) == "_IO_FILE") {
        result = {.kind = TypeKind::Stream, .spelling = result.spelling};
    } else if (!library_class_of(type).empty()) {
        if (!describe_library_class(type, result))
            result = {.spelling = result.spelling, .size = result.size};
    } else if (type.kind == CXType_ConstantArray || type.kind == CXType_Complex) {
        result.kind = TypeKind::Array;
        result.is_complex = type.kind == CXType_Complex;
        result.count = result.is_complex ? 2 : static_cast<std::size_t>(clang().getNumElements(type));
        result.element = read(clang().getElementType(type));
        const Type& element = types_[result.element];
        if (element.kind == TypeKind::Opaque && !element.spelling.empty())
            result = {.spelling = result.spelling};
    } else if (type.kind == CXType_Record && result.size != 0 &&
               clang().isInvalidDeclaration(declaration) == 0 &&
               !is_among(name_of(declaration), "__va_list_tag __va_list __jmp_buf_tag")) {
        result.kind = TypeKind::Record;
        if (language_ == Language::Cpp) describe_class(type, result);
        add_fields(type, {}, &result.fields, result);
    } else {
        result.size = 0;
    }
    return result;
}

void TypeReader::describe_pointer(CXType type, Type& into) {
    const CXType target = clang().getPointeeType(type);
    into.kind = TypeKind::Pointer;
    into.size = into.alignment = sizeof(void*);
    into.points_to_const = is_const(target);
    into.element = read(target);
    if (is_reference(type))
        into.passing = type.kind == CXType_LValueReference ? Passing::Reference : Passing::Moved;
    into.is_single = is_reference(type) || !library_class_of(plain(target)).empty();
}

Prototype TypeReader::read_signature(CXType function) {
    Prototype signature{.result = read(clang().getResultType(function)),
                        .is_variadic = function.kind == CXType_FunctionProto &&
                                       clang().isFunctionTypeVariadic(function) != 0};
    for (int index = 0; index < clang().getNumArgTypes(function); ++index) {
        const CXType type =
            clang().getArgType(clang().getCanonicalType(function), static_cast<unsigned>(index));
        signature.parameters.push_back({.name = "argument" + std::to_string(index + 1),
                                        .type = read(type),
                                        .declared_type = spelling_of(type)});
    }
    return signature;
}

bool TypeReader::knows_object(CXType type) const {
    const CXType bare = plain(type);
    if (bare.kind == CXType_Pointer || is_reference(bare)) return knows_object(clang().getPointeeType(bare));
    if (bare.kind == CXType_Void) return false;
    return bare.kind == CXType_Record && known_.contains(bare.data[0]) &&
           name_of(clang().getTypeDeclaration(bare)) != "_IO_FILE";
}

TypeId TypeReader::add(Type type) {
    types_.push_back(std::move(type));
    return static_cast<TypeId>(types_.size() - 1);
}

Member TypeReader::read_receiver(CXType owner, bool is_const) {
    const TypeId element = read(owner);
    const std::string spelling = (is_const ? "const " : "") + types_[element].spelling + " &";
    const TypeId type = add({.kind = TypeKind::Pointer,
                             .spelling = spelling,
                             .size = sizeof(void*),
                             .points_to_const = is_const,
                             .element = element,
                             .passing = Passing::Reference,
                             .is_single = true});
    return {.name = "this", .type = type, .declared_type = spelling};
}

TypeId TypeReader::passed_type(CXType type) {
    const CXType value = plain(
        is_reference(type) && is_const(clang().getPointeeType(type)) ? clang().getPointeeType(type) : type);
    if (library_class_of(value) == "function") {
        const TypeId pointer = pointer_to(clang().Type_getTemplateArgumentAsType(value, 0), false);
        types_[pointer].passing = Passing::Converted;
        return pointer;
    }
    const TypeId id = read(library_class_of(value) == "__normal_iterator" ? value : type);
    if (types_[id].kind != TypeKind::Record || can_be_written(types_, types_[id])) return id;
    return add({.kind = TypeKind::Pointer,
                .spelling = types_[id].spelling,
                .size = sizeof(void*),
                .element = id,
                .passing = Passing::Moved,
                .is_single = true});
}

void TypeReader::add_fields(CXType record, Member where, std::vector<Member>* list, Type& into) {
    if (is_union(record) && where.union_end == 0) {
        where.union_start = where.bit_offset / 8;
        where.union_end = where.union_start + size_of(record);
    }
    for (const CXCursor& field : fields_of(record)) {
        const CXType type = plain(clang().getCursorType(field));
        Member member = read_member(field);
        member.bit_offset =
            where.bit_offset + static_cast<std::size_t>(clang().Cursor_getOffsetOfField(field));
        member.union_start = where.union_start;
        member.union_end = where.union_end;
        if (clang().Cursor_isBitField(field) != 0)
            member.bit_width = static_cast<unsigned>(clang().getFieldDeclBitWidth(field));
        const TypeKind kind = types_[member.type].kind;
        if (language_ == Language::Cpp) {
            if (clang().getCXXAccessSpecifier(field) > CX_CXXPublic) member.private_to = into.spelling;
            const bool is_unknown = (kind == TypeKind::Opaque && !types_[member.type].spelling.empty()) ||
                                    kind == TypeKind::Stream;
            into.is_closed = into.is_closed || !member.private_to.empty() || is_unknown ||
                             is_reference(type) || is_const(clang().getCursorType(field));
            // A field can hide one of a base.
            into.is_closed = std::erase_if(into.fields,
                                           [&](const Member& other) {
                                               return !member.name.empty() && other.name == member.name;
                                           }) != 0 ||
                             into.is_closed;
            into.is_class = into.is_class || into.is_closed;
        }
        if (member.name.empty() || member.name.contains('(')) {
            if (type.kind == CXType_Record) add_fields(type, member, list, into);
        } else if (is_array(type) && size_of(type) == 0) {
            member.type = pointer_to(clang().getElementType(type), false);
            into.tail = std::move(member);
        } else if ((kind != TypeKind::Opaque && kind != TypeKind::Stream) ||
                   types_[member.type].spelling.empty()) {
            // An entry with no spelling is a record further up, which is still being read.
            list->push_back(std::move(member));
        }
        if (is_union(record)) list = &into.overlays;
    }
}

Member TypeReader::read_member(CXCursor declaration) {
    const CXType type = clang().getCursorType(declaration);
    Member member{.name = name_of(declaration),
                  .type = read(type),
                  .declared_type = spelling_of(type),
                  .uses = uses_.of(declaration)};
    // What is done with an iterator is done by operators, which tell nothing.
    if (library_class_of(plain(is_reference(plain(type)) ? clang().getPointeeType(plain(type)) : type)) ==
        "__normal_iterator") {
        for (const Use use : {Use::Dereferenced, Use::Indexed, Use::Compared}) member.uses.add(use);
    }
    return member;
}

Member TypeReader::read_parameter(CXCursor declaration) {
    const CXType type = clang().getCanonicalType(clang().getCursorType(declaration));
    Member member = read_member(declaration);
    if (language_ == Language::Cpp) member.type = passed_type(type);
    if (types_[member.type].kind == TypeKind::Function) member.type = pointer_to(type, false);
    // What a `void *` is cast to at once says what it points at.
    if (const std::optional<CXType> target = uses_.cast_of(declaration);
        target && plain(clang().getPointeeType(type)).kind == CXType_Void &&
        handle_of(types_, member.type, member.declared_type).empty()) {
        Type pointer = types_[member.type];
        pointer.element = read(*target);
        if (can_be_written(types_, types_[pointer.element])) member.type = add(std::move(pointer));
    }
    CXType row = is_array(type) ? clang().getElementType(type) : clang().getPointeeType(type);
    if (row.kind == CXType_VariableArray) {
        // Rows whose length is another parameter are handled as one run of their elements.
        while (row.kind == CXType_VariableArray) row = clang().getElementType(row);
        member.type = pointer_to(row, is_const(type));
        member.uses.add(Use::Indexed);
        member.uses.add(Use::Tabular);
        return member;
    }
    if (!is_array(type)) return member;
    member.type = pointer_to(clang().getElementType(type), is_const(type));
    member.declared_type = types_[member.type].spelling;
    member.declared_count = static_cast<std::size_t>(std::max(0LL, clang().getNumElements(type)));
    member.uses.add(Use::Indexed);
    return member;
}

TypeId TypeReader::pointer_to(CXType pointee, bool is_const) {
    const TypeId element = read(pointee);
    std::string spelling = types_[element].spelling;
    if (const std::size_t suffix = spelling.find_first_of("[("); suffix != std::string::npos) {
        spelling.insert(suffix, spelling.contains("(*") ? "" : " (*)");
        if (types_[element].kind == TypeKind::Pointer) spelling.insert(spelling.find("(*") + 1, "*");
    } else {
        spelling += spelling.ends_with('*') ? "" : " ";
        spelling += is_const && spelling.ends_with('*') ? "const *" : "*";
    }
    if (is_const && types_[element].kind != TypeKind::Pointer) spelling.insert(0, "const ");
    return add({.kind = TypeKind::Pointer,
                .spelling = spelling,
                .size = sizeof(void*),
                .points_to_const = is_const,
                .element = element});
}

}  // namespace assay
