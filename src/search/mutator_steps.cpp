// The mutator's changes to the calls that come first.
#include "search/mutator.h"

namespace assay {

void Mutator::vary(const Shape& shape, Value& step) {
    constexpr std::size_t deepest = 3;
    if (nesting_ == deepest) return;
    ++nesting_;
    const std::vector<Slot> slots = slots_of(*(*shape.steps)[step.block], step);
    for (std::size_t count = random_.below(3); count > 0; --count) mutate(step, slots);
    --nesting_;
}

std::optional<Value> Mutator::any_step(const Shape& shape, bool is_first) {
    for (std::size_t draws = 0; draws < 4 * shape.steps->size(); ++draws) {
        const std::size_t which = random_.below(shape.steps->size());
        const Operation& operation = (*shape.steps)[which]->operation;
        if (is_first ? !operation.can_come_first() : !operation.can_come_later()) continue;
        Value step = typical_step(shape, which, random_.below(24), nesting_);
        vary(shape, step);
        return step;
    }
    return std::nullopt;
}

void Mutator::change_later_steps(const Shape& shape, std::vector<Value>& steps) {
    constexpr std::size_t most_steps = 48;
    const std::size_t first = shape.form == Form::Calls ? 0 : 1;
    const auto position = [&](std::size_t more) {
        return steps.begin() +
               static_cast<std::ptrdiff_t>(first + random_.below(steps.size() - first + more));
    };
    switch (steps.size() == first ? random_.below(2) : random_.below(8)) {
    case 2:
    case 3: steps.erase(position(0)); break;
    case 4: std::iter_swap(position(0), position(0)); break;
    case 5:
    case 6: {
        // Containers grow, wrap and fill up only after many calls of one kind.
        const Value model = *position(0);
        const bool are_alike = random_.one_in(2);
        for (std::size_t count = 1 + random_.below(random_.one_in(3) ? 24 : 3); count > 0; --count) {
            steps.push_back(are_alike ? model : typical_step(shape, model.block, steps.size(), nesting_));
            if (random_.one_in(4)) vary(shape, steps.back());
        }
        break;
    }
    default:
        if (std::optional<Value> step = any_step(shape, false))
            steps.insert(random_.one_in(2) ? steps.end() : position(1), std::move(*step));
    }
    if (steps.size() > most_steps) steps.resize(most_steps);
}

void Mutator::mutate_steps(const Slot& slot, Value& value) {
    const Shape& shape = *slot.shape;
    const bool may_spell_out =
        !shape.is_made_only && shape.form != Form::Calls && (may_invent_ || !shape.is_meant_to_be_made);
    if (!value.is(ValueKind::Steps)) {
        if (slot.path.size + 4U > slot.path.steps.size()) return;
        // A struct that has proved its worth can be given to an initialiser.
        if (value.items.size() == 1 && random_.one_in(2)) {
            value.kind = ValueKind::Steps;
            return change_later_steps(shape, value.items);
        }
        if (std::optional<Value> maker = any_step(shape, true))
            value = {.kind = ValueKind::Steps, .items = {std::move(*maker)}};
        return;
    }
    const std::size_t choice = shape.form == Form::Calls ? 16 : random_.below(20);
    const Value* other = choice == 4 && nesting_ == 0 && !archive_.entries().empty()
                             ? slot.path.in(random_.among(archive_.entries()).point)
                             : nullptr;
    if (other != nullptr && other->is(ValueKind::Steps)) {
        value = *other;
    } else if (choice < 2) {
        if (std::optional<Value> maker = any_step(shape, true)) value.items.front() = std::move(*maker);
    } else if (choice == 2 && may_spell_out) {
        value = typical_block(shape, slot.ordinal);
    } else if (choice == 3 && shape.may_be_null) {
        value = {};
    } else if (choice == 5 && may_spell_out && shape.form == Form::Single &&
               value.items.front().is(ValueKind::Step)) {
        give_fields_first(
            shape, value.items,
            random_.one_in(3) ? zero_value(shape.part(0)) : typical_block(shape, slot.ordinal).items.front());
    } else {
        change_later_steps(shape, value.items);
    }
}

}  // namespace assay
