#include "discover/old_rows.h"

#include <span>

#include "run/runner.h"
#include "support/interrupt.h"
#include "support/parallel.h"
#include "table/table_group.h"

namespace assay {
namespace {

struct OldTable {
    SourceWork* source;
    FunctionWork* function;  ///< Null for an orphan.
    const Table* table;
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
    if (work.is_recalled) {
        for (std::size_t test = 0; test < work.old_rows.size(); ++test)
            work.old_rows[test].shown = work.old_rows[test].goals = work.row_goals[test];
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

void study(std::span<OldTable> tables, ProjectWork& project, const DiscoveryOptions& options) {
    std::vector<Group*> groups;
    for (OldTable& old : tables) {
        const Recipe recipe = old.function != nullptr
                                  ? old.table->recipe
                                  : Recipe{old.source->workshop->program().subject().file};
        old.group = std::make_unique<TableGroup>(*old.table, recipe);
        groups.push_back(old.group.get());
    }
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
    const auto build_failed = [&](const Diagnostic& cause) {
        project.setbacks.push_back({cause.place.file, cause});
    };
    run_groups(groups, {.jobs = options.jobs, .timeout = options.timeout}, {build_failed, judged});
    if (interrupted()) return;

    std::vector<Result<>> results(tables.size());
    in_parallel(tables.size(), options.jobs, [&](std::size_t index) {
        OldTable& old = tables[index];
        if (old.function != nullptr) results[index] = trace(old, options.timeout);
        old.group.reset();
    });
    for (std::size_t index = 0; index < tables.size(); ++index) {
        if (results[index]) continue;
        project.setbacks.push_back({tables[index].source->path(), results[index].error()});
        tables[index].function->is_searched = false;
        tables[index].function->skip_reason = "its rows could not be run";
    }
}

}  // namespace

void study_old_rows(ProjectWork& project, const DiscoveryOptions& options, const ShowProgress& show) {
    std::vector<OldTable> tables;
    for (SourceWork& source : project.sources) {
        for (FunctionWork& function : source.functions) {
            if (function.table.rows.empty()) continue;
            for (const Row& row : function.table.rows) function.old_rows.push_back({row});
            tables.push_back({&source, &function, &function.table});
        }
        for (const Table& orphan : source.orphans) tables.push_back({&source, nullptr, &orphan});
    }
    // Each open table holds a description of its whole program, so only so many are open at once.
    const std::size_t step = std::size_t{32} * options.jobs;
    for (std::size_t first = 0; first < tables.size() && !interrupted(); first += step) {
        show({.stage = "running old rows", .finished = first, .total = tables.size()});
        study(std::span(tables).subspan(first, std::min(step, tables.size() - first)), project, options);
    }
}

}  // namespace assay
