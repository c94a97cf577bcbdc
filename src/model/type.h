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
    Container,
    Stream,
    Opaque
};

/// The classes of libstdc++ that hold elements. The last three can be read, but not made.
enum class Container : std::uint8_t {
    String,
    StringView,
    Span,
    Vector,
    Optional,
    Map,
    Set,
    List,
    Deque,
    Hashed
};

enum class Stream : std::uint8_t { File, Input, Output, InputAndOutput };

/// What a type that is held as an address is to the compiler.
enum class Passing : std::uint8_t {
    Pointer,
    Reference,
    Moved,   ///< An rvalue reference, or an object that is passed by value. What is left of it is no output.
    Unique,  ///< A `std::unique_ptr`.
    Shared,  ///< A `std::shared_ptr`.
    Iterator,   ///< One of a `std::string` or a `std::vector`.
    Converted,  ///< A pointer to a function, given for a `std::function`.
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
    Freed = 128,
};

struct Uses {
    std::uint8_t bits = 0;

    bool has(Use use) const { return (bits & static_cast<std::uint8_t>(use)) != 0; }
    void add(Use use) { bits |= static_cast<std::uint8_t>(use); }
    void serialize(auto& archive) { archive(bits); }
};

/// The values that a number is to be given, both ends included.
struct Bounds {
    long double low = 0;
    long double high = 0;

    void serialize(auto& archive) { archive(low, high); }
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
    std::string private_to;  ///< The class that declares a field which is not public.
    std::optional<Bounds> bounds;
    std::string length;  ///< The parameter that the user says counts its elements.

    void serialize(auto& archive) {
        archive(name, type, declared_type, bit_offset, bit_width, declared_count, uses, union_start,
                union_end, private_to, bounds, length);
    }
};

struct Enumerator {
    std::string name;
    std::int64_t value = 0;

    void serialize(auto& archive) { archive(name, value); }
};

struct Prototype {
    TypeId result = 0;
    std::vector<Member> parameters;
    bool is_variadic = false;

    void serialize(auto& archive) { archive(result, parameters, is_variadic); }
};

struct Type {
    TypeKind kind = TypeKind::Opaque;
    std::string spelling;  ///< Without typedef names or qualifiers.
    std::size_t size = 0;  ///< 0 when incomplete.
    std::size_t alignment = 1;
    bool is_signed = false;
    bool is_plain_char = false;
    bool is_complex = false;  ///< An array of two reals.
    bool points_to_const = false;
    TypeId element = 0;  ///< Of a pointer, an array or a container.
    std::size_t count = 0;
    /// Anonymous members are flattened into their parent. A union is represented by its widest member.
    std::vector<Member> fields;
    std::vector<Member> overlays;  ///< The other members of its unions. They are outputs only,
    std::optional<Member> tail;    ///< as is a flexible array, which is given the type of a pointer.
                                   ///< Of answers that are only results, it describes one.
    std::vector<Enumerator> enumerators;
    Prototype signature;  ///< Of a function.
    Container container = Container::Vector;
    Stream stream = Stream::File;
    Passing passing = Passing::Pointer;
    bool is_single = false;  ///< A pointer that cannot be to several elements, so a row needs no list for it.
    bool is_class = false;   ///< A record that is more than C's: it comes from `new`, one at a time.
    bool is_closed = false;  ///< A class whose fields a row cannot set.
    bool is_hidden = false;  ///< Code outside its class or function cannot name it.
    bool has_virtuals = false;
    bool is_answer = false;      ///< Assay made it up to describe what a stub answers.
    std::optional<TypeId> base;  ///< The class that it starts with.

    bool is_integral() const {
        return kind == TypeKind::Bool || kind == TypeKind::Integer || kind == TypeKind::Enum;
    }
    bool is_number() const { return is_integral() || kind == TypeKind::Real; }
    /// Several of these are handled as a run of bytes.
    bool is_byte() const { return kind == TypeKind::Void || (kind == TypeKind::Integer && size == 1); }
    /// Rows leave most of its fields at zero, and do not name those.
    bool is_large_record() const { return fields.size() > 12; }
    bool is_reference() const { return passing == Passing::Reference || passing == Passing::Moved; }
    bool is(Container other) const { return kind == TypeKind::Container && container == other; }
    /// The distance between neighbours in an array.
    std::size_t stride() const { return kind == TypeKind::Void ? 1 : size; }

    void serialize(auto& archive) {
        archive(kind, spelling, size, is_signed, is_plain_char, is_complex, points_to_const, element, count,
                fields, overlays, tail, enumerators, alignment, signature, container, stream, passing,
                is_single, is_class, is_closed, is_hidden, has_virtuals, is_answer, base);
    }
};

using Types = std::vector<Type>;

/// Whether an object of the type has a part of this kind in itself, and not behind a pointer.
bool has_part(const Types& types, const Type& type, TypeKind kind);

/// Whether a row can spell out an object of the type.
bool can_be_written(const Types& types, const Type& type);

/// Whether a row can give this container any elements.
bool can_be_filled(const Types& types, const Type& container);

/// Whether the elements of a pointer, an array or a container are handled as a run of bytes.
bool holds_bytes(const Types& types, const Type& type);

}  // namespace assay
