#include "search/trials.h"

#include <csignal>

#include "support/hash.h"
#include "worker/stand_ins.h"

namespace assay {
namespace {

// What a call and a caught fault cost beside the steps of the code.
constexpr std::uint64_t cost_of_call = 100;
constexpr std::uint64_t cost_of_fault = 400;

std::string trouble_of(const Stop& stop) {
    if (stop.signal == SIGILL || stop.signal == SIGTRAP) return "has undefined behaviour";
    return stop.signal != 0 && stop.signal != SIGSYS ? "crashes" : stop.describe();
}

/// The first site of the loop that ran most.
Goal hottest_site() {
    std::uint32_t most = 0;
    for (const Goal goal : current_trace.reached) most = std::max(most, current_trace.hits[goal]);
    Goal hottest = 0;
    bool is_loop = false;
    for (const Goal goal : current_trace.reached) {
        const Site& site = *current_trace.sites[goal];
        if (current_trace.hits[goal] + 1 < most || is_loop) continue;
        hottest = site.first_goal % current_trace.own_goals;
        is_loop = site.kind == SiteKind::Loop || site.kind == SiteKind::Step;
    }
    return hottest;
}

}  // namespace

Trials::Trials(Executor& executor, const InputSpace& space, const std::vector<Goal>& wanted,
               std::uint64_t most_tries)
    : executor_(executor),
      space_(space),
      archive_(current_trace, wanted, executor.subject().words),
      call_{.inputs = space.inputs()},
      most_tries_(most_tries) {}

Stop Trials::run(Value& point, const Conditions& conditions) {
    call_.values.items.swap(point.items);
    Stop stop = executor_.run(call_, conditions);
    call_.values.items.swap(point.items);
    cost_ += cost_of_call + current_trace.steps + (stop.signal != 0 ? cost_of_fault : 0);
    return stop;
}

Stop Trials::call(Value& point, bool is_observed, Guarded side) {
    normalise(space_.shape(), point);
    side_ = side;
    return run(point, {.side = side, .is_observed = is_observed, .step_limit = step_limit_});
}

Stop Trials::double_check(Value& point) {
    if (std::optional<Stop> leak = executor_.leak()) return *leak;
    return run(point, {.side = side_ == Guarded::End ? Guarded::Start : Guarded::End,
                       .is_observed = false,
                       .step_limit = step_limit_});
}

std::optional<Value> Trials::outputs(Value& point) {
    call_.values.items.swap(point.items);
    const std::uint64_t steps = current_trace.steps;
    std::optional<Value> outputs = executor_.outputs(call_);
    cost_ += current_trace.steps - steps;
    call_.values.items.swap(point.items);
    return outputs;
}

void Trials::attempt(Value& point) {
    if (is_spent()) return current_trace.reset(step_limit_);
    ++tries_;
    Stop stop = call(point, false, is_guarding_starts_ ? Guarded::Start : Guarded::End);
    const bool is_lively = stop.completed() && !has_dull_result();
    space_.fit_to_last_call(point);
    const bool is_invented = space_.is_invented(point);
    bool is_novel = archive_.is_novel(stop.completed(), is_lively, is_invented);
    if (is_novel && stop.completed()) {
        stop = double_check(point);
        is_novel = archive_.is_novel(stop.completed(), is_lively, is_invented);
    }
    if (is_novel) {
        const auto is_new = [&](Goal goal) {
            if (!stop.completed()) return !archive_.was_reached(goal);
            return !archive_.is_covered(goal) ||
                   (is_lively && archive_.is_wanted(goal) && !archive_.is_covered_lively(goal));
        };
        for (const Goal goal : current_trace.reached) {
            if (!is_new(goal)) continue;
            cost_at_progress_ = cost_;
            if (archive_.is_wanted(goal)) cost_at_wanted_progress_ = cost_;
        }
        archive_.add({.point = point,
                      .complexity = complexity(point),
                      .is_sound = stop.completed(),
                      .is_fair = is_fair(space_.shape(), point),
                      .is_invented = is_invented,
                      .is_lively = is_lively && stop.completed()});
        if (stop.ending == Ending::TimedOut) too_slow_.push_back(point);
    }
    last_ending_ = stop.ending;
    archive_.measure(point);
    if (!stop.completed()) file_mishap(stop, point);
}

bool Trials::is_input_to_blame(const Stop& stop, const Value& point) const {
    constexpr std::uintptr_t null_page = 4096;
    if (stop.signal != SIGSEGV) return false;
    if (stop.instruction == 0) return true;  // It called a function pointer that was left null.
    if (const Block* block = Executor::overrun_block(stop))
        return block->input && space_.is_guessed(point, block->input);
    if (stop.accessed < null_page && space_.has_tokens(point)) return true;
    const bool is_null = stop.accessed != 0 && stop.accessed < null_page;
    return !is_null && !stop.is_on_stack && space_.is_guessed(point, std::nullopt);
}

std::optional<std::uint64_t> Trials::site_of(const Stop& stop, const Value& point) const {
    if (stop.completed() || stop.ending == Ending::TooLarge || stop.ending == Ending::Unfit)
        return std::nullopt;
    if (stop.ending == Ending::Blocked) return hash_of(stop.describe());
    if (is_input_to_blame(stop, point) || !is_fair(space_.shape(), point)) return std::nullopt;
    return stop.ending == Ending::TimedOut ? ~std::uint64_t{hottest_site()}
                                           : executor_.code().offset_of(stop.instruction);
}

bool Trials::is_fair_on_both_sides(Value& point) {
    const auto is_fair_on = [&](Guarded side) { return !is_input_to_blame(call(point, false, side), point); };
    return is_fair_on(Guarded::Start) && is_fair_on(Guarded::End);
}

bool Trials::is_doubtful(const Value& point) const {
    const Subject& subject = executor_.subject();
    const auto was_called = [&](std::uint32_t stub) {
        return subject.unit.stubs[stub].is_loose && executor_.world().answered(stub) != 0;
    };
    const bool lacks_memory =
        allocation_count.failing != 0 && allocation_count.made >= allocation_count.failing;
    // Nothing says which member of a union its tag stands for.
    const auto has_union = [&](const Member& parameter) {
        const Types& types = subject.unit.types;
        const Type& type = types[parameter.type];
        const Type& object = type.kind == TypeKind::Pointer ? types[type.element] : type;
        return std::ranges::any_of(object.fields, [&](const Member& field) {
            return field.union_end != 0 || !types[field.type].overlays.empty();
        });
    };
    if (!has_steps(point) && std::ranges::any_of(subject.function().parameters, has_union)) return true;
    return lacks_memory || space_.is_invented(point) || space_.sets_globals(point) ||
           std::ranges::any_of(subject.stubs, was_called);
}

void Trials::file_mishap(const Stop& stop, Value& point) {
    if (first_trouble_.empty())
        first_trouble_ = stop.signal == SIGSEGV && space_.has_tokens(point)
                             ? "needs an object that no given source makes"
                             : trouble_of(stop);
    // What goes wrong in an earlier call, or is doubtful in a callee, is left to that function's own search.
    const Subject& subject = executor_.subject();
    if (current_trace.shift != 0 && stop.ending != Ending::Blocked) return;
    const bool is_own =
        current_trace.last < current_trace.own_goals &&
        (archive_.is_wanted(current_trace.last) ||
         current_trace.sites[current_trace.last]->function == subject.unit.owner_of(subject.function_index));
    if (!is_own && stop.ending != Ending::Blocked && (subject.function().is_static || is_doubtful(point)))
        return;
    const std::optional<std::uint64_t> site = site_of(stop, point);
    if (!site) return;
    const auto known = mishaps_.find(*site);
    // Shrinking will do the rest.
    constexpr std::size_t most_compared = 200;
    if (known != mishaps_.end() && ++known->second.repeats > most_compared &&
        (!known->second.is_doubtful || stop.may_be_misuse || is_doubtful(point)))
        return;
    const std::size_t size = complexity(point);
    const bool has_doubt = stop.may_be_misuse || is_doubtful(point);
    if (known != mishaps_.end() &&
        std::pair(known->second.is_doubtful, known->second.complexity) <= std::pair(has_doubt, size))
        return;
    if (is_fair_on_both_sides(point))
        mishaps_[*site] = {point,          size,      stop,
                           hottest_site(), has_doubt, known != mishaps_.end() ? known->second.repeats : 0};
}

bool Trials::allow_more_steps() {
    constexpr std::uint64_t growth = 20;
    constexpr std::uint64_t highest_limit = 8'000'000;
    const auto is_too_slow = [](const auto& mishap) { return mishap.second.stop.ending == Ending::TimedOut; };
    const bool is_first = step_limit_ * growth * growth <= highest_limit;
    std::vector<Value> points = std::exchange(too_slow_, {});
    const bool is_worthwhile = !points.empty() || (is_first && std::ranges::any_of(mishaps_, is_too_slow));
    if (!is_worthwhile || step_limit_ >= highest_limit) return false;
    step_limit_ *= growth;
    const std::uint64_t progress_before = cost_at_progress_;
    for (Value& point : points) {
        attempt(point);
        const bool opens_goals =
            std::ranges::any_of(current_trace.reached, [&](Goal goal) { return !archive_.is_covered(goal); });
        if (last_ending_ == Ending::TimedOut && opens_goals && too_slow_.size() < 4)
            too_slow_.push_back(point);
    }
    if (cost_at_progress_ != progress_before) return true;
    // Where nothing came of it, a short look is enough.
    if (is_first) cost_at_progress_ += (cost_ - cost_at_progress_) / 8;
    return is_first || !too_slow_.empty();
}

}  // namespace assay
