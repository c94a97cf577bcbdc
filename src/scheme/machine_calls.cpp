// Calls, and the checks that watch them.

#include <fmt/core.h>

#include "scheme/machine.h"
#include "scheme/primitives.h"
#include "scheme/printer.h"
#include "support/text.h"

namespace assay::scheme {
namespace {

[[noreturn]] void refuse_count(std::string_view name, std::size_t least, std::size_t most,
                               std::size_t given) {
    std::string wanted = counted(least, "argument");
    if (most != least)
        wanted = most == any_number ? "at least " + wanted : fmt::format("{} to {} arguments", least, most);
    stop(fmt::format("{} takes {}, and got {}", name.empty() ? "the procedure" : name, wanted, given));
}

}  // namespace

struct Machine::Continuation : Object {
    static constexpr Kind kind = Kind::Continuation;
    std::vector<Task> tasks;
    std::vector<Datum> values;

    void list_parts(Objects& parts) const override {
        for (const Task& task : tasks) parts.insert(parts.end(), {task.cell, task.call, task.frame});
        for (const Datum value : values) value.list_in(parts);
    }
    std::size_t extra_bytes() const override {
        return (tasks.size() * sizeof(Task)) + (values.size() * sizeof(Datum));
    }
};

/// Evaluates the call's cells from `cell` on, left to right, and then makes the call.
void Machine::gather(Pair* call, std::size_t base, Pair* cell) {
    for (; cell != nullptr; cell = cell->next()) {
        heap_.spend(1);
        const bool has_operator = values_.size() > base;
        if (has_operator && values_[base].is(Kind::Closure) && values_[base].as<Closure>()->is_macro) break;
        const bool is_checked = has_operator && is_check(base);
        if (is_checked) {
            checked_ = cell->span;
            for (Witness& witness : witnesses_) witness.call = nullptr;
        }
        if (cell->car.is(Kind::Pair) || is_checked) {
            push(Task::Step::Operand, cell, call, base);
            return go(cell);
        }
        values_.push_back(value_of_atom(cell));
    }
    blame(call);
    if (call->span.end != 0 && call->span.begin >= checked_.begin && call->span.end <= checked_.end)
        witness(call, base);
    apply(call, base);
}

void Machine::apply(Pair* call, std::size_t base) {
    const Datum procedure = values_[base];
    if (const auto* primitive = procedure.as<Primitive>()) return call_primitive(*primitive, call, base);
    if (const auto* closure = procedure.as<Closure>()) {
        if (closure->is_macro) {
            push(Task::Step::Evaluate, call);
            values_.push_back(call->car);
        }
        return enter(*closure, base);
    }
    const auto* continuation = procedure.as<Continuation>();
    if (continuation == nullptr) stop(to_text(procedure) + " is called, and is no procedure");
    give(values_.size() > base + 1 ? values_[base + 1] : nothing);
    heap_.reserve(continuation->extra_bytes());
    tasks_ = continuation->tasks;
    values_ = continuation->values;
}

void Machine::enter(const Closure& closure, std::size_t base) {
    const std::span<const Datum> given = std::span(values_).subspan(base + 1);
    Frame* frame = new_frame();
    frame->outer = closure.frame;
    frame->variables.reserve(4);
    Datum names = closure.code->car;
    std::size_t count = 0;
    for (; names.is(Kind::Pair); names = names.as<Pair>()->cdr, ++count) {
        auto* name = names.as<Pair>()->car.as<Symbol>();
        if (name == nullptr) stop("a parameter has to be a name");
        heap_.spend(1);
        if (count < given.size()) frame->variables.emplace_back(name, given[count]);
    }
    const bool takes_rest = names.is(Kind::Symbol);
    if (given.size() < count || (given.size() > count && !takes_rest && dialect_ == Dialect::Strict))
        refuse_count(closure.name != nullptr ? closure.name->name : "", count,
                     takes_rest ? any_number : count, given.size());
    if (takes_rest) frame->variables.emplace_back(names.as<Symbol>(), heap_.list(given.subspan(count)));
    values_.resize(base);
    leave_frame_for(frame);
    step_sequence(Task::Step::Sequence, closure.code->next());
}

void Machine::call_primitive(const Primitive& primitive, Pair* call, std::size_t base) {
    const Arguments arguments(*this, primitive.name, std::span(values_).subspan(base + 1));
    if (arguments.size() < primitive.least || arguments.size() > primitive.most)
        refuse_count(primitive.name, primitive.least, primitive.most, arguments.size());
    switch (primitive.control) {
    case Control::Apply: {
        const std::vector<Datum> last = arguments.list(arguments.size() - 1);
        values_.pop_back();
        values_.erase(values_.begin() + static_cast<std::ptrdiff_t>(base));
        append(values_, last);
        break;
    }
    case Control::CallWithContinuation: {
        auto* continuation = heap_.make<Continuation>();
        continuation->tasks = tasks_;
        for (const Task& task : tasks_) task.frame->is_captured = true;
        continuation->values.assign(values_.begin(), values_.begin() + static_cast<std::ptrdiff_t>(base));
        heap_.reserve(continuation->extra_bytes());
        values_[base] = std::exchange(values_[base + 1], Datum::of(continuation));
        break;
    }
    case Control::Eval:
        frame_ = top_;
        go(heap_.pair(arguments[0], {}, call->span).as<Pair>());
        return values_.resize(base);
    default: give(primitive.function(arguments)); return values_.resize(base);
    }
    for (const Datum value : std::span(values_).subspan(is_check(base) ? base + 1 : values_.size()))
        hear_({value, call->span});
    // The call goes through the loop, so that no chain of these can use up the real stack.
    give(nothing);
    push(Task::Step::Call, nullptr, call, base);
}

void Machine::define_check(std::string_view name, std::function<void(const Check&)> hear,
                           std::function<Datum()> finish) {
    hear_ = std::move(hear);
    define(name, 0, any_number, [finish = std::move(finish)](const Arguments&) { return finish(); }).control =
        Control::Check;
}

bool Machine::is_check(std::size_t base) const {
    const auto* primitive = values_[base].as<Primitive>();
    return primitive != nullptr && primitive->control == Control::Check;
}

void Machine::witness(Pair* call, std::size_t base) {
    if (!call->car.as<Pair>()->car.is(Kind::Symbol)) return;
    std::ranges::rotate(witnesses_, witnesses_.end() - 1);
    witnesses_[0].call = call;
    witnesses_[0].operands.assign(values_.begin() + static_cast<std::ptrdiff_t>(base) + 1, values_.end());
}

/// The last call in a check's text is the one that decided it, as in `(and ...)` or `(every (lambda ...)
/// ...)`.
void Machine::report(Pair* cell, Datum value) {
    Check check{value, cell->span};
    checked_ = {};
    for (const Witness& witness : witnesses_) {
        if (witness.call == nullptr || !value.is_false()) break;
        const Pair* form = witness.call->car.as<Pair>();
        const bool is_negation = form->car.as<Symbol>()->name == "not" && form->next() != nullptr &&
                                 form->next()->car.is(Kind::Pair);
        const Pair* operand = form->next();
        for (std::size_t index = 0; index < witness.operands.size() && operand != nullptr && !is_negation;
             ++index, operand = operand->next()) {
            const Datum given = witness.operands[index];
            const bool is_literal = !operand->car.is(Kind::Pair) && !operand->car.is(Kind::Symbol);
            if (!is_literal && !given.is_procedure()) check.operands.emplace_back(operand->span, given);
        }
        if (!is_negation) break;
    }
    blame(cell);
    hear_(check);
}

}  // namespace assay::scheme
