#include "table/admission.h"

#include "model/display.h"
#include "model/json.h"
#include "table/table_group.h"

namespace assay {
namespace {

struct Hearing {
    Variant variant;
    std::string_view name;
};

// The first two differ only in what a true row cannot depend on, and so find the parts that vary.
constexpr std::array<Hearing, 5> hearings = {{{Variant::AsGiven, ""},
                                              {Variant::AsGiven, ""},
                                              {Variant::Sanitized, "under sanitizers"},
                                              {Variant::Optimised, "at -O2"},
                                              {Variant::Unoptimised, "at -O0"}}};

/// An object that the code has made can hold raw storage, whose bytes differ between builds for no fault.
void forgive_internals(Value& expected, const Value& outputs) {
    for (std::size_t index = 0; index < expected.items.size(); ++index) {
        const Value* other = outputs.find(expected.names[index]);
        if (other != nullptr && expected.names[index].starts_with(channel::block_prefix) &&
            expected.items[index].is(ValueKind::Record))
            expected.items[index] = without_varying_parts(expected.items[index], *other);
    }
}

void weigh(Admission& admission, unsigned round, const Value& outputs, bool compares_memory,
           const std::function<Value(Value)>& allow) {
    if (round < 2) {
        admission.outputs = round == 0 ? outputs : without_varying_parts(admission.outputs, outputs);
        if (has_checked_part(allow(admission.outputs))) return;
        admission.objection = Objection::Varies;
        admission.reasons = {"its outputs vary from run to run"};
        return;
    }
    if (compares_memory) admission.outputs = without_varying_magnitudes(admission.outputs, outputs);
    if (matches(allow(admission.outputs), outputs)) return;
    admission.objection = Objection::BuildsDisagree;
    admission.reasons = display_differences(allow(admission.outputs), outputs, "otherwise");
    admission.reasons.front().insert(
        0, "the result depends on the build: " + std::string(hearings.at(round).name) + ", ");
}

}  // namespace

Judgement Admission::judgement() const {
    if (objection == Objection::DidNotComplete) return judge_ending(observation, *library);
    if (objection == Objection::None) return {};
    return {objection == Objection::Varies ? Verdict::Flaky : Verdict::Failed, reasons};
}

Result<std::vector<Admission>> admit(Workshop& workshop, std::uint32_t function,
                                     const Strings& parameter_names,
                                     const std::vector<std::string_view>& inputs, Seconds timeout) {
    std::vector<Admission> admissions(inputs.size());
    const bool compares_memory = workshop.program().reach(function).compares_memory;
    const Program& program = workshop.program();
    const auto allow = [&](Value expected) {
        return with_allowances(std::move(expected), program.unit().functions[function],
                               *program.subject().rules);
    };
    for (unsigned round = 0; round < hearings.size(); ++round) {
        const Variant variant = hearings.at(round).variant;
        std::vector<Admission*> pending;
        std::vector<std::string_view> pending_inputs;
        for (std::size_t step = 0; step < inputs.size(); ++step) {
            // A row that leans on an earlier one shows when the order turns.
            const std::size_t index = round % 2 == 0 ? step : inputs.size() - 1 - step;
            if (admissions[index].objection != Objection::None) continue;
            pending.push_back(&admissions[index]);
            pending_inputs.push_back(inputs[index]);
        }
        if (pending.empty()) break;
        if (variant == Variant::Unoptimised &&
            &workshop.library(variant) == &workshop.library(Variant::AsGiven))
            continue;
        const Callee callee = TRY(workshop.callee(variant, function, parameter_names));
        std::vector<Observation> observations = callee.call(pending_inputs, timeout, {.variation = round});
        for (std::size_t index = 0; index < pending.size(); ++index) {
            Admission& admission = *pending[index];
            const Result<Value> outputs = parse_value(observations[index].values);
            if (observations[index].completed() && outputs) {
                if (round >= 2 && pending_inputs[index].contains(mark::calls))
                    forgive_internals(admission.outputs, *outputs);
                weigh(admission, round, *outputs, compares_memory, allow);
            } else {
                admission = {Objection::DidNotComplete,
                             {},
                             std::move(observations[index]),
                             &*workshop.library(variant)};
            }
        }
    }
    // No one reads a longer row, or the longer parts of it.
    constexpr std::size_t longest_whole = std::size_t{8} * 1024;
    constexpr std::size_t longest_part = 1024;
    for (Admission& admission : admissions) {
        if (to_json(admission.outputs).size() > longest_whole)
            admission.outputs = abridged(std::move(admission.outputs), longest_part);
    }
    return admissions;
}

}  // namespace assay
