#pragma once

#include <map>

#include "search/archive.h"
#include "search/input_space.h"

namespace assay {

/// Tries inputs, counts the cost, and files what they show. The trace of the last one is in `current_trace`.
class Trials {
public:
    Trials(Executor& executor, const InputSpace& space, const std::vector<Goal>& wanted,
           std::uint64_t most_tries);

    /// One try of the search. Normalises the point.
    void attempt(Value& point);
    /// Calls the function, and files nothing.
    Stop call(Value& point, bool is_observed = false, Guarded side = Guarded::End);
    /// Only one side of a block can be guarded at a time. Most faults are at the end.
    void guard_starts(bool is_on) { is_guarding_starts_ = is_on; }
    /// After a call that completed: whether it leaked, or crosses the other side of a block.
    Stop double_check(Value& point);
    std::optional<Value> outputs(Value& point);
    bool has_dull_result() const { return executor_.has_dull_result(); }

    /// Equal for calls that ended badly at the same place; nothing if the input is to blame.
    std::optional<std::uint64_t> site_of(const Stop& stop, const Value& point) const;

    /// A call can read past the unguarded side of a guessed block, and crash later on what it found there.
    bool is_fair_on_both_sides(Value& point);

    /// Whether the last call had an input that its callers may never give it.
    bool is_doubtful(const Value& point) const;

    bool is_spent() const { return tries_ >= most_tries_; }
    std::uint64_t tries() const { return tries_; }
    /// In steps. Unlike time, it is the same in every run.
    std::uint64_t cost() const { return cost_; }
    void set_cost(std::uint64_t cost) { cost_ = cost; }
    std::uint64_t cost_at_progress() const { return cost_at_progress_; }
    std::uint64_t cost_at_wanted_progress() const { return cost_at_wanted_progress_; }
    /// Lets calls run longer, and tries again those that ran out of steps. False if none did.
    bool allow_more_steps();
    void set_step_limit(std::uint64_t limit) { step_limit_ = limit; }
    std::uint64_t step_limit() const { return step_limit_; }

    const InputSpace& space() const { return space_; }
    Archive& archive() { return archive_; }
    const std::map<std::uint64_t, Mishap>& mishaps() const { return mishaps_; }
    /// How the first call that did not complete ended.
    const std::string& first_trouble() const { return first_trouble_; }

private:
    Stop run(Value& point, const Conditions& conditions);
    bool is_input_to_blame(const Stop& stop, const Value& point) const;
    void file_mishap(const Stop& stop, Value& point);

    Executor& executor_;
    const InputSpace& space_;
    Archive archive_;
    Call call_;
    std::map<std::uint64_t, Mishap> mishaps_;
    std::string first_trouble_;
    std::vector<Value> too_slow_;
    Ending last_ending_ = Ending::Completed;
    Guarded side_ = Guarded::End;
    bool is_guarding_starts_ = false;
    std::uint64_t most_tries_;
    std::uint64_t tries_ = 0;
    std::uint64_t cost_ = 0;
    std::uint64_t cost_at_progress_ = 0;
    std::uint64_t cost_at_wanted_progress_ = 0;
    std::uint64_t step_limit_ = 20'000;
};

}  // namespace assay
