#include "discover/old_rows.h"

#include "run/runner.h"
#include "support/interrupt.h"
#include "support/parallel.h"
#include "table/table_group.h"

namespace assay {
namespace {

struct OldTable {
    SourceWork* source;
    FunctionWork* function;  ///< Null for an orphan.
    std::unique_ptr<TableGroup> group;
};

Result<> trace(OldTable& old, Seconds timeout) {
    FunctionWork& work = *old.function;
    if (old.group->judge_unrunnable(0)) {
        work.is_searched = false;
        work.skip_reason = "its table no longer fits it";
        work.old_rows.clear();
        return {};
    }
    std::vector<std::size_t> tests;
    for (std::size_t test = 0; test < work.old_rows.size(); ++test) {
        if (!work.old_rows[test].is_hanging) tests.push_back(test);
    }
    const TracedBatch traced = TRY(old.group->traced_batch(tests));
    supervise(traced.batch, timeout, [&](std::size_t index, Observation observation) {
        TracedRow& row = work.old_rows[tests[index]];
        row.shown = row.goals = std::move(observation.goals);
    });
    return {};
}

}  // namespace

Result<> study_old_rows(std::vector<SourceWork>& plan, const DiscoveryOptions& options) {
    std::vector<OldTable> tables;
    for (SourceWork& source : plan) {
        for (FunctionWork& function : source.functions) {
            if (function.table.rows.empty()) continue;
            for (const Row& row : function.table.rows) function.old_rows.push_back({row});
            tables.push_back(
                {&source, &function, std::make_unique<TableGroup>(function.table, function.table.recipe)});
        }
        for (const Table& orphan : source.orphans) {
            tables.push_back(
                {&source, nullptr,
                 std::make_unique<TableGroup>(orphan, Recipe{source.workshop->program().subject().file})});
        }
    }
    std::vector<Group*> groups;
    groups.reserve(tables.size());
    for (const OldTable& old : tables) groups.push_back(old.group.get());

    std::optional<Diagnostic> error;
    const auto judged = [&](Group& group, std::size_t test, Judgement judgement) {
        if (judgement.verdict == Verdict::Passed) return;
        const OldTable& old =
            tables[static_cast<std::size_t>(std::ranges::find(groups, &group) - groups.begin())];
        if (old.function != nullptr) {
            old.function->old_rows[test].is_failing = true;
            old.function->old_rows[test].is_hanging = judgement.verdict == Verdict::Timeout;
        }
        old.source->failures.push_back({group.id(test), std::move(judgement), group.describe(test)});
    };
    run_groups(groups, {.jobs = options.jobs, .timeout = options.timeout},
               {[&](const Diagnostic& cause) { error = cause; }, judged});
    if (error) return std::unexpected(*error);
    if (interrupted()) return {};

    std::vector<Result<>> results(tables.size());
    in_parallel(tables.size(), options.jobs, [&](std::size_t index) {
        if (tables[index].function != nullptr) results[index] = trace(tables[index], options.timeout);
    });
    for (const Result<>& result : results) TRY(result);
    return {};
}

}  // namespace assay
