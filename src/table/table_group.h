#pragma once

#include <optional>
#include <vector>

#include "program/workshop.h"
#include "run/worker_group.h"
#include "table/table.h"

namespace assay {

/// Some rows of a table, as tests.
class TableGroup : public WorkerGroup {
public:
    /// `recipe` is the table's, with the flags that apply today.
    TableGroup(Table table, Recipe recipe);

    bool tests_source(const fs::path& source) const override { return recipe_.front().path == source; }
    std::string id(std::size_t test) const override;
    Description describe(std::size_t test) const override;
    std::string build_name() const override { return recipe_.front().path; }
    Result<> build() override;
    std::optional<Judgement> judge_unrunnable(std::size_t test) const override;
    Batch batch(std::vector<std::size_t> tests, unsigned repeat) const override;
    Judgement judge(std::size_t test, const Observation& observation) const override;
    Result<TracedBatch> traced_batch(std::vector<std::size_t> tests) override;

    /// Finds the function in today's source, without compiling it.
    Result<> resolve();
    /// Whether the function is gone, or has another signature.
    bool is_obsolete() const { return is_obsolete_; }
    Result<Status> debug(std::size_t test) override;

    Table& table() { return table_; }
    const Table& table() const { return table_; }
    const Recipe& recipe() const { return recipe_; }
    const Row& row(std::size_t test) const { return table_.rows[index_of(test)]; }
    /// After `resolve`, unless the tests are unrunnable.
    Workshop& workshop() const { return *workshop_; }
    /// What the row expects, with what the user's rules allow for.
    Value expectation(std::size_t test) const;
    std::uint32_t function() const { return function_; }

private:
    std::vector<std::string_view> inputs_of(const std::vector<std::size_t>& tests) const;

    Table table_;
    Recipe recipe_;
    std::string shown_path_;
    Workshop* workshop_ = nullptr;
    std::uint32_t function_ = 0;
    std::string obstacle_;
    bool is_obsolete_ = false;
    Callee callee_;
    Callee traced_callee_;
};

/// What went wrong in a call that did not complete, and where.
Judgement judge_ending(const Observation& observation, const Library& library);

}  // namespace assay
