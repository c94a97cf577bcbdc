#include "model/call.h"
#include "model/display.h"
#include "model/json.h"
#include "support/interrupt.h"
#include "support/parallel.h"
#include "table/admission.h"
#include "table/revision.h"

namespace assay {
namespace {

void settle(Standing& standing, const Admission& admission) {
    standing.judgement = admission.judgement();
    if (admission.objection != Objection::None) return;
    const std::string& old = standing.group->row(standing.test).outputs;
    const Value before = old.empty() ? Value::record() : parse_value(old).value();
    const Value after = old.empty() ? admission.outputs : with_marks_of(before, admission.outputs);
    if (!old.empty() && (unchecked_parts(after) > unchecked_parts(before) || to_json(after) == old)) {
        standing.judgement = {Verdict::Flaky, {"an output that the row checks now varies from run to run"}};
        return;
    }
    standing.kind = Standing::Kind::Differs;
    standing.outputs = to_json(after);
    standing.judgement = {Verdict::Failed,
                          old.empty() ? display_outputs(after) : display_differences(before, after, "was")};
}

Result<> settle_all(const std::vector<Standing*>& standings, Seconds timeout) {
    TableGroup& group = *standings.front()->group;
    std::vector<std::string_view> inputs;
    inputs.reserve(standings.size());
    for (const Standing* standing : standings) inputs.emplace_back(group.row(standing->test).inputs);
    const std::vector<Admission> admissions =
        TRY(admit(group.workshop(), group.function(), group.table().parameters, inputs, timeout));
    for (std::size_t index = 0; index < standings.size(); ++index)
        settle(*standings[index], admissions[index]);
    return {};
}

bool no_longer_fits(const Standing& standing) {
    const TableGroup& group = *standing.group;
    if (group.is_obsolete()) return true;
    if (standing.judgement.verdict != Verdict::Error || standing.judgement.is_shared) return false;
    const Unit& unit = group.workshop().program().unit();
    return !typed_call(unit, unit.functions[group.function()], group.table().parameters,
                       group.row(standing.test).inputs);
}

}  // namespace

std::vector<Standing> examine(const std::vector<TableGroup*>& groups, const RunOptions& options,
                              const std::function<void(const Diagnostic&)>& build_failed) {
    std::vector<Standing> standings;
    const auto judged = [&](Group& group, std::size_t test, Judgement judgement) {
        standings.push_back(
            {.group = &dynamic_cast<TableGroup&>(group), .test = test, .judgement = std::move(judgement)});
    };
    run_groups({groups.begin(), groups.end()}, options, {build_failed, judged});

    std::vector<std::vector<Standing*>> changed;
    for (Standing& standing : standings) {
        const Judgement& judgement = standing.judgement;
        if (judgement.verdict == Verdict::Passed) continue;
        standing.kind = no_longer_fits(standing) ? Standing::Kind::Obsolete : Standing::Kind::Unsound;
        const bool is_new = standing.kind == Standing::Kind::Unsound && judgement.verdict == Verdict::Error &&
                            !judgement.is_shared && standing.group->row(standing.test).outputs.empty();
        if (!is_new && (!judgement.is_difference || judgement.verdict == Verdict::Flaky)) continue;
        if (changed.empty() || changed.back().front()->group != standing.group) changed.emplace_back();
        changed.back().push_back(&standing);
    }
    std::vector<Result<>> results(changed.size());
    in_parallel(changed.size(), options.jobs, [&](std::size_t index) {
        if (!interrupted()) results[index] = settle_all(changed[index], options.timeout);
    });
    for (const Result<>& result : results) {
        if (!result) build_failed(result.error());
    }
    return standings;
}

}  // namespace assay
