#pragma once

#include "model/unit.h"
#include "run/group.h"
#include "run/supervisor.h"

namespace assay {

struct TracedBatch {
    Batch batch;
    const Unit* unit = nullptr;  ///< What the goals refer to.
};

/// A group whose tests are calls in a worker.
class WorkerGroup : public Group {
public:
    using Group::Group;

    virtual Batch batch(std::vector<std::size_t> tests, unsigned repeat) const = 0;
    /// Builds with probes, so that observations name the goals that each test reached.
    virtual Result<TracedBatch> traced_batch(std::vector<std::size_t> tests) = 0;

    void execute(const std::vector<std::size_t>& tests, unsigned repeat, const RunOptions& options,
                 const Observer& observe) final;
    Result<Tracing> trace(std::vector<std::size_t> tests, const RunOptions& options) final;
};

}  // namespace assay
