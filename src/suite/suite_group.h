#pragma once

#include "run/group.h"
#include "suite/comparer.h"
#include "suite/expectations.h"
#include "support/spool.h"
#include "trace/trace_file.h"

namespace assay {

/// The tests of one universe.
class SuiteGroup : public Group {
public:
    /// With `traces`, a run also keeps the branches that each test takes.
    static Result<std::unique_ptr<SuiteGroup>> open(SuiteSettings settings, bool traces = false);
    SuiteGroup(SuiteSettings settings, Suite suite, Expectations expectations, Comparer comparer,
               bool traces);

    Scheduling scheduling() const override { return Scheduling::Own; }
    std::string id(std::size_t test) const override;
    Description describe(std::size_t test) const override;
    std::string build_name() const override { return settings_.universe; }
    /// Finds the program.
    Result<> build() override;
    void execute(const std::vector<std::size_t>& tests, unsigned repeat, const RunOptions& options,
                 const Observer& observe) override;
    Judgement judge(std::size_t test, const Observation& observation) const override;
    Result<Tracing> trace(std::vector<std::size_t> tests, const RunOptions& options) override;
    Result<Status> debug(std::size_t test) override;

    struct Extras {
        BranchRegister* branches = nullptr;
        std::optional<bool> runs_earlier_tests;  ///< If it is not given, the expectations say whether to.
    };

    std::vector<std::size_t> indexes_of(const std::vector<std::size_t>& tests) const;
    /// Runs the tests at these places in the universe, and those before them that they may depend on.
    /// Gives whether the whole universe ran, and no test looked at what another had left.
    bool run(const SuiteProgram& program, const std::vector<std::size_t>& indexes, const RunOptions& options,
             const Observer& observe, const Extras& extras) const;
    Judgement judge(std::size_t test, const Outputs& actual) const;
    Outputs outputs_of(Observation observation) const {
        return Outputs::of(std::move(observation), program_.words.front());
    }

    const SuiteSettings& settings() const { return settings_; }
    const Suite& suite() const { return suite_; }
    const SuiteProgram& program() const { return program_; }
    const Expectations& expectations() const { return expectations_; }
    const Comparer& comparer() const { return comparer_; }
    bool merges_errors() const { return settings_.merges_errors || expectations_.has_merged_errors(); }

private:
    SuiteSettings settings_;
    Suite suite_;
    Expectations expectations_;
    Comparer comparer_;
    SuiteProgram program_;
    std::string shown_path_;
    std::optional<BranchRegister> branches_;
    Spool traces_;
    std::vector<Result<Extent>> trace_of_test_;
};

}  // namespace assay
