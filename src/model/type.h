#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace assay {

/// An index into a unit's list of types.
using TypeId = std::uint32_t;

enum class TypeKind : std::uint8_t {
    Void,
    Bool,
    Integer,
    Enum,
    Real,
    Pointer,
    Array,
    Record,
    Function,
    Opaque
};

/// What the code does with a pointer, itself or through the variables and parameters that it is copied to.
enum class Use : std::uint8_t {
    Dereferenced = 1,
    Indexed = 2,     ///< It points at several elements.
    Terminated = 4,  ///< The code looks for a zero element.
    Written = 8,
    NullTested = 16,
    Compared = 32,  ///< With another pointer, or subtracted from one.
    Tabular = 64,   ///< It is indexed by a product, so no one number is its length.
};

struct Uses {
    std::uint8_t bits = 0;

    bool has(Use use) const { return (bits & static_cast<std::uint8_t>(use)) != 0; }
    void add(Use use) { bits |= static_cast<std::uint8_t>(use); }
    void serialize(auto& archive) { archive(bits); }
};

/// A field of a record, a parameter or a global.
struct Member {
    std::string name;
    TypeId type = 0;
    std::string declared_type;  ///< As written, with typedef names.
    std::size_t bit_offset = 0;
    unsigned bit_width = 0;          ///< 0 unless it is a bit-field.
    std::size_t declared_count = 0;  ///< The 4 of a parameter `int a[4]`.
    Uses uses;
    std::size_t union_start = 0;  ///< The bytes of the union that it is in; none if it is in no union.
    std::size_t union_end = 0;

    void serialize(auto& archive) {
        archive(name, type, declared_type, bit_offset, bit_width, declared_count, uses, union_start,
                union_end);
    }
};

struct Enumerator {
    std::string name;
    std::int64_t value = 0;

    void serialize(auto& archive) { archive(name, value); }
};

struct Type {
    TypeKind kind = TypeKind::Opaque;
    std::string spelling;  ///< Without typedef names or qualifiers.
    std::size_t size = 0;  ///< 0 when incomplete.
    bool is_signed = false;
    bool is_plain_char = false;
    bool is_complex = false;  ///< An array of two reals.
    bool points_to_const = false;
    TypeId element = 0;  ///< Of a pointer or an array.
    std::size_t count = 0;
    /// Anonymous members are flattened into their parent. A union is represented by its widest member.
    std::vector<Member> fields;
    std::vector<Member> overlays;  ///< The other members of its unions. They are outputs only,
    std::optional<Member> tail;    ///< as is a flexible array, which is given the type of a pointer.
    std::vector<Enumerator> enumerators;

    bool is_integral() const {
        return kind == TypeKind::Bool || kind == TypeKind::Integer || kind == TypeKind::Enum;
    }
    bool is_number() const { return is_integral() || kind == TypeKind::Real; }
    /// Several of these are handled as a run of bytes.
    bool is_byte() const { return kind == TypeKind::Void || (kind == TypeKind::Integer && size == 1); }
    /// The distance between neighbours in an array.
    std::size_t stride() const { return kind == TypeKind::Void ? 1 : size; }

    void serialize(auto& archive) {
        archive(kind, spelling, size, is_signed, is_plain_char, is_complex, points_to_const, element, count,
                fields, overlays, tail, enumerators);
    }
};

using Types = std::vector<Type>;

}  // namespace assay
