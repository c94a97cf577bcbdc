#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

using Integer = __int128;
using UnsignedInteger = unsigned __int128;

enum class ValueKind : std::uint8_t {
    Null,
    Bool,
    Integer,
    Real,
    Bytes,
    List,
    Record,
    Reference,
    Steps,  ///< The calls that make an object or prepare state. A struct's value can come before them.
    Step,  ///< A call of the function `integer`, with `items`; with none, it repeats the row's own arguments.
    Self,  ///< The argument of a Step that is the object.
};

/// An input or an output, in one of two forms.
///
/// The *stored* form is what a table holds, and means something without a type: structs are Records, enums
/// are names. The *typed* form is what a worker lays out in memory: structs are Lists in field order, enums
/// are Integers, and a pointer is Null, the Bytes or List that it points at, the Steps that make that,
/// a Reference, or an Integer: see `callback_value`, and else it is a small address that is never followed.
struct Value {
    ValueKind kind = ValueKind::Null;
    std::uint32_t padding = 0;  ///< Bytes: the zero bytes after `bytes`. A C string has one.
                                ///< Step: 1 if its result takes the place of the object.
    std::uint32_t block = 0;    ///< Reference: which block of the call; `integer` is the element in it.
    Integer integer = 0;
    long double real = 0;
    std::string bytes;
    std::vector<Value> items;
    std::vector<std::string> names;  ///< Record: one for each item.

    static Value of_bool(bool truth) { return {.kind = ValueKind::Bool, .integer = truth ? 1 : 0}; }
    static Value of_integer(Integer number) { return {.kind = ValueKind::Integer, .integer = number}; }
    static Value of_real(long double number) { return {.kind = ValueKind::Real, .real = number}; }
    /// Trailing zeros become padding, so that equal blocks are equal values.
    static Value of_bytes(std::string_view content, std::size_t padding = 0);
    static Value of_text(std::string_view text) { return of_bytes(text, 1); }
    static Value list() { return {.kind = ValueKind::List}; }
    static Value record() { return {.kind = ValueKind::Record}; }
    /// A record of one entry.
    static Value marked(std::string_view mark, Value content = of_bool(true));

    bool is(ValueKind other) const { return kind == other; }
    bool is_text() const { return is(ValueKind::Bytes) && padding == 1; }
    bool is_block() const { return is(ValueKind::Bytes) || is(ValueKind::List) || is(ValueKind::Steps); }
    std::size_t element_count() const { return is(ValueKind::Bytes) ? bytes.size() + padding : items.size(); }

    const Value* find(std::string_view name) const;
    void add(std::string_view name, Value item);
};

/// Keys of the stored form that no field can have.
namespace mark {
constexpr std::string_view into = "$into";          ///< A pointer into the named block,
constexpr std::string_view at = "$at";              ///< at this element,
constexpr std::string_view byte = "$byte";          ///< and this many bytes further.
constexpr std::string_view function = "$function";  ///< A pointer to the named function.
constexpr std::string_view set = "$set";  ///< A pointer, not null, to something that cannot be read.
constexpr std::string_view freed = "$freed";
constexpr std::string_view any = "$any";            ///< It varies from run to run, and is not checked.
constexpr std::string_view sign = "$sign";          ///< Only the sign is checked.
constexpr std::string_view stub = "$stub";          ///< A pointer to the named stub.
constexpr std::string_view token = "$token";        ///< A pointer that is only passed on and compared.
constexpr std::string_view calls = "$calls";        ///< An object that these calls make.
constexpr std::string_view same = "$same";          ///< A call with the row's own arguments.
constexpr std::string_view replaces = "$replaces";  ///< A call whose result is the object from then on.
constexpr std::string_view digest = "$digest";      ///< Of a value that is too long to read.
constexpr std::string_view near = "$near";          ///< A number that may be off
constexpr std::string_view within = "$within";      ///< by this much.
}  // namespace mark

/// Names of outputs and inputs that are not parameters.
namespace channel {
constexpr std::string_view result = "return";
constexpr std::string_view error_number = "errno";
constexpr std::string_view standard_output = "stdout";
constexpr std::string_view standard_error = "stderr";
constexpr std::string_view standard_input = "stdin";
constexpr std::string_view dynamic_type = "typeid";  ///< Among the fields of an object.
constexpr std::string_view thrown = "throws";
constexpr std::string_view calls = "calls";
constexpr std::string_view before = "$before";
constexpr std::string_view failing_allocation = "failing allocation";
constexpr std::string_view answers_suffix = "()";
constexpr std::string_view global_prefix = "::";
constexpr std::string_view block_prefix = "*";
}  // namespace channel

}  // namespace assay
