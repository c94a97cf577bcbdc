#pragma once

#include <map>
#include <string>

#include "model/type.h"
#include "source/pointer_uses.h"

namespace assay {

/// Turns libclang's types into a unit's list of types, each entered once.
class TypeReader {
public:
    TypeReader(Types& types, const PointerUses& uses) : types_(types), uses_(uses) {}

    TypeId read(CXType type);
    /// A field or a global.
    Member read_member(CXCursor declaration);
    /// As `read_member`, but an array or a function is a pointer.
    Member read_parameter(CXCursor declaration);

private:
    Type describe(CXType type);
    TypeId pointer_to(CXType pointee, bool is_const);
    /// `where` places the record in `into`. Its members go to `list`, except the further members of a union.
    void add_fields(CXType record, Member where, std::vector<Member>* list, Type& into);

    Types& types_;
    const PointerUses& uses_;
    std::map<const void*, TypeId> known_;
};

/// Nothing for a type that is not a whole number.
std::optional<bool> is_signed_integer(CXType type);
bool is_real(CXType type);

}  // namespace assay
