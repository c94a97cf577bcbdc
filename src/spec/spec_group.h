#pragma once

#include "run/worker_group.h"
#include "spec/executable.h"

namespace assay {

struct SpecOptions {
    bool isolates = false;
    int test_flags = 0;
};

/// The tests of one spec, or of one web.
class SpecGroup : public WorkerGroup {
public:
    SpecGroup(Spec spec, Settings settings, SpecOptions options);

    std::string id(std::size_t test) const override;
    Description describe(std::size_t test) const override;
    bool tests_source(const fs::path& source) const override { return contains(sources_of(spec_), source); }
    Scheduling scheduling() const override {
        return is_sequence() ? Scheduling::Sequence : Scheduling::Independent;
    }
    std::string build_name() const override { return spec_.path; }
    Result<> build() override;
    Batch batch(std::vector<std::size_t> tests, unsigned repeat) const override;
    Judgement judge(std::size_t test, const Observation& observation) const override;
    Result<TracedBatch> traced_batch(std::vector<std::size_t> tests) override;
    Result<Status> debug(std::size_t test) override;

    const Spec& spec() const { return spec_; }
    /// After `build`.
    const std::vector<Claim>& claims(std::size_t test) const {
        return assembly_.driver.claims[index_of(test)];
    }

private:
    bool is_sequence() const { return !options_.isolates; }
    Batch batch_of(const fs::path& program, const std::vector<std::size_t>& tests, char mode) const;

    Spec spec_;
    Settings settings_;
    SpecOptions options_;
    std::string shown_path_;
    Strings names_;  ///< Each is different.
    Assembly assembly_;
    Executable executable_;
    Executable counting_;
};

}  // namespace assay
