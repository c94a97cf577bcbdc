#include "search/harvest.h"

#include <algorithm>
#include <set>

#include "model/comparison.h"
#include "search/shrinker.h"

namespace assay {
namespace {

/// A call that takes more steps than this is held never to end.
constexpr std::uint64_t steps_of_a_hang = 100'000'000;

bool has_all(const std::vector<Goal>& goals) {
    return std::ranges::all_of(goals, [](Goal goal) { return current_trace.hits[goal] != 0; });
}

/// A result of zero, or an output that is not written, would hide many faults.
std::size_t liveliness(const Value& outputs) {
    const Value* result = outputs.find(channel::result);
    const bool is_dull = result != nullptr && !result->is_block() && result->items.empty() && result->integer == 0 && result->real == 0;
    return outputs.items.size() - (is_dull ? 1 : 0);
}

class Harvester {
public:
    Harvester(Trials& trials, std::uint64_t effort) : trials_(trials), space_(trials.space()), effort_(effort) {}

    Harvest run() && {
        for (const Entry& entry : trials_.archive().entries()) {
            if (!entry.is_sound) continue;
            sound_.push_back(&entry);
            std::ranges::copy_if(entry.goals, std::inserter(open_, open_.end()), [&](Goal goal) { return trials_.archive().is_wanted(goal); });
        }
        if (sound_.empty()) harvest_.trouble = trials_.first_trouble();
        for (const bool only_fair : {true, false}) {
            while (const Entry* entry = best_entry(only_fair)) propose(*entry);
        }
        for (const auto& [site, mishap] : trials_.mishaps()) report(site, mishap);
        return std::move(harvest_);
    }

private:
    std::vector<Goal> open_among(const std::vector<Goal>& goals) const {
        std::vector<Goal> found;
        std::ranges::copy_if(goals, std::back_inserter(found), [&](Goal goal) { return open_.contains(goal); });
        return found;
    }

    const Entry* best_entry(bool only_fair) {
        const Entry* best = nullptr;
        std::size_t most = 0;
        for (const Entry* entry : sound_) {
            const std::size_t gain = entry->is_fair || !only_fair ? open_among(entry->goals).size() : 0;
            if (gain > most || (gain == most && best != nullptr && entry->complexity < best->complexity)) std::tie(best, most) = std::pair(entry, gain);
        }
        return best;
    }

    /// The outputs, if the call is sound and has the goals.
    std::optional<Value> outputs_with(Value& point, const std::vector<Goal>& goals) {
        if (!trials_.call(point, true).completed() || !has_all(goals)) return std::nullopt;
        std::optional<Value> outputs = trials_.outputs(point);
        return trials_.double_check(point).completed() && has_all(goals) ? outputs : std::nullopt;
    }

    /// A row sets only the state that makes a difference. It leaves a value other than zero alone if it can,
    /// so that a change to that value is noticed.
    void drop_needless_state(Value& point, const std::vector<Goal>& goals) {
        for (std::size_t input = space_.parameter_count(); input < point.items.size(); ++input) {
            Value plainer = point;
            plainer.items[input] = space_.initial(input);
            if (are_equal(plainer, point)) continue;
            const std::optional<Value> before = outputs_with(point, goals);
            const std::optional<Value> after = outputs_with(plainer, goals);
            const bool is_zero = space_.inputs()[input].role == Role::Global && are_equal(space_.initial(input), zero_value(space_.shape().part(input)));
            if (after && (!is_zero || !before || is_same_but_for(*before, *after, space_.inputs()[input].name))) point = std::move(plainer);
        }
    }

    /// Whether the outputs agree, or differ only in that `name` is written too.
    static bool is_same_but_for(const Value& before, Value after, const std::string& name) {
        if (before.find(name) != nullptr && after.find(name) == nullptr) return false;
        for (std::size_t index = 0; index < after.names.size(); ++index) {
            if (after.names[index] == name && before.find(name) != nullptr) after.items[index] = *before.find(name);
        }
        return matches(before, after);
    }

