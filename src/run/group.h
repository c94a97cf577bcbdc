#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "model/branch.h"
#include "model/observation.h"
#include "model/outcome.h"
#include "run/process.h"

namespace assay {

struct RunOptions {
    unsigned jobs = 1;
    std::optional<unsigned> repeat;  ///< If it is not given, each test has its own count.
    Seconds timeout{10};
};

/// How the runner may spread the tests of a group over its threads.
enum class Scheduling : std::uint8_t {
    Independent,
    Separate,  ///< Even the repeats of one test may run side by side.
    Sequence,  ///< A test can depend on those before it, so all are executed together.
    Own,       ///< The same, and the group keeps all the jobs busy by itself.
};

struct Tracing {
    std::vector<Branch> branches;
    /// The goals of each observation are indexes into `branches`.
    std::function<void(const Observer&)> observe;
};

/// The selected tests of one file, which share a build. This is all that the runner knows of any kind of
/// test. After `build`, several threads may use a group at once.
class Group {
public:
    explicit Group(std::size_t size) : selected_(size) { std::iota(selected_.begin(), selected_.end(), 0); }
    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;
    Group(Group&&) = delete;
    Group& operator=(Group&&) = delete;
    virtual ~Group() = default;

    std::size_t size() const { return selected_.size(); }
    /// The place of a test among all those of its file.
    std::size_t index_of(std::size_t test) const { return selected_[test]; }
    /// Keeps the tests for which `is_selected` holds.
    void select(const std::function<bool(std::size_t test)>& is_selected) {
        std::vector<std::size_t> kept;
        for (std::size_t test = 0; test < size(); ++test) {
            if (is_selected(test)) kept.push_back(selected_[test]);
        }
        selected_ = std::move(kept);
    }

    virtual bool tests_source(const std::filesystem::path& /*source*/) const { return false; }
    virtual Scheduling scheduling() const { return Scheduling::Independent; }
    virtual unsigned repeats(std::size_t /*test*/, std::optional<unsigned> asked) const {
        return asked.value_or(1);
    }
    virtual std::string id(std::size_t test) const = 0;
    virtual Description describe(std::size_t test) const = 0;

    /// Equal for groups that wait for the same build.
    virtual std::string build_name() const = 0;
    virtual Result<> build() = 0;
    /// The judgement of a test that cannot be run against what was built.
    virtual std::optional<Judgement> judge_unrunnable(std::size_t /*test*/) const { return std::nullopt; }
    /// Runs each test once. `observe` gets its index in `tests`, from one thread at a time.
    virtual void execute(const std::vector<std::size_t>& tests, unsigned repeat, const RunOptions& options,
                         const Observer& observe) = 0;
    virtual Judgement judge(std::size_t test, const Observation& observation) const = 0;

    /// The branches that each test takes.
    virtual Result<Tracing> trace(std::vector<std::size_t> tests, const RunOptions& options) = 0;
    /// Runs one test under gdb.
    virtual Result<Status> debug(std::size_t test) = 0;

private:
    std::vector<std::size_t> selected_;
};

}  // namespace assay
