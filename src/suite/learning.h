#pragma once

#include "suite/suite_group.h"

namespace assay {

/// Runs a suite, and proposes new expectations for the tests that differ.
class Lesson {
public:
    using Failure = std::function<void(std::size_t test, Judgement)>;

    explicit Lesson(SuiteGroup& group) : group_(group), proposals_(group.size()) {}

    /// A result is proposed only if a second run gives it again. `failed` hears of what cannot be learned.
    Result<> prepare(const RunOptions& options, const Failure& failed);
    /// Proposes whatever the program does in one run, crashes and hangs too, for versions to be compared
    /// with.
    Result<> prepare_reference(const RunOptions& options);

    /// Keeps the proposals that `accepts` agrees to. `is_new` is said of a test that had no expectation.
    void decide(const std::function<bool(std::size_t test, const Judgement&, bool is_new)>& accepts);
    /// With `prunes`, the expectations of lines that the universe no longer has are dropped.
    Result<> save(bool prunes, Changes& changes) const;

private:
    Result<> check_folder() const;
    void propose(std::size_t test, const Outputs& outputs);
    Outputs proposal(std::size_t test) const;

    SuiteGroup& group_;
    Spool spool_;
    std::vector<Extent> proposals_;  ///< For each test; of no size if it has none.
    Result<> spooled_;
    bool is_independent_ = false;
};

}  // namespace assay
