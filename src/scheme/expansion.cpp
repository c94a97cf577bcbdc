#include "scheme/expansion.h"

#include <ranges>

#include "scheme/primitives.h"

namespace assay::scheme {
namespace {

using Cells = std::vector<Pair*>;

class Expander {
public:
    Expander(Heap& heap, const Pair& form, Span span) : heap_(heap), form_(form), span_(span) {}

    Pair* expand() {
        switch (form_.car.as<Symbol>()->syntax) {
        case Syntax::Let: return let(parts_of(form_, 2));
        case Syntax::LetStar: return let_star(parts_of(form_, 2));
        case Syntax::Letrec: return letrec(parts_of(form_, 2));
        case Syntax::Cond: return cond(parts_of(form_, 1), nullptr);
        case Syntax::Case: return choose(parts_of(form_, 2));
        case Syntax::Do: return loop(parts_of(form_, 2));
        case Syntax::When: return list({word("if"), parts_of(form_, 2)[0], body(form_.next()->next())});
        default: return list({word("if"), parts_of(form_, 2)[0], cell(nothing), body(form_.next()->next())});
        }
    }

private:
    Pair* cell(Datum datum) { return heap_.pair(datum, {}, span_).as<Pair>(); }
    Pair* word(std::string_view name) { return cell(Datum::of(heap_.symbol(name))); }
    /// A name that the user's code cannot have.
    Pair* fresh() { return cell(Datum::of(heap_.make<Symbol>())); }

    /// A cell with a list of what these cells hold, and then of `rest` itself.
    Pair* list(const Cells& cells, Pair* rest = nullptr) {
        Datum items = rest != nullptr ? Datum::of(rest) : Datum{};
        for (const Pair* item : std::views::reverse(cells)) items = heap_.pair(item->car, items, item->span);
        return cell(items);
    }

    Pair* body(Pair* forms) { return list({word("begin")}, forms); }
    Pair* lambda(const Cells& names, Pair* forms) { return list({word("lambda"), list(names)}, forms); }

    Pair* call(Pair* procedure, Cells operands) {
        operands.insert(operands.begin(), procedure);
        return list(operands);
    }

    Cells items_of(const Pair* holder, std::size_t least = 0, std::size_t most = any_number) {
        return parts_of(*heap_.pair(form_.car, holder->car).as<Pair>(), least, most);
    }

    /// The first of each binding, or the second; or, of a `do`, the third if there is one.
    Cells column(const Pair* bindings, std::size_t index) {
        Cells cells;
        for (const Pair* binding : items_of(bindings)) {
            const Cells parts = items_of(binding, 2, form_.car.as<Symbol>()->syntax == Syntax::Do ? 3 : 2);
            cells.push_back(parts[index < parts.size() ? index : 0]);
        }
        return cells;
    }

    Pair* named_let(Pair* name, const Pair* bindings, Pair* forms) {
        Pair* definition = list({word("define"), name, lambda(column(bindings, 0), forms)});
        return call(list({list({word("lambda"), list({}), definition, name})}), column(bindings, 1));
    }

    Pair* let(const Cells& parts) {
        if (parts[0]->car.is(Kind::Symbol)) return named_let(parts[0], parts[1], parts_of(form_, 3)[2]);
        return call(lambda(column(parts[0], 0), parts[1]), column(parts[0], 1));
    }

    Pair* let_star(const Cells& parts) {
        Pair* inner = list({lambda({}, parts[1])});
        const Cells bindings = items_of(parts[0]);
        for (Pair* binding : std::views::reverse(bindings))
            inner = list({word("let"), list({binding}), inner});
        return inner;
    }

    Pair* letrec(const Cells& parts) {
        Cells forms = {word("lambda"), list({})};
        for (const Pair* binding : items_of(parts[0]))
            forms.push_back(list({word("define")}, items_of(binding, 2, 2)[0]));
        return list({list(forms, parts[1])});
    }

