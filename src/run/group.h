#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/observation.h"
#include "model/outcome.h"
#include "model/unit.h"
#include "run/supervisor.h"

namespace assay {

struct TracedBatch {
    Batch batch;
    const Unit* unit = nullptr;  ///< What the goals refer to.
};

/// Independent tests that share a build. This is all that the runner knows of any kind of test.
/// After `build`, several threads may use a group at once.
class Group {
public:
    Group() = default;
    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;
    Group(Group&&) = delete;
    Group& operator=(Group&&) = delete;
    virtual ~Group() = default;

    virtual std::size_t size() const = 0;
    virtual std::string id(std::size_t test) const = 0;
    virtual Description describe(std::size_t test) const = 0;

    /// Equal for groups that wait for the same build.
    virtual std::string build_name() const = 0;
    virtual Result<> build() = 0;
    /// The judgement of a test that cannot be run against what was built.
    virtual std::optional<Judgement> judge_unrunnable(std::size_t test) const = 0;
    virtual Batch batch(std::vector<std::size_t> tests, unsigned repeat) const = 0;
    virtual Judgement judge(std::size_t test, const Observation& observation) const = 0;

    /// Builds with probes, so that observations name the goals that each test reached.
    virtual Result<TracedBatch> traced_batch(std::vector<std::size_t> tests) = 0;
};

}  // namespace assay
