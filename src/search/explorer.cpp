#include "search/explorer.h"

#include <set>

#include "worker/stand_ins.h"

namespace assay {

namespace {

/// Each way to make an argument, and each call after the likeliest, with the function that is new in it.
std::vector<std::pair<std::uint32_t, Value>> points_with_each_step(const InputSpace& space) {
    std::vector<std::pair<std::uint32_t, Value>> points;
    const Value plain = space.plain_point();
    for (const Slot& slot : slots_of(space.shape(), plain)) {
        if (slot.path.size != 1 || slot.shape->steps == nullptr) continue;
        for (std::size_t which = 0; which < slot.shape->steps->size(); ++which) {
            const Operation& operation = (*slot.shape->steps)[which]->operation;
            Value& steps = *slot.path.in(points.emplace_back(operation.function, plain).second);
            steps = {.kind = ValueKind::Steps};
            if (slot.shape->form != Form::Calls && operation.can_come_later())
                steps.items.push_back(typical_step(*slot.shape, 0, slot.ordinal));
            steps.items.push_back(typical_step(*slot.shape, which, slot.ordinal + 1));
        }
    }
    return points;
}

bool spell_out_arguments(const InputSpace& space, Value& point, bool is_initialised) {
    bool has_changed = false;
    for (std::size_t index = 0; index < space.parameter_count(); ++index) {
        const Shape& shape = space.shape().part(index);
        Value& argument = point.items[index];
        if (!argument.is(ValueKind::Steps) || shape.is_made_only || shape.form != Form::Single) continue;
        if (is_initialised)
            give_fields_first(shape, argument.items, typical_block(shape, index).items.front());
        if (!is_initialised) argument = typical_block(shape, index);
        has_changed = true;
    }
    return has_changed;
}

}  // namespace

void Explorer::borrow(const Loan& loan) {
    constexpr std::size_t most_places = 3;
    const InputSpace& space = trials_.space();
    std::vector<Value> hosts = {space.plain_point()};
    for (auto& [function, point] : points_with_each_step(space)) {
        if (function == loan.function) hosts.push_back(std::move(point));
    }
    for (Value& host : hosts) {
        trials_.attempt(host);
        std::vector<Slot> places = slots_of(space.shape(), host);
        std::erase_if(places, [&](const Slot& slot) {
            return !slot.shape->is_resizable() || slot.shape->is_output_buffer() ||
                   !slot.path.in(host)->is(ValueKind::Bytes);
        });
        places.resize(std::min(places.size(), most_places));
        for (const Slot& place : places) {
            for (const std::string& text : loan.texts) {
                Value point = host;
                place.path.in(point)->bytes = text;
                trials_.attempt(point);
            }
        }
    }
}

void Explorer::begin(const Strings& rows) {
    const InputSpace& space = trials_.space();
    std::vector<Value> points = {typical_value(space.shape(), 0), space.plain_point()};
    for (const std::string& row : rows) {
        if (std::optional<Value> point = space.point_of(row)) points.push_back(std::move(*point));
    }
    // Zeros satisfy most invariants of a struct, and long blocks most guesses at a size.
    for (const std::size_t count : {0UL, 4UL, 40UL}) {
        Value& point = points.emplace_back(space.plain_point());
        for (const Slot& slot : slots_of(space.shape(), point)) {
            if (slot.shape->form == Form::Number && (count == 0 || slot.depth != 0)) Dial{slot}.set(point, 0);
            if (slot.shape->is_resizable())
                Dial{slot, Dial::Kind::Count}.set(point, static_cast<long double>(count));
        }
    }
    for (auto& [function, point] : points_with_each_step(space)) points.push_back(std::move(point));
    for (Value& point : points) trials_.attempt(point);
    // What is called an initialiser may set only a part of its object.
    if (std::ranges::none_of(trials_.archive().entries(), &Entry::is_sound)) mutator_.allow_invention();
    for (const bool is_initialised : {true, false}) {
        Value point = space.plain_point();
        if (spell_out_arguments(space, point, is_initialised)) invented_.push_back(std::move(point));
    }
}

void Explorer::advance() {
    const std::uint64_t before = trials_.cost();
    // Objects are made up only once calls have stopped making new ones.
    constexpr std::uint64_t patience_with_calls = 300'000;
    if (before - trials_.cost_at_wanted_progress() > patience_with_calls) mutator_.allow_invention();
    if (mutator_.may_invent()) {
        for (Value& point : std::exchange(invented_, {})) trials_.attempt(point);
    }
    // Solving pays early. What is left after that is mostly out of reach, or found only by chance.
    constexpr std::uint64_t early = 3'000'000;
    const bool is_solvers_turn = before < early ? solving_cost_ <= 4 * shaking_cost_
                                                : 2 * solving_cost_ <= shaking_cost_ + (2 * early);
    if (is_solvers_turn && solver_.attempt_next()) {
        solving_cost_ += trials_.cost() - before;
    } else if (turning_cost_ <= shaking_cost_ && turn_next_entry()) {
        turning_cost_ += trials_.cost() - before;
    } else {
        shake();
        shaking_cost_ += trials_.cost() - before;
    }
}

void Explorer::add_turns(const Event& event, const std::vector<Slot>& slots, const Value& point,
                         std::vector<Change>& changes) {
    const Site& site = *current_trace.sites[event.site];
    const Goal outcomes = outcome_count(site);
    if (outcomes < 2) return;
    const Goal other =
        event.site +
        ((event.goal - event.site + 1 + static_cast<Goal>(random_.below(outcomes - 1))) % outcomes);
    add_substitutions(site, distance_to(site, other, event), slots, point, changes);
}

/// Each call that can fail, and each allocation, fails once.
void Explorer::add_failures(const std::vector<Slot>& slots, std::vector<Change>& changes) {
    constexpr std::size_t most_failures = 40;
    std::vector<Change> failures;
    for (const Slot& slot : slots) {
        if (slot.is_answer && slot.shape->type->spelling == "errno") failures.emplace_back(Turn{{slot}, EIO});
        if (slot.path.size != 1 ||
            trials_.space().inputs()[slot.path.steps[0]].role != Role::FailingAllocation)
            continue;
        for (std::uint64_t number = 1; number <= std::min<std::uint64_t>(allocation_count.made, 255);
             ++number)
            failures.emplace_back(Turn{{slot}, static_cast<long double>(number)});
    }
    random_.sample(failures, most_failures);
    append(changes, failures);
}

bool Explorer::turn_next_entry() {
    constexpr std::size_t most_events = 48;
    constexpr std::size_t most_changes = 96;
    if (turned_entries_ == trials_.archive().entries().size()) return false;
    Value parent = trials_.archive().entries()[turned_entries_++].point;
    trials_.attempt(parent);
    const std::vector<Slot> slots = slots_of(trials_.space().shape(), parent);
    std::vector<Change> changes;
    std::set<std::tuple<Goal, std::uint64_t, std::uint64_t>> seen;
    // The last decisions are those that ended the call.
    const Log& log = current_trace.log;
    for (auto event = log.events.rbegin(); event != log.events.rend() && seen.size() < most_events; ++event) {
        if (current_trace.sites[event->site]->operands == Operands::Pointer) continue;
        if (seen.emplace(event->site, event->left, event->right).second)
            add_turns(*event, slots, parent, changes);
    }
    random_.sample(changes, most_changes);
    for (const TextEvent& text : log.texts) add_substitutions(text, random_.bits(), slots, parent, changes);
    random_.sample(changes, 2 * most_changes);
    add_failures(slots, changes);
    const std::uint64_t last_cost = trials_.cost() + (10 * trials_.step_limit());
    Value point;
    for (const Change& change : changes) {
        copy_into(point, parent);
        apply_change(change, point);
        trials_.attempt(point);
        if (trials_.cost() > last_cost) break;
    }
    return true;
}

/// Of a few entries, the one with the rarest goal, or else the simplest.
const Entry& Explorer::choose_parent() {
    const std::vector<Entry>& entries = trials_.archive().entries();
    entries_by_goal_.resize(current_trace.sites.size());
    for (; counted_entries_ < entries.size(); ++counted_entries_) {
        for (const Goal goal : entries[counted_entries_].goals) ++entries_by_goal_[goal];
    }
    const auto burden = [&](const Entry& entry) {
        std::size_t rarest = entries.size();
        for (const Goal goal : entry.goals) rarest = std::min<std::size_t>(rarest, entries_by_goal_[goal]);
        return rarest * (entry.complexity + 100) * (entry.is_sound ? 1 : 4);
    };
    const Entry* best = &random_.among(entries);
    for (std::size_t draws = random_.below(4); draws > 0; --draws) {
        const Entry& other = random_.among(entries);
        if (burden(other) < burden(*best)) best = &other;
    }
    return *best;
}

void Explorer::shake() {
    // Each parent gets the same effort, so one that is quick to run gets many tries.
    constexpr unsigned least_tries = 6;
    constexpr unsigned most_tries = 200;
    constexpr std::uint64_t effort = 40'000;
    Value parent =
        trials_.archive().entries().empty() ? trials_.space().plain_point() : choose_parent().point;
    trials_.attempt(parent);
    if (mutator_.may_invent() && !trials_.is_spent() && random_.one_in(2) &&
        trials_.space().spell_out_last_objects(parent))
        trials_.attempt(parent);
    const Log log = current_trace.log;
    const std::vector<Slot> slots = slots_of(trials_.space().shape(), parent);
    const std::uint64_t first_cost = trials_.cost();
    std::vector<Change> changes;
    Value point;
    for (unsigned count = 0;
         count < most_tries &&
         trials_.cost() - first_cost < (count < least_tries ? 4 * trials_.step_limit() : effort);
         ++count) {
        copy_into(point, parent);
        changes.clear();
        if (!log.events.empty() && random_.one_in(5))
            add_turns(random_.among(log.events), slots, point, changes);
        if (!log.texts.empty() && random_.one_in(8))
            add_substitutions(random_.among(log.texts), random_.bits(), slots, point, changes);
        if (!changes.empty()) apply_change(random_.among(changes), point);
        std::size_t mutations = changes.empty() ? 1 : 0;
        if (random_.one_in(2)) mutations = 1 + random_.below(random_.one_in(4) ? 8 : 3);
        for (std::size_t done = 0; done < mutations; ++done) mutator_.mutate(point, slots);
        trials_.guard_starts(count % 8 == 0);
        trials_.attempt(point);
    }
    trials_.guard_starts(false);
}

}  // namespace assay
