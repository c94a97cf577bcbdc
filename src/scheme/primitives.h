#pragma once

#include <compare>

#include "scheme/machine.h"

namespace assay::scheme {

/// The arguments of a primitive. Each accessor stops the oracle if the argument is of another type.
class Arguments {
public:
    Arguments(Machine& machine, std::string_view name, std::span<const Datum> values)
        : machine_(machine), name_(name), values_(values) {}

    Machine& machine() const { return machine_; }
    Heap& heap() const { return machine_.heap(); }
    bool is_strict() const { return machine_.dialect() == Dialect::Strict; }
    std::size_t size() const { return values_.size(); }
    std::span<const Datum> all() const { return values_; }
    Datum operator[](std::size_t index) const { return values_[index]; }

    Datum number(std::size_t index) const {
        return values_[index].is_number() ? values_[index] : refuse(index, "a number");
    }
    double real(std::size_t index) const;
    Whole integer(std::size_t index) const;
    /// From 0 up to `bound`, which is not included.
    std::size_t place(std::size_t index, std::size_t bound) const;
    char character(std::size_t index) const {
        return static_cast<char>(of_kind(index, Kind::Character, "a character").integer);
    }
    Symbol& symbol(std::size_t index) const { return *of_kind(index, Kind::Symbol, "a symbol").as<Symbol>(); }
    Pair& pair(std::size_t index) const { return *of_kind(index, Kind::Pair, "a pair").as<Pair>(); }
    Table& table(std::size_t index) const { return *of_kind(index, Kind::Table, "a table").as<Table>(); }
    std::vector<Datum>& vector(std::size_t index) const {
        return of_kind(index, Kind::Vector, "a vector").as<Vector>()->items;
    }
    String& string(std::size_t index) const { return *of_kind(index, Kind::String, "a string").as<String>(); }
    /// These two are for work that grows with the argument, and charge for it.
    const std::string& text(std::size_t index) const;
    std::vector<Datum> list(std::size_t index) const;

    Datum of_kind(std::size_t index, Kind kind, std::string_view wanted) const {
        return values_[index].is(kind) ? values_[index] : refuse(index, wanted);
    }
    [[noreturn]] Datum refuse(std::size_t index, std::string_view wanted) const;
    /// What a primitive gives that is called for its effect: no value, or whatever TinyScheme gives.
    Datum done(Datum in_tablix) const { return is_strict() ? nothing : in_tablix; }

private:
    Machine& machine_;
    std::string_view name_;
    std::span<const Datum> values_;
};

/// One line in a file's table of primitives.
struct Definition {
    std::string_view name;
    std::size_t least;
    std::size_t most;
    Datum (*function)(const Arguments&);
};

using Definitions = std::initializer_list<Definition>;

/// Both dialects get `common`, and only the strict one gets `library`.
void define_all(Machine& machine, Definitions common, Definitions library);

void define_primitives(Machine& machine);
void define_numbers(Machine& machine);
void define_lists(Machine& machine);
void define_strings(Machine& machine);
void define_documents(Machine& machine);

std::partial_ordering order_of(Datum left_number, Datum right_number);
/// Equal for what is `equal?`.
std::string key_text(Heap& heap, Datum key);
bool are_identical(Datum left, Datum right);
bool are_equal(Heap& heap, Datum left, Datum right);
/// The place of a key's value, which starts as nil.
Datum& entry_for(Heap& heap, Table& table, Datum key);
/// Null if there is no such key.
const Datum* find(Heap& heap, const Table& table, Datum key);

/// The procedure that `case` tests a value with. No definition of the user's can replace it.
Datum case_test(Heap& heap);

}  // namespace assay::scheme
