#include "discover/vetting.h"

#include "model/display.h"
#include "model/json.h"
#include "table/admission.h"

namespace assay {
namespace {

/// No one reads a longer row.
constexpr std::size_t longest_row = std::size_t{64} * 1024;

class Vetting {
public:
    Vetting(Workshop& workshop, const FunctionWork& work, Seconds timeout)
        : workshop_(workshop), unit_(workshop.program().unit()), work_(work), timeout_(timeout) {}

    Result<Vetted> run(const Harvest& harvest, const std::vector<Goal>& wanted) && {
        if (TRY(workshop_.library(Variant::Probed)).unprobed.contains(unit_.owner_of(work_.index)))
            vetted_.notes.insert("goes unseen, since its code does not compile with probes");
        open_ = {wanted.begin(), wanted.end()};
        TRY(admit_all(harvest.candidates, true));
        std::vector<Candidate> spares;
        std::ranges::copy_if(harvest.spares, std::back_inserter(spares), [&](const Candidate& spare) {
            return std::ranges::any_of(spare.goals, [&](Goal goal) { return open_.contains(goal); });
        });
        TRY(admit_all(spares, false));
        TRY(confirm(harvest.incidents));
        if (!harvest.trouble.empty() && vetted_.notes.empty()) vetted_.notes.insert(harvest.trouble);
        return std::move(vetted_);
    }

private:
    Result<> admit_all(const std::vector<Candidate>& candidates, bool are_shrunk) {
        std::vector<std::string_view> inputs;
        inputs.reserve(candidates.size());
        for (const Candidate& candidate : candidates) inputs.emplace_back(candidate.inputs);
        const std::vector<Admission> admissions =
            TRY(admit(workshop_, work_.index, work_.table.parameters, inputs, timeout_));
        for (std::size_t index = 0; index < candidates.size(); ++index) {
            const Admission& admission = admissions[index];
            const Candidate& candidate = candidates[index];
            if (admission.objection == Objection::None) {
                offer(candidate, to_json(admission.outputs));
            } else if (admission.objection == Objection::Varies) {
                const Type& result = unit_.types[unit_.functions[work_.index].result];
                vetted_.notes.insert(result.kind == TypeKind::Opaque
                                         ? "gives only a " + result.spelling + ", which Assay cannot read"
                                         : "gives outputs that vary from run to run");
            } else if (admission.objection == Objection::BuildsDisagree && are_shrunk) {
                vetted_.findings.push_back({unit_.functions[work_.index].place, admission.reasons.front(),
                                            call_text(candidate.inputs), candidate.is_doubtful});
            } else if (admission.objection == Objection::DidNotComplete &&
                       admission.observation.ending == Ending::Invalid) {
                return std::unexpected(Diagnostic{.message = admission.observation.detail,
                                                  .place = unit_.functions[work_.index].place,
                                                  .cause = Cause::Build});
            } else if (admission.objection == Objection::DidNotComplete &&
                       !admission.observation.detail.starts_with("heap-buffer")) {
                // The search guards blocks itself. Where only ASan objects, it wants more room than a guess
                // gave.
                file(candidate.inputs, admission.observation,
                     admission.library->place_of(admission.observation), candidate.is_doubtful);
            }
        }
        return {};
    }

    void offer(const Candidate& candidate, std::string outputs) {
        if (outputs.size() > longest_row) {
            vetted_.notes.insert("gives more than 64 KiB of outputs");
            return;
        }
        vetted_.rows.push_back(
            {{.inputs = candidate.inputs, .outputs = std::move(outputs)}, candidate.goals, candidate.shown});
        for (const Goal goal : candidate.goals) open_.erase(goal);
    }

    /// A trap in the search says little. The sanitizers say what it was, and whether it is real.
    Result<> confirm(const std::vector<Incident>& incidents) {
        std::vector<std::string_view> crashes;
        std::vector<bool> doubts;
        for (const auto& [inputs, observation, is_doubtful] : incidents) {
            if (observation.ending == Ending::Crashed) {
                crashes.emplace_back(inputs);
                doubts.push_back(is_doubtful);
            } else {
                file(inputs, observation,
                     observation.goals.empty() ? Place{} : unit_.site_of(observation.goals.front()).place,
                     is_doubtful);
            }
        }
        if (crashes.empty()) return {};
        const Callee callee = TRY(workshop_.callee(Variant::Sanitized, work_.index, work_.table.parameters));
        const std::vector<Observation> observations = callee.call(crashes, timeout_);
        for (std::size_t index = 0; index < crashes.size(); ++index) {
            if (observations[index].ending == Ending::Crashed)
                file(crashes[index], observations[index], callee.library.place_of(observations[index]),
                     doubts[index]);
        }
        return {};
    }

    void file(std::string_view inputs, const Observation& observation, const Place& place, bool is_doubtful) {
        if (observation.ending != Ending::Crashed && observation.ending != Ending::TimedOut) {
            vetted_.notes.insert(observation.ending == Ending::Exited ? "calls exit" : observation.detail);
            return;
        }
        const Place& known = place.file.empty() ? unit_.functions[work_.index].place : place;
        vetted_.findings.push_back({{known.file, known.line},
                                    observation.detail,
                                    call_text(inputs),
                                    is_doubtful || may_be_a_precondition(observation)});
    }

    /// The function's callers are all at hand, or some are and it guards itself by an assertion. If they can
    /// bring the same about, their own search finds it.
    bool may_be_a_precondition(const Observation& observation) const {
        const Function& function = unit_.functions[work_.index];
        const bool is_guard = observation.detail.starts_with("fails the assertion") ||
                              observation.detail.contains("null pointer");
        const Program& program = workshop_.program();
        const auto is_supplied = [&](const std::string& symbol) {
            return program.outside().contains(symbol) &&
                   program.outside().at(symbol).treatment == Treatment::Supplied;
        };
        // A pointer that nothing defines is null only because Assay has made it so.
        if (is_guard && std::ranges::any_of(program.reach(work_.index).outside, is_supplied)) return true;
        if (!function.is_static && !is_guard) return false;
        return std::ranges::any_of(unit_.functions, [&](const Function& other) {
            return &other != &function && other.is_subject && contains(other.references, function.key);
        });
    }

    std::string call_text(std::string_view inputs) const {
        return display_call(work_.table.function, parse_value(inputs).value_or(Value{}));
    }

    Workshop& workshop_;
    const Unit& unit_;
    const FunctionWork& work_;
    Seconds timeout_;
    std::set<Goal> open_;
    Vetted vetted_;
};

}  // namespace

Result<Vetted> vet(const Harvest& harvest, Workshop& workshop, const FunctionWork& function,
                   const std::vector<Goal>& wanted, Seconds timeout) {
    return Vetting(workshop, function, timeout).run(harvest, wanted);
}

}  // namespace assay
