// Lists, vectors and tables. What takes a procedure is in runtime/scheme/library.scm.

#include <algorithm>

#include "scheme/primitives.h"

namespace assay::scheme {
namespace {

using In = const Arguments&;

/// `path` is the letters between c and r, from the right.
Datum follow(In in, std::string_view path) {
    Datum part = in[0];
    for (const char letter : path) {
        const Pair* pair = part.as<Pair>();
        if (pair == nullptr) in.refuse(0, path.size() == 1 ? "a pair" : "a longer list");
        part = letter == 'a' ? pair->car : pair->cdr;
    }
    return part;
}

Datum tail_of(In in, std::size_t count) {
    Datum rest = in[0];
    in.heap().spend(count / 8);
    for (; count != 0; --count)
        rest = rest.is(Kind::Pair) ? rest.as<Pair>()->cdr : in.refuse(0, "a longer list");
    return rest;
}

Datum item_at(In in, std::size_t index) {
    const Datum rest = tail_of(in, index);
    return rest.is(Kind::Pair) ? rest.as<Pair>()->car : in.refuse(0, "a longer list");
}

Datum is_list(In in) {
    Datum rest = in[0];
    for (; rest.is(Kind::Pair); in.heap().spend(1)) rest = rest.as<Pair>()->cdr;
    return Datum::of(rest.is(Kind::Nil));
}

Datum append_lists(In in) {
    Datum result = in.size() != 0 ? in[in.size() - 1] : Datum{};
    for (std::size_t index = in.size(); index > 1; --index)
        result = in.heap().list(in.list(index - 2), result);
    return result;
}

Datum reversed(In in) {
    Datum result;
    for (const Datum item : in.list(0)) result = in.heap().pair(item, result);
    return result;
}

/// For `member`, and with `by_key` for `assoc`.
template <bool by_key, bool by_identity>
Datum search(In in) {
    Datum rest = in[1];
    for (; rest.is(Kind::Pair); rest = rest.as<Pair>()->cdr) {
        in.heap().spend(1);
        const Datum found = by_key ? rest.as<Pair>()->car : rest;
        if (!found.is(Kind::Pair)) in.refuse(1, "a list of pairs");
        const Datum item = found.as<Pair>()->car;
        if (by_identity ? are_identical(in[0], item) : are_equal(in.heap(), in[0], item)) return found;
    }
    return rest.is(Kind::Nil) ? Datum::of(false) : in.refuse(1, "a list");
}

Datum make_vector(In in) {
    constexpr std::size_t most_for_tablix = 100'000;  // TinyScheme crashes on fewer.
    const std::size_t size = in.place(0, in.is_strict() ? any_number : most_for_tablix);
    auto* vector = in.heap().make<Vector>();
    in.heap().reserve(std::min(size, any_number / sizeof(Datum)) * sizeof(Datum));
    const Datum usual = in.is_strict() ? Datum::of_integer(0) : Datum{};
    vector->items.assign(size, in.size() > 1 ? in[1] : usual);
    return Datum::of(vector);
}

Datum set(In in, Datum& place, Datum value) {
    place = value;
    return in.done(in[0]);
}

Datum table_ref(In in) {
    if (const Datum* value = find(in.heap(), in.table(0), in[1])) return *value;
    return in.size() > 2 ? in[2] : in.refuse(1, "a key of the table");
}

Datum tally(In in) {
    auto* counts = in.heap().make<Table>();
    for (const Datum item : in.list(0)) ++entry_for(in.heap(), *counts, item).integer;
    for (auto& [text, entry] : counts->entries) entry.second.kind = Kind::Integer;
    return Datum::of(counts);
}

/// Lighter than a table, for the long lists that answers can be.
std::vector<std::string> sorted_keys(In in, std::size_t index) {
    std::vector<std::string> keys;
    std::size_t bytes = 0;
    for (const Datum item : in.list(index)) {
        bytes += keys.emplace_back(key_text(in.heap(), item)).size();
        if (bytes > std::size_t{1} << 27) stop("these items are too large to compare", Stop::Cause::Limit);
    }
    std::ranges::sort(keys);
    return keys;
}

Datum is_distinct(In in) {
    const std::vector<std::string> keys = sorted_keys(in, 0);
    return Datum::of(std::ranges::adjacent_find(keys) == keys.end());
}

/// Gives #f unless the comparison is one that needs no machine.
Datum sort_natively(In in) {
    const auto* less = in[1].as<Primitive>();
    if (less == nullptr || less->control != Control::None || less->least > 2 || less->most < 2)
        return Datum::of(false);
    std::vector<Datum> items = in.list(0);
    std::stable_sort(items.begin(), items.end(), [&](Datum left, Datum right) {
        in.heap().spend(1);
        const std::array pair{left, right};
        return is_true(less->function({in.machine(), less->name, pair}));
    });
    return in.heap().list(items);
}

Datum table_delete(In in) {
    in.table(0).entries.erase(key_text(in.heap(), in[1]));
    return nothing;
}

template <bool wants_keys>
Datum table_column(In in) {
    std::vector<Datum> items;
    for (const auto& [text, entry] : in.table(0).entries)
        items.push_back(wants_keys ? entry.first : entry.second);
    return in.heap().list(items);
}

}  // namespace

void define_lists(Machine& machine) {
    define_all(
        machine,
        {{"cons", 2, 2, [](In in) { return in.heap().pair(in[0], in[1]); }},
         {"car", 1, 1, [](In in) { return in.pair(0).car; }},
         {"cdr", 1, 1, [](In in) { return in.pair(0).cdr; }},
         {"cadr", 1, 1, [](In in) { return follow(in, "da"); }},
         {"cddr", 1, 1, [](In in) { return follow(in, "dd"); }},
         {"caddr", 1, 1, [](In in) { return follow(in, "dda"); }},
         {"set-car!", 2, 2, [](In in) { return set(in, in.pair(0).car, in[1]); }},
         {"set-cdr!", 2, 2, [](In in) { return set(in, in.pair(0).cdr, in[1]); }},
         {"list?", 1, 1, is_list},
         {"list*", 1, any_number,
          [](In in) { return in.heap().list(in.all().first(in.size() - 1), in.all().back()); }},
         {"length", 1, 1, [](In in) { return Datum::of_integer(in.list(0).size()); }},
         {"append", 0, any_number, append_lists},
         {"reverse", 1, 1, reversed},
         {"assq", 2, 2, search<true, true>},
         {"vector", 0, any_number,
          [](In in) { return in.heap().vector({in.all().begin(), in.all().end()}); }},
         {"make-vector", 1, 2, make_vector},
         {"vector-length", 1, 1, [](In in) { return Datum::of_integer(in.vector(0).size()); }},
         {"vector-ref", 2, 2, [](In in) { return in.vector(0)[in.place(1, in.vector(0).size())]; }},
         {"vector-set!", 3, 3,
          [](In in) { return set(in, in.vector(0)[in.place(1, in.vector(0).size())], in[2]); }}},
        {{"list", 0, any_number, [](In in) { return in.heap().list(in.all()); }},
         {"caar", 1, 1, [](In in) { return follow(in, "aa"); }},
         {"cdar", 1, 1, [](In in) { return follow(in, "ad"); }},
         {"cadar", 1, 1, [](In in) { return follow(in, "ada"); }},
         {"caadr", 1, 1, [](In in) { return follow(in, "daa"); }},
         {"fourth", 1, 1, [](In in) { return item_at(in, 3); }},
         {"cdddr", 1, 1, [](In in) { return follow(in, "ddd"); }},
         {"cadddr", 1, 1, [](In in) { return follow(in, "ddda"); }},
         {"first", 1, 1, [](In in) { return item_at(in, 0); }},
         {"second", 1, 1, [](In in) { return item_at(in, 1); }},
         {"third", 1, 1, [](In in) { return item_at(in, 2); }},
         {"last", 1, 1, [](In in) { return item_at(in, std::max<std::size_t>(in.list(0).size(), 1) - 1); }},
         {"list-ref", 2, 2, [](In in) { return item_at(in, in.place(1, any_number)); }},
         {"drop", 2, 2, [](In in) { return tail_of(in, in.place(1, any_number)); }},
         {"take", 2, 2,
          [](In in) {
              const std::vector<Datum> items = in.list(0);
              return in.heap().list(std::span(items).first(in.place(1, items.size() + 1)));
          }},
         {"member", 2, 2, search<false, false>},
         {"memq", 2, 2, search<false, true>},
         {"assoc", 2, 2, search<true, false>},
         {"list->vector", 1, 1, [](In in) { return in.heap().vector(in.list(0)); }},
         {"vector->list", 1, 1, [](In in) { return in.heap().list(in.vector(0)); }},
         {"make-table", 0, 0, [](In in) { return Datum::of(in.heap().make<Table>()); }},
         {"table-set!", 3, 3,
          [](In in) {
              entry_for(in.heap(), in.table(0), in[1]) = in[2];
              return nothing;
          }},
         {"tally", 1, 1, tally},
         {"distinct?", 1, 1, is_distinct},
         {"permutation?", 2, 2, [](In in) { return Datum::of(sorted_keys(in, 0) == sorted_keys(in, 1)); }},
         {"sort-natively", 2, 2, sort_natively},
         {"table-delete!", 2, 2, table_delete},
         {"table-ref", 2, 3, table_ref},
         {"table-has?", 2, 2,
          [](In in) { return Datum::of(find(in.heap(), in.table(0), in[1]) != nullptr); }},
         {"table-count", 1, 1, [](In in) { return Datum::of_integer(in.table(0).entries.size()); }},
         {"table-keys", 1, 1, table_column<true>},
         {"table-values", 1, 1, table_column<false>}});
}

}  // namespace assay::scheme
