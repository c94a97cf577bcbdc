#include "run/worker_group.h"

#include "support/interrupt.h"

namespace assay {

void WorkerGroup::execute(const std::vector<std::size_t>& tests, unsigned repeat, const RunOptions& options,
                          const Observer& observe) {
    supervise(batch(tests, repeat), options.timeout, observe, interrupted);
}

Result<Tracing> WorkerGroup::trace(std::vector<std::size_t> tests, const RunOptions& options) {
    const TracedBatch traced = TRY(traced_batch(std::move(tests)));
    Tracing tracing;
    std::map<Goal, Goal> numbers;
    for (auto& [goal, branch] : branches_of(*traced.unit)) {
        numbers.emplace(goal, static_cast<Goal>(tracing.branches.size()));
        tracing.branches.push_back(std::move(branch));
    }
    tracing.observe = [traced, numbers, timeout = options.timeout](const Observer& observe) {
        supervise(traced.batch, timeout, [&](std::size_t index, Observation observation) {
            std::erase_if(observation.goals, [&](Goal goal) { return !numbers.contains(goal); });
            for (Goal& goal : observation.goals) goal = numbers.at(goal);
            observe(index, std::move(observation));
        });
    };
    return tracing;
}

}  // namespace assay