    /// Tries other numbers in a row whose result is zero.
    void enliven(Value& point, const std::vector<Goal>& goals) {
        constexpr std::size_t most_slots = 32;
        const std::optional<Value> outputs = outputs_with(point, goals);
        if (!outputs || liveliness(*outputs) == outputs->items.size()) return;
        const std::vector<Slot> slots = slots_of(space_.shape(), point);
        for (const Slot& slot : std::span(slots).first(std::min(slots.size(), most_slots))) {
            if (slot.shape->form != Form::Number || !slot.shape->type->enumerators.empty()) continue;
            for (const long double number : {7.0L, -7.0L, 100.0L}) {
                Value other = point;
                Dial{slot}.set(other, number);
                if (liveliness(outputs_with(other, goals).value_or(Value::record())) <= liveliness(*outputs)) continue;
                point = std::move(other);
                return;
            }
        }
    }

    void propose(const Entry& entry) {
        const std::vector<Goal> goals = open_among(entry.goals);
        Value point = entry.point;
        enliven(point, goals);
        drop_needless_state(point, goals);
        std::size_t least_lively = liveliness(outputs_with(point, goals).value_or(Value::record()));
        const std::uint64_t last_cost = trials_.cost() + effort_;
        const auto holds = [&](Value& changed) {
            const std::optional<Value> outputs = trials_.cost() < last_cost ? outputs_with(changed, goals) : std::nullopt;
            if (!outputs || liveliness(*outputs) < least_lively || (entry.is_fair && !has_fair_parameters(changed))) return false;
            least_lively = liveliness(*outputs);
            return true;
        };
        point = shrink(space_, std::move(point), holds);
        drop_needless_state(point, goals);
        trials_.call(point);
        harvest_.candidates.push_back({space_.stored(point), current_trace.reached});
        for (const Goal goal : goals) open_.erase(goal);
        for (const Goal goal : current_trace.reached) open_.erase(goal);
        for (const Goal goal : goals) add_spares(goal);
    }

    /// Pointers that the call does not follow may become null, but a number must stay one that a caller would pass.
    bool has_fair_parameters(const Value& point) const {
        for (std::size_t input = 0; input < space_.parameter_count(); ++input) {
            const Shape& shape = space_.shape().part(input);
            if (shape.type->is_number() && !is_fair(shape, point.items[input])) return false;
            if (shape.form == Form::Length && point.items[input].integer < 0) return false;
        }
        return true;
    }

    void add_spares(Goal goal) {
        constexpr std::size_t spares_per_goal = 3;
        std::size_t count = 0;
        for (const Entry* entry : sound_) {
            if (!contains(entry->goals, goal)) continue;
            if (spared_.insert(entry).second) harvest_.spares.push_back({space_.stored(entry->point), entry->goals});
            if (++count == spares_per_goal) break;
        }
    }

    Stop call_fully(Value& point) {
        const Stop stop = trials_.call(point);
        return stop.completed() ? trials_.double_check(point) : stop;
    }

    void report(std::uint64_t site, const Mishap& mishap) {
        const std::uint64_t last_cost = trials_.cost() + effort_;
        const auto holds = [&](Value& changed) { return trials_.cost() < last_cost && trials_.site_of(call_fully(changed), changed) == site; };
        Value point = mishap.point;
        for (std::size_t input = space_.parameter_count(); input < point.items.size(); ++input) {
            Value plainer = point;
            plainer.items[input] = space_.initial(input);
            if (holds(plainer)) point = std::move(plainer);
        }
        point = shrink(space_, std::move(point), holds);
        Observation observation{.ending = mishap.stop.ending, .detail = mishap.stop.describe()};
        if (mishap.stop.ending == Ending::TimedOut) {
            const std::uint64_t usual_limit = trials_.step_limit();
            trials_.set_step_limit(steps_of_a_hang);
            const Stop stop = trials_.call(point);
            trials_.set_step_limit(usual_limit);
            if (stop.completed() || stop.ending == Ending::TooLarge) return;
            observation = {.ending = stop.ending, .detail = stop.describe(), .goals = {mishap.hottest}};
        } else if (mishap.stop.ending != Ending::Blocked) {
            observation.address = site;
        }
        harvest_.incidents.push_back({space_.stored(point), std::move(observation)});
    }

    Trials& trials_;
    const InputSpace& space_;
    std::uint64_t effort_;
    std::vector<const Entry*> sound_;
    std::set<const Entry*> spared_;
    std::set<Goal> open_;
    Harvest harvest_;
};

}  // namespace

Harvest gather_harvest(Trials& trials, std::uint64_t effort) {
    const std::uint64_t cost = trials.cost();
    Harvest harvest = Harvester(trials, effort).run();
    trials.set_cost(cost);
    return harvest;
}

}  // namespace assay
