// The machine's loop, and the special forms. Calls are in machine_calls.cpp.

#include "scheme/machine.h"

#include "scheme/expansion.h"
#include "scheme/primitives.h"
#include "scheme/reader.h"
#include "support/interrupt.h"
#include "support/text.h"

namespace assay::scheme {
namespace {

/// The first cell after the keyword. It is `parts_of` without the list, for the forms that are met most
/// often.
Pair* first_part(const Pair& form, std::size_t least, std::size_t most) {
    std::size_t count = 0;
    for (const Pair* cell = form.next(); cell != nullptr && count <= 3; cell = cell->next()) ++count;
    if (count < least || count > most) stop("this " + form.car.as<Symbol>()->name + " is malformed");
    return form.next();
}

Symbol* name_in(const Pair* cell) {
    if (!cell->car.is(Kind::Symbol)) stop("the name of a variable has to come here");
    return cell->car.as<Symbol>();
}

}  // namespace

Machine::Machine(Dialect dialect, std::uint64_t steps)
    : dialect_(dialect),
      heap_(steps),
      top_(heap_.make<Frame>()),
      library_top_(heap_.make<Frame>()),
      kept_{top_, library_top_} {
    declare_syntax(heap_, dialect);
    define_primitives(*this);
}

Primitive& Machine::define(std::string_view name, std::size_t least, std::size_t most,
                           std::function<Datum(const Arguments&)> function) {
    auto* primitive = heap_.make<Primitive>();
    primitive->name = name;
    primitive->least = least;
    primitive->most = most;
    primitive->function = std::move(function);
    Symbol* symbol = heap_.symbol(name);
    symbol->value = symbol->library_value = Datum::of(primitive);
    return *primitive;
}

void Machine::load_library(std::string_view code) {
    std::swap(top_, library_top_);
    Reader reader(heap_, dialect_, code, 0, false);
    while (Pair* cell = reader.next()) evaluate(cell);
    std::swap(top_, library_top_);
    for (const auto& [name, symbol] : heap_.symbols()) symbol->library_value = symbol->value;
}

void Machine::display(std::string_view text) {
    constexpr std::size_t most_kept = std::size_t{1} << 16;
    displayed_ += text.substr(0, most_kept - displayed_.size());
}

Datum Machine::evaluate(Pair* cell) {
    frame_ = top_;
    go(cell);
    try {
        run();
    } catch (Stop& stopped) {
        if (!stopped.offset) stopped.offset = where_.begin;
        throw;
    }
    return value_;
}

void Machine::run() {
    for (std::uint16_t turns = 0; cell_ != nullptr || !tasks_.empty();) {
        heap_.spend(1);
        if (heap_.is_due()) collect();
        if (++turns == 0 && interrupted()) stop("it was interrupted");
        cell_ != nullptr ? step() : resume();
    }
}

void Machine::collect() {
    spare_frames_.clear();
    Objects roots = kept_;
    roots.insert(roots.end(), {cell_, frame_});
    value_.list_in(roots);
    for (const Task& task : tasks_) roots.insert(roots.end(), {task.cell, task.call, task.frame});
    for (const Datum value : values_) value.list_in(roots);
    for (const Witness& witness : witnesses_) {
        roots.push_back(witness.call);
        for (const Datum operand : witness.operands) operand.list_in(roots);
    }
    heap_.collect(std::move(roots));
}

void Machine::push(Task::Step step, Pair* cell, Pair* call, std::size_t base) {
    // TinyScheme runs out of memory well before this.
    const std::size_t deepest = dialect_ == Dialect::Tablix ? 50'000 : 1'000'000;
    if (tasks_.size() >= deepest || values_.size() >= 16 * deepest)
        stop("it recurses deeper than the limit of " + std::to_string(deepest), Stop::Cause::Limit);
    tasks_.push_back({step, static_cast<std::uint32_t>(base), cell, call, frame_});
}

/// Most frames die with their calls. Using them again spares the collector most of its work.
void Machine::leave_frame_for(Frame* next) {
    const bool is_awaited = !tasks_.empty() && tasks_.back().frame == frame_;
    if (!is_awaited && !frame_->is_captured && frame_->outer != nullptr) spare_frames_.push_back(frame_);
    frame_ = next;
}

Frame* Machine::new_frame() {
    if (spare_frames_.empty()) {
        heap_.reserve(4 * sizeof(frame_->variables[0]));
        return heap_.make<Frame>();
    }
    Frame* frame = spare_frames_.back();
    spare_frames_.pop_back();
    frame->variables.clear();
    return frame;
}

Datum& Machine::variable(Symbol* name) {
    Frame* frame = frame_;
    for (; frame->outer != nullptr; frame = frame->outer) {
        for (auto& [own_name, value] : frame->variables) {
            if (own_name == name) return value;
        }
    }
    std::optional<Datum>& global = frame == top_ ? name->value : name->library_value;
    if (global) return *global;
    Strings known;
    for (const auto& [text, symbol] : heap_.symbols()) {
        if (symbol->value || symbol->syntax != Syntax::None) known.emplace_back(text);
    }
    std::ranges::sort(known);
    stop("unbound variable " + name->name.substr(0, 100) +
         (name->name.size() > 3 ? suggestion(name->name.substr(0, 100), known) : ""));
}

Datum Machine::value_of_atom(const Pair* cell) {
    if (!cell->car.is(Kind::Symbol)) return cell->car;
    blame(cell);
    return variable(cell->car.as<Symbol>());
}

Datum Machine::closure(Pair* code) {
    auto* closure = heap_.make<Closure>();
    closure->code = code;
    closure->frame = frame_;
    frame_->is_captured = true;
    return Datum::of(closure);
}

void Machine::step() {
    Pair* form = cell_->car.as<Pair>();
    if (form == nullptr) return give(value_of_atom(cell_));
    blame(cell_);
    const Symbol* head = form->car.as<Symbol>();
    if (head != nullptr && head->syntax != Syntax::None) return step_syntax(head->syntax, *form);
    gather(cell_, values_.size(), form);
}

void Machine::step_syntax(Syntax syntax, Pair& form) {
    const auto at_most = [&](std::size_t count) { return dialect_ == Dialect::Strict ? count : any_number; };
    switch (syntax) {
    case Syntax::Quote: return give(first_part(form, 1, at_most(1))->car);
    case Syntax::If: push(Task::Step::Branch, first_part(form, 2, at_most(3))); return go(form.next());
    case Syntax::Define:
    case Syntax::Macro: return step_definition(form, syntax == Syntax::Macro);
    case Syntax::Set: push(Task::Step::Set, first_part(form, 2, at_most(2))); return go(form.next()->next());
    case Syntax::Lambda: return give(closure(first_part(form, 2, any_number)));
    case Syntax::Begin: return step_sequence(Task::Step::Sequence, form.next());
    case Syntax::And:
        return form.next() != nullptr ? step_sequence(Task::Step::And, form.next()) : give(Datum::of(true));
    case Syntax::Or:
        return form.next() != nullptr ? step_sequence(Task::Step::Or, form.next()) : give(Datum::of(false));
    default: expand(heap_, form, cell_->span);
    }
}

void Machine::step_definition(Pair& form, bool is_macro) {
    Pair* target = first_part(form, 2, any_number);
    Pair* heading = target->car.as<Pair>();
    push(Task::Step::Define, heading != nullptr ? heading : target, is_macro ? cell_ : nullptr);
    if (heading != nullptr) return give(closure(heap_.pair(heading->cdr, target->cdr).as<Pair>()));
    go(first_part(form, 2, dialect_ == Dialect::Strict ? 2 : any_number)->next());
}

void Machine::step_sequence(Task::Step step, Pair* cell) {
    if (cell == nullptr) return give(dialect_ == Dialect::Strict ? nothing : Datum{});
    if (cell->next() != nullptr) push(step, cell);
    go(cell);
}

void Machine::resume() {
    const Task task = tasks_.back();
    leave_frame_for(task.frame);
    tasks_.pop_back();
    switch (task.step) {
    case Task::Step::Branch: {
        Pair* arm =
            !is_true(value_) && task.cell->next() != nullptr ? task.cell->next()->next() : task.cell->next();
        return arm != nullptr ? go(arm) : step_sequence(Task::Step::Sequence, nullptr);
    }
    case Task::Step::Define: {
        Symbol* name = name_in(task.cell);
        if (auto* procedure = value_.as<Closure>(); procedure != nullptr && procedure->name == nullptr) {
            procedure->name = name;
            procedure->is_macro = task.call != nullptr;
        }
        auto& variables = frame_->variables;
        const auto own =
            std::ranges::find(variables, name, [](const auto& variable) { return variable.first; });
        if (frame_->outer == nullptr) {
            name->value = value_;
        } else {
            (own != variables.end() ? own->second : variables.emplace_back(name, nothing).second) = value_;
        }
        return give(dialect_ == Dialect::Strict ? nothing : Datum::of(name));
    }
    case Task::Step::Set:
        blame(task.cell);
        variable(name_in(task.cell)) = value_;
        return give(dialect_ == Dialect::Strict ? nothing : value_);
    case Task::Step::And:
    case Task::Step::Or:
        if (is_true(value_) == (task.step == Task::Step::Or)) return;
        [[fallthrough]];
    case Task::Step::Sequence: return step_sequence(task.step, task.cell->next());
    case Task::Step::Evaluate: return go(heap_.pair(value_, {}, task.cell->span).as<Pair>());
    case Task::Step::Call: return apply(task.call, task.base);
    case Task::Step::Operand:
        if (values_.size() > task.base && is_check(task.base)) report(task.cell, value_);
        values_.push_back(value_);
        return gather(task.call, task.base, task.cell->next());
    }
}

}  // namespace assay::scheme