    static bool is_word(const Pair* cell, std::string_view name) {
        return cell->car.is(Kind::Symbol) && cell->car.as<Symbol>()->name == name;
    }

    /// With a `key`, the first of each clause is a list of values for it.
    Pair* cond(const Cells& clauses, Pair* key) {
        Pair* rest = nullptr;
        const auto branch = [&](Pair* test, Pair* then) {
            return list(rest != nullptr ? Cells{word("if"), test, then, rest}
                                        : Cells{word("if"), test, then});
        };
        for (const Pair* clause : std::views::reverse(clauses)) {
            const Cells parts = items_of(clause, key != nullptr ? 2 : 1);
            if (is_word(parts[0], "else")) {
                rest = body(parts[0]->next());
            } else if (key != nullptr) {
                rest = branch(list({cell(case_test(heap_)), key, list({word("quote"), parts[0]})}),
                              body(parts[1]));
            } else if (parts.size() == 1 || (parts.size() == 3 && is_word(parts[1], "=>"))) {
                Pair* value = fresh();
                rest =
                    call(lambda({value}, branch(value, parts.size() == 1 ? value : list({parts[2], value}))),
                         {parts[0]});
            } else {
                rest = branch(parts[0], body(parts[1]));
            }
        }
        return rest;
    }

    Pair* choose(const Cells& parts) {
        Pair* key = fresh();
        return call(lambda({key}, cond({parts.begin() + 1, parts.end()}, key)), {parts[0]});
    }

    Pair* loop(const Cells& parts) {
        Pair* again = fresh();
        const Cells ending = items_of(parts[1], 1);
        Pair* turn = list({word("begin"), body(parts[1]->next()), call(again, column(parts[0], 2))});
        return named_let(again, parts[0], list({word("if"), ending[0], body(ending[0]->next()), turn}));
    }

    Heap& heap_;
    const Pair& form_;
    Span span_;
};

}  // namespace

void declare_syntax(Heap& heap, Dialect dialect) {
    using Keyword = std::pair<std::string_view, Syntax>;
    for (const auto& [name, syntax] : {Keyword{"quote", Syntax::Quote},
                                       {"if", Syntax::If},
                                       {"define", Syntax::Define},
                                       {"set!", Syntax::Set},
                                       {"lambda", Syntax::Lambda},
                                       {"begin", Syntax::Begin},
                                       {"and", Syntax::And},
                                       {"or", Syntax::Or},
                                       {"let", Syntax::Let},
                                       {"let*", Syntax::LetStar},
                                       {"letrec", Syntax::Letrec},
                                       {"cond", Syntax::Cond},
                                       {"case", Syntax::Case}})
        heap.symbol(name)->syntax = syntax;
    if (dialect == Dialect::Tablix) {
        heap.symbol("macro")->syntax = Syntax::Macro;
        return;
    }
    for (const auto& [name, syntax] :
         {Keyword{"do", Syntax::Do}, {"when", Syntax::When}, {"unless", Syntax::Unless}})
        heap.symbol(name)->syntax = syntax;
}

std::vector<Pair*> parts_of(const Pair& form, std::size_t least, std::size_t most) {
    constexpr std::size_t longest = 1'000'000;
    std::vector<Pair*> cells;
    Datum rest = form.cdr;
    for (; rest.is(Kind::Pair) && cells.size() < longest; rest = cells.back()->cdr)
        cells.push_back(rest.as<Pair>());
    if (!rest.is(Kind::Nil) || cells.size() < least || cells.size() > most)
        stop("this " + form.car.as<Symbol>()->name + " is malformed");
    return cells;
}

void expand(Heap& heap, Pair& form, Span span) {
    const Pair* simpler = Expander(heap, form, span).expand()->car.as<Pair>();
    form.car = simpler->car;
    form.cdr = simpler->cdr;
}

}  // namespace assay::scheme
