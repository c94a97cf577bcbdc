#pragma once

#include <map>
#include <string>

#include "model/language.h"
#include "model/type.h"
#include "source/pointer_uses.h"

namespace assay {

/// Turns libclang's types into a unit's list of types, each entered once.
class TypeReader {
public:
    TypeReader(Types& types, const PointerUses& uses, Language language)
        : types_(types), uses_(uses), language_(language) {}

    TypeId read(CXType type);
    /// A field or a global.
    Member read_member(CXCursor declaration);
    /// As `read_member`, but an array or a function is a pointer.
    Member read_parameter(CXCursor declaration);
    /// `this`, for a member of the class.
    Member read_receiver(CXType owner, bool is_const);
    Prototype read_signature(CXType function);
    /// Whether the type is, or leads to, a record that has been read.
    bool knows_object(CXType type) const;
    /// The classes that can be made from no arguments, though no such constructor may have been seen.
    const std::vector<TypeId>& default_constructible() const { return default_constructible_; }

private:
    Type describe(CXType type);
    void describe_pointer(CXType type, Type& into);
    TypeId passed_type(CXType type);
    TypeId add(Type type);

    // class_reader.cpp
    void describe_class(CXType type, Type& into);
    void add_base(CXType base, bool is_first, bool has_virtuals, Type& into);
    /// False if it is no class of the standard library that Assay knows.
    bool describe_library_class(CXType type, Type& into);
    TypeId entry_of_map(CXType map);

    TypeId pointer_to(CXType pointee, bool is_const);
    /// `where` places the record in `into`. Its members go to `list`, except the further members of a union.
    void add_fields(CXType record, Member where, std::vector<Member>* list, Type& into);

    Types& types_;
    const PointerUses& uses_;
    Language language_;
    std::map<const void*, TypeId> known_;
    std::vector<TypeId> default_constructible_;
};

/// Nothing for a type that is not a whole number.
std::optional<bool> is_signed_integer(CXType type);
bool is_real(CXType type);

/// Without typedef names and qualifiers.
CXType plain(CXType type);
std::size_t size_of(CXType type);
std::size_t alignment_of(CXType type);
bool is_const(CXType type);
std::vector<CXCursor> fields_of(CXType record);
/// The name of the class or the template, if the type is one of libstdc++'s.
std::string library_class_of(CXType type);

}  // namespace assay
