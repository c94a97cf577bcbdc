#include "search/polish.h"

#include <span>

#include "model/comparison.h"
#include "search/shrinker.h"

namespace assay {
namespace {

class RowPolisher {
public:
    RowPolisher(Trials& trials, const Entry& entry, Goal goal)
        : trials_(trials), space_(trials.space()), entry_(entry), goal_(goal), point_(entry.point) {}

    Value run(std::uint64_t effort) && {
        enliven();
        drop_needless_state();
        std::size_t least = liveliness(point_);
        const std::uint64_t last_cost = trials_.cost() + effort;
        const auto holds = [&](Value& changed) {
            if ((entry_.is_fair && !has_fair_numbers(changed)) ||
                (!entry_.is_invented && space_.is_invented(changed)))
                return false;
            const std::size_t now = liveliness(changed);
            if (now == 0 || now < least) return false;
            least = now;
            return true;
        };
        point_ = shrink(space_, std::move(point_), holds, [&] { return trials_.cost() > last_cost; });
        drop_needless_state();
        enliven_answers();
        return std::move(point_);
    }

private:
    /// The outputs, if the call is sound and reaches the goal.
    std::optional<Value> outputs_of(Value& point) {
        if (!trials_.call(point, true).completed() || current_trace.hits[goal_] == 0) return std::nullopt;
        std::optional<Value> outputs = trials_.outputs(point);
        return trials_.double_check(point).completed() && current_trace.hits[goal_] != 0 ? outputs
                                                                                         : std::nullopt;
    }

    /// A dull result, or an output that is not written, would hide many faults. 0 if the point will not do at
    /// all.
    std::size_t liveliness(Value& point) {
        constexpr std::size_t most_counted = 4;
        const std::optional<Value> outputs = outputs_of(point);
        if (!outputs) return 0;
        const Value* result = outputs->find(channel::result);
        const bool returns_zero = result != nullptr && is_blank(*result);
        const auto written =
            static_cast<std::size_t>(std::ranges::count_if(outputs->names, [](const std::string& name) {
                return name != channel::error_number && name != channel::standard_error;
            }));
        return 1 + (2 * std::min(written, most_counted)) + (returns_zero ? 0 : 1) +
               (trials_.has_dull_result() ? 0 : 2);
    }

    /// Tries other numbers in a row whose result is dull.
    void enliven() {
        constexpr std::size_t most_slots = 32;
        if (entry_.is_lively) return;
        const std::size_t before = liveliness(point_);
        const std::vector<Slot> slots = slots_of(space_.shape(), point_);
        for (const Slot& slot : std::span(slots).first(std::min(slots.size(), most_slots))) {
            if (slot.shape->form != Form::Number || slot.is_answer ||
                slot.path.steps[0] >= space_.parameter_count() || !slot.shape->type->enumerators.empty())
                continue;
            for (const long double number : {7.0L, -7.0L, 100.0L}) {
                Value other = point_;
                Dial{slot}.set(other, number);
                if (liveliness(other) <= before) continue;
                point_ = std::move(other);
                return;
            }
        }
    }

    /// An answer of zero would hide what is computed from it, even where no branch depends on that.
    void enliven_answers() {
        constexpr std::size_t most_slots = 48;
        trials_.call(point_);
        space_.fit_to_last_call(point_);
        std::vector<Slot> slots = slots_of(space_.shape(), point_);
        std::erase_if(slots, [&](const Slot& slot) {
            return !slot.is_answer || slot.shape->form != Form::Number ||
                   slot.shape->type->kind == TypeKind::Enum || !is_blank(*slot.path.in(point_));
        });
        slots.resize(std::min(slots.size(), most_slots));
        std::optional<Value> before = slots.empty() ? std::nullopt : outputs_of(point_);
        const std::vector<Goal> goals = current_trace.reached;
        for (std::size_t index = 0; before && index < slots.size(); ++index) {
            Value other = point_;
            Dial{slots[index]}.set(other, 47 + static_cast<long double>(index));
            std::optional<Value> after = outputs_of(other);
            if (!after || current_trace.reached != goals || matches(*before, *after)) continue;
            point_ = std::move(other);
            before = std::move(after);
        }
    }

    /// A row sets only the state that makes a difference. It leaves a value other than zero alone if it can,
    /// so that a change to that value is noticed.
    void drop_needless_state() {
        for (std::size_t input = space_.parameter_count(); input < point_.items.size(); ++input) {
            if (space_.is_initial(point_, input)) continue;
            Value plainer = point_;
            plainer.items[input] = space_.initial(input);
            const std::optional<Value> before = outputs_of(point_);
            const std::optional<Value> after = outputs_of(plainer);
            const Input& state = space_.inputs()[input];
            const bool starts_at_zero = state.role == Role::Global && is_blank(space_.initial(input));
            if (after && (!starts_at_zero || !before || is_same_but_for(*before, *after, state.name)))
                point_ = std::move(plainer);
        }
    }

    /// Whether the outputs agree in all but the new value of `name`.
    static bool is_same_but_for(const Value& before, Value after, const std::string& name) {
        for (std::size_t index = 0; index < after.names.size(); ++index) {
            if (after.names[index] == name && before.find(name) != nullptr)
                after.items[index] = *before.find(name);
        }
        return matches(before, after);
    }

    /// Pointers that the call does not follow may become null, but a number must stay one that a caller would
    /// pass.
    bool has_fair_numbers(const Value& point) const {
        for (std::size_t input = 0; input < space_.parameter_count(); ++input) {
            const Shape& shape = space_.shape().part(input);
            if (shape.type->is_number() && !is_fair(shape, point.items[input])) return false;
            if (shape.form == Form::Length && point.items[input].integer < 0) return false;
        }
        return true;
    }

    Trials& trials_;
    const InputSpace& space_;
    const Entry& entry_;
    Goal goal_;
    Value point_;
};

}  // namespace

Value polish_row(Trials& trials, const Entry& entry, Goal goal, std::uint64_t effort) {
    return RowPolisher(trials, entry, goal).run(effort);
}

Value polish_mishap(Trials& trials, std::uint64_t site, const Mishap& mishap, std::uint64_t effort) {
    const InputSpace& space = trials.space();
    const std::uint64_t last_cost = trials.cost() + effort;
    const auto holds = [&](Value& changed) {
        const Stop stop = trials.call(changed);
        return (mishap.is_doubtful || (!stop.may_be_misuse && !trials.is_doubtful(changed))) &&
               trials.site_of(stop.completed() ? trials.double_check(changed) : stop, changed) == site &&
               trials.is_fair_on_both_sides(changed);
    };
    Value point = mishap.point;
    for (std::size_t input = space.parameter_count(); input < point.items.size(); ++input) {
        Value plainer = point;
        plainer.items[input] = space.initial(input);
        if (holds(plainer)) point = std::move(plainer);
    }
    return shrink(space, std::move(point), holds, [&] { return trials.cost() > last_cost; });
}

}  // namespace assay
