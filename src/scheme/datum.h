#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

// The values of the Scheme that oracles are written in.
namespace assay::scheme {

enum class Dialect : std::uint8_t {
    Strict,
    Tablix,  ///< TinyScheme 1.37 without its library.
};

enum class Kind : std::uint8_t {
    Nil,
    Nothing,  ///< What a form gives that has no value.
    Boolean,
    Integer,
    Real,
    Character,
    // From here on they live in the heap.
    Symbol,
    String,
    Pair,
    Vector,
    Table,
    Element,
    Closure,
    Primitive,
    Continuation,
};

class Object;
using Objects = std::vector<Object*>;

class Object {
public:
    Object() = default;
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    Object(Object&&) = delete;
    Object& operator=(Object&&) = delete;
    virtual ~Object() = default;

    /// Adds the objects that this one keeps alive.
    virtual void list_parts(Objects& /*parts*/) const {}
    /// Beyond those that every object costs.
    virtual std::size_t extra_bytes() const { return 0; }

private:
    friend class Heap;
    Object* older_ = nullptr;
    bool is_marked_ = false;
};

/// Wide enough for any 64-bit number, signed or not, and for products of two.
using Whole [[gnu::aligned(8)]] = __int128;

struct Datum {
    Kind kind = Kind::Nil;
    union {
        Whole integer = 0;  ///< Also of a boolean and of a character.
        double real;
        Object* object;
    };

    static Datum of(bool truth) { return {Kind::Boolean, {truth ? 1 : 0}}; }
    static Datum of_integer(std::integral auto number) {
        return {Kind::Integer, {static_cast<Whole>(number)}};
    }
    static Datum of_real(double number) { return {.kind = Kind::Real, .real = number}; }
    static Datum of_character(char byte) { return {Kind::Character, {static_cast<unsigned char>(byte)}}; }
    template <std::derived_from<Object> Type>
    static Datum of(Type* object) {
        return {.kind = Type::kind, .object = object};
    }

    bool is(Kind other) const { return kind == other; }
    bool is_false() const { return is(Kind::Boolean) && integer == 0; }
    bool is_number() const { return is(Kind::Integer) || is(Kind::Real); }
    bool is_procedure() const { return kind >= Kind::Closure; }
    /// Null if it is something else.
    template <class Type>
    Type* as() const {
        return is(Type::kind) ? static_cast<Type*>(object) : nullptr;
    }
    void list_in(Objects& objects) const {
        if (kind >= Kind::Symbol) objects.push_back(object);
    }
};

constexpr Datum nothing{Kind::Nothing};

/// Bytes of the source. What has none, such as the library's code, ends at 0.
struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
};

enum class Syntax : std::uint8_t {
    None,
    Quote,
    If,
    Define,
    Set,
    Lambda,
    Begin,
    And,
    Or,
    Macro,
    // These are rewritten into those above.
    Let,
    LetStar,
    Letrec,
    Cond,
    Case,
    Do,
    When,
    Unless,
};

struct Symbol : Object {
    static constexpr Kind kind = Kind::Symbol;
    std::string name;
    Syntax syntax = Syntax::None;
    /// Global values. The library has its own, so that no definition of the user's can upset it.
    std::optional<Datum> value;
    std::optional<Datum> library_value;

    void list_parts(Objects& parts) const override {
        value.value_or(nothing).list_in(parts);
        library_value.value_or(nothing).list_in(parts);
    }
    std::size_t extra_bytes() const override { return sizeof(Symbol) + (2 * name.size()); }
};

struct String : Object {
    static constexpr Kind kind = Kind::String;
    std::string text;
    const Symbol* origin = nullptr;  ///< The file or stream that it is the whole of, if any.
    bool is_of_the_test = false;     ///< If it is malformed, the program is not to blame.

    std::size_t extra_bytes() const override { return text.capacity(); }
};

struct Pair : Object {
    static constexpr Kind kind = Kind::Pair;
    Datum car;
    Datum cdr;
    Span span;  ///< Of `car`.

    Pair* next() const { return cdr.as<Pair>(); }
    void list_parts(Objects& parts) const override {
        cdr.list_in(parts);
        car.list_in(parts);
    }
};

struct Vector : Object {
    static constexpr Kind kind = Kind::Vector;
    std::vector<Datum> items;

    void list_parts(Objects& parts) const override {
        for (const Datum item : items) item.list_in(parts);
    }
    std::size_t extra_bytes() const override { return items.capacity() * sizeof(Datum); }
};

struct Table : Object {
    static constexpr Kind kind = Kind::Table;
    static constexpr std::size_t bytes_per_entry = 112;
    /// Keys and values, by the key's written form.
    std::map<std::string, std::pair<Datum, Datum>> entries;
    std::size_t key_bytes = 0;

    void list_parts(Objects& parts) const override {
        for (const auto& [text, entry] : entries) {
            entry.first.list_in(parts);
            entry.second.list_in(parts);
        }
    }
    std::size_t extra_bytes() const override { return (entries.size() * bytes_per_entry) + key_bytes; }
};

struct Frame : Object {
    Frame* outer = nullptr;  ///< Null at the top, whose variables are in their symbols.
    std::vector<std::pair<Symbol*, Datum>> variables;
    bool is_captured = false;  ///< It can outlive its call.

    void list_parts(Objects& parts) const override {
        parts.push_back(outer);
        for (const auto& [name, value] : variables) {
            parts.push_back(name);
            value.list_in(parts);
        }
    }
    std::size_t extra_bytes() const override { return (variables.capacity() + 1) * sizeof(variables[0]); }
};

struct Closure : Object {
    static constexpr Kind kind = Kind::Closure;
    Pair* code = nullptr;  ///< The parameters, and then the body.
    Frame* frame = nullptr;
    Symbol* name = nullptr;
    bool is_macro = false;

    void list_parts(Objects& parts) const override { parts.insert(parts.end(), {code, frame, name}); }
};

class Arguments;
constexpr std::size_t any_number = SIZE_MAX;

/// What only the machine itself can do.
enum class Control : std::uint8_t { None, Apply, Eval, CallWithContinuation, Check };

struct Primitive : Object {
    static constexpr Kind kind = Kind::Primitive;
    std::string_view name;
    std::size_t least = 0;
    std::size_t most = 0;
    std::function<Datum(const Arguments&)> function;
    Control control = Control::None;
};

/// Thrown to end an evaluation.
struct Stop {
    enum class Cause : std::uint8_t {
        Error,
        Limit,
        WrongAnswer,  ///< What the oracle is to judge cannot even be read.
        Finished,
    };

    Cause cause = Cause::Error;
    std::string message;
    std::optional<std::uint32_t> offset;  ///< In the source. The machine fills it in.
};

[[noreturn]] inline void stop(std::string message, Stop::Cause cause = Stop::Cause::Error) {
    throw Stop{cause, std::move(message)};
}

/// A forgotten `else` must not count as a yes.
inline bool is_true(Datum condition) {
    if (condition.is(Kind::Nothing))
        stop("this gives no value where true or false is needed; is an else missing?");
    return !condition.is_false();
}

}  // namespace assay::scheme
