#include "scheme/primitives.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime_texts.h"
#include "scheme/printer.h"

namespace assay::scheme {
namespace {

constexpr std::size_t longest_display = std::size_t{1} << 16;

template <Kind kind>
Datum is_of_kind(const Arguments& arguments) {
    return Datum::of(arguments[0].is(kind));
}

Datum show(const Arguments& arguments, Form form) {
    const std::string text = to_text(arguments[0], form, longest_display);
    arguments.heap().spend(text.size());
    arguments.machine().display(text);
    return arguments.done(Datum::of(true));
}

Datum raise(const Arguments& arguments) {
    std::string message = to_text(arguments[0], Form::Displayed, longest_display);
    for (const Datum more : arguments.all().subspan(1)) message += " " + to_text(more);
    stop(message);
}

bool are_equal(Heap& heap, Datum left, Datum right, std::size_t depth) {
    constexpr std::size_t deepest = 5000;
    if (depth > deepest)
        stop("equal? meets lists that nest deeper than the limit of 5000", Stop::Cause::Limit);
    const auto are_items_equal = [&](Datum one, Datum other) {
        return are_equal(heap, one, other, depth + 1);
    };
    for (heap.spend(1); left.is(Kind::Pair) && right.is(Kind::Pair); heap.spend(1)) {
        if (!are_items_equal(left.as<Pair>()->car, right.as<Pair>()->car)) return false;
        left = left.as<Pair>()->cdr;
        right = right.as<Pair>()->cdr;
    }
    if (left.is_number() && right.is_number()) return order_of(left, right) == 0;
    if (left.kind != right.kind) return false;
    switch (left.kind) {
    case Kind::String:
        heap.spend(left.as<String>()->text.size() / Heap::bytes_per_step);
        return left.as<String>()->text == right.as<String>()->text;
    case Kind::Vector:
        return std::ranges::equal(left.as<Vector>()->items, right.as<Vector>()->items, are_items_equal);
    case Kind::Table:
        return std::ranges::equal(
            left.as<Table>()->entries, right.as<Table>()->entries, [&](const auto& one, const auto& other) {
                return one.first == other.first && are_items_equal(one.second.second, other.second.second);
            });
    default: return are_identical(left, right);
    }
}

}  // namespace

Datum Arguments::refuse(std::size_t index, std::string_view wanted) const {
    stop(fmt::format("{}: argument {} has to be {}, and is {}", name_, index + 1, wanted,
                     to_text(values_[index])));
}

double Arguments::real(std::size_t index) const {
    return number(index).is(Kind::Real) ? values_[index].real : static_cast<double>(values_[index].integer);
}

Whole Arguments::integer(std::size_t index) const {
    constexpr double beyond = 0x1p63;
    const Datum value = values_[index];
    if (value.is(Kind::Real) && value.real == std::trunc(value.real) && std::abs(value.real) < beyond)
        return static_cast<std::int64_t>(value.real);
    return of_kind(index, Kind::Integer, "a whole number").integer;
}

std::size_t Arguments::place(std::size_t index, std::size_t bound) const {
    const Whole number = integer(index);
    if (number < 0 || number >= bound)
        refuse(index, bound == any_number ? "0 or more" : fmt::format("from 0 to below {}", bound));
    return static_cast<std::size_t>(number);
}

const std::string& Arguments::text(std::size_t index) const {
    const std::string& text = string(index).text;
    heap().spend(text.size() / 16);
    return text;
}

std::vector<Datum> Arguments::list(std::size_t index) const {
    constexpr std::size_t longest = 10'000'000;  // More than memory holds, so it runs in a circle.
    std::vector<Datum> items;
    Datum rest = values_[index];
    for (; rest.is(Kind::Pair) && items.size() < longest; rest = rest.as<Pair>()->cdr)
        items.push_back(rest.as<Pair>()->car);
    heap().spend(items.size() / 4);
    if (!rest.is(Kind::Nil)) refuse(index, "a list");
    return items;
}

bool are_identical(Datum left, Datum right) {
    if (left.kind != right.kind) return false;
    if (left.kind >= Kind::Symbol) return left.object == right.object;
    return left.is(Kind::Real) ? left.real == right.real : left.integer == right.integer;
}

bool are_equal(Heap& heap, Datum left, Datum right) {
    return are_equal(heap, left, right, 0);
}

std::string key_text(Heap& heap, Datum key) {
    constexpr std::size_t longest = std::size_t{1} << 24;
    std::string text = to_text(key, Form::Key, longest);
    heap.spend(4 + (text.size() / 4));
    if (text.ends_with("...") && !key.is(Kind::Symbol))
        stop("this is too large to be a key", Stop::Cause::Limit);
    return text;
}

Datum& entry_for(Heap& heap, Table& table, Datum key) {
    const auto [entry, is_new] = table.entries.try_emplace(key_text(heap, key), key, Datum{});
    if (is_new) {
        table.key_bytes += entry->first.size();
        heap.reserve(Table::bytes_per_entry + entry->first.size());
    }
    return entry->second.second;
}

const Datum* find(Heap& heap, const Table& table, Datum key) {
    const auto found = table.entries.find(key_text(heap, key));
    return found != table.entries.end() ? &found->second.second : nullptr;
}

Datum case_test(Heap& heap) {
    auto* test = heap.make<Primitive>();
    test->name = "case";
    test->least = test->most = 2;
    test->function = [](const Arguments& in) {
        return Datum::of(
            std::ranges::any_of(in.list(1), [&](Datum item) { return are_equal(in.heap(), item, in[0]); }));
    };
    return Datum::of(test);
}

void define_all(Machine& machine, Definitions common, Definitions library) {
    for (const Definitions& definitions :
         {common, machine.dialect() == Dialect::Strict ? library : Definitions{}}) {
        for (const auto& [name, least, most, function] : definitions)
            machine.define(name, least, most, function);
    }
}

void define_primitives(Machine& machine) {
    using In = const Arguments&;
    const auto identical = [](In in) { return Datum::of(are_identical(in[0], in[1])); };
    define_all(
        machine,
        {{"not", 1, 1, [](In in) { return Datum::of(!is_true(in[0])); }},
         {"eq?", 2, 2, identical},
         {"eqv?", 2, 2, identical},
         {"boolean?", 1, 1, is_of_kind<Kind::Boolean>},
         {"null?", 1, 1, is_of_kind<Kind::Nil>},
         {"pair?", 1, 1, is_of_kind<Kind::Pair>},
         {"symbol?", 1, 1, is_of_kind<Kind::Symbol>},
         {"string?", 1, 1, is_of_kind<Kind::String>},
         {"char?", 1, 1, is_of_kind<Kind::Character>},
         {"vector?", 1, 1, is_of_kind<Kind::Vector>},
         {"procedure?", 1, 1, [](In in) { return Datum::of(in[0].is_procedure()); }},
         {"defined?", 1, 1, [](In in) { return Datum::of(in.symbol(0).value.has_value()); }},
         {"gensym", 0, 0, [](In in) { return Datum::of(in.heap().make<Symbol>()); }},
         {"display", 1, 1, [](In in) { return show(in, in.is_strict() ? Form::Displayed : Form::Tablix); }},
         {"write", 1, 1, [](In in) { return show(in, Form::Written); }},
         {"write-char", 1, 1, [](In in) { return show(in, Form::Displayed); }},
         {"newline", 0, 0,
          [](In in) {
              in.machine().display("\n");
              return in.done(Datum::of(true));
          }},
         {"error", 1, any_number, raise}},
        {{"equal?", 2, 2, [](In in) { return Datum::of(are_equal(in.heap(), in[0], in[1])); }},
         {"table?", 1, 1, is_of_kind<Kind::Table>}});
    machine.define("apply", 2, any_number, {}).control = Control::Apply;
    machine.define("eval", 1, 1, {}).control = Control::Eval;
    machine.define("call-with-current-continuation", 1, 1, {}).control = Control::CallWithContinuation;
    define_numbers(machine);
    define_lists(machine);
    define_strings(machine);
    if (machine.dialect() == Dialect::Tablix) {
        machine.heap().symbol("else")->value = Datum::of(true);
        return;
    }
    define_documents(machine);
    machine.load_library(runtime::scheme_library_scm);
}

}  // namespace assay::scheme
