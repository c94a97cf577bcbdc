#pragma once

#include <array>

#include "scheme/heap.h"

namespace assay::scheme {

/// One operand of `test` or `test-ttf`, once it has its value.
struct Check {
    Datum value;
    Span span;
    /// If it is false: the operands of the calls that decided it, each with its value.
    std::vector<std::pair<Span, Datum>> operands;
};

/// Evaluates forms on stacks of its own, so that a tail call takes no room and deep recursion is safe.
class Machine {
public:
    Machine(Dialect dialect, std::uint64_t steps);

    Heap& heap() { return heap_; }
    Dialect dialect() const { return dialect_; }

    /// `name` has to outlive the machine.
    Primitive& define(std::string_view name, std::size_t least, std::size_t most,
                      std::function<Datum(const Arguments&)> function);
    /// `hear` gets each operand of a call of `name` as soon as it is evaluated, and then `finish` is called.
    void define_check(std::string_view name, std::function<void(const Check&)> hear,
                      std::function<Datum()> finish);
    /// All that is defined by now stays what this code sees.
    void load_library(std::string_view code);

    /// Evaluates the form in a cell. Throws a Stop.
    Datum evaluate(Pair* cell);
    void keep_alive(Object* object) { kept_.push_back(object); }

    /// Only the start of what the oracle displays is kept.
    void display(std::string_view text);
    const std::string& displayed() const { return displayed_; }

private:
    /// What is to be done with the next value.
    struct Task {
        enum class Step : std::uint8_t { Branch, Define, Set, Sequence, And, Or, Operand, Call, Evaluate };

        Step step = Step::Branch;
        std::uint32_t base = 0;  ///< Operand: where the call's values start.
        Pair* cell = nullptr;    ///< The one that is being evaluated; for Define and Set, the name's.
        Pair* call = nullptr;    ///< Operand: the cell of the whole call.
        Frame* frame = nullptr;
    };

    struct Continuation;

    /// A call in the text of a check, with its operands.
    struct Witness {
        Pair* call = nullptr;
        std::vector<Datum> operands;
    };

    void run();
    void collect();
    void go(Pair* cell) { cell_ = cell; }
    void give(Datum value) {
        value_ = value;
        cell_ = nullptr;
    }
    void push(Task::Step step, Pair* cell, Pair* call = nullptr, std::size_t base = 0);
    void blame(const Pair* cell) { where_ = cell->span.end != 0 ? cell->span : where_; }

    void leave_frame_for(Frame* next);
    Frame* new_frame();

    void step();
    void step_syntax(Syntax syntax, Pair& form);
    void step_definition(Pair& form, bool is_macro);
    void step_sequence(Task::Step step, Pair* cell);
    void resume();
    Datum& variable(Symbol* name);
    Datum value_of_atom(const Pair* cell);
    Datum closure(Pair* code);

    void gather(Pair* call, std::size_t base, Pair* cell);
    void apply(Pair* call, std::size_t base);
    void enter(const Closure& closure, std::size_t base);
    void call_primitive(const Primitive& primitive, Pair* call, std::size_t base);

    bool is_check(std::size_t base) const;
    void witness(Pair* call, std::size_t base);
    void report(Pair* cell, Datum value);

    Dialect dialect_;
    Heap heap_;
    Frame* top_;
    Frame* library_top_;
    Objects kept_;

    Pair* cell_ = nullptr;  ///< To be evaluated next; null if `value_` is to be passed on.
    Datum value_;
    Frame* frame_ = nullptr;
    std::vector<Task> tasks_;
    std::vector<Datum> values_;
    std::vector<Frame*> spare_frames_;
    Span where_;

    std::function<void(const Check&)> hear_;
    Span checked_;                      ///< The check that is being evaluated.
    std::array<Witness, 3> witnesses_;  ///< Its last calls, the latest first.
    std::string displayed_;
};

}  // namespace assay::scheme
