#include "discover/building.h"

#include "discover/searcher.h"
#include "discover/stage.h"
#include "search/shape.h"

namespace assay {
namespace {

constexpr std::array variants_for_search = {Variant::Sanitized, Variant::Probed, Variant::Optimised,
                                            Variant::AsGiven, Variant::Unoptimised};

bool has_search_ahead(const SourceWork& source) {
    return std::ranges::any_of(
        source.functions, [](const FunctionWork& work) { return work.is_searched && !work.is_finished; });
}

bool has_old_rows(const SourceWork& source) {
    return std::ranges::any_of(source.functions,
                               [](const FunctionWork& work) { return !work.table.rows.empty(); });
}

/// Starts the shortest of searches, on any function that can be called.
Result<> check_loading(Workshop& workshop) {
    const Program& program = workshop.program();
    for (std::uint32_t index = 0; index < program.unit().functions.size(); ++index) {
        const Function& function = program.unit().functions[index];
        if (!function.is_subject || !program.obstacle(index).empty() ||
            !input_obstacle(program.unit(), function, program.lifecycles()).empty() ||
            TRY(workshop.library(Variant::Probed)).uncallable.contains(index))
            continue;
        Strings names;
        for (const Member& parameter : function.parameters) names.push_back(parameter.name);
        const Callee callee = TRY(workshop.callee(Variant::Probed, index, names));
        const SearchEnd end =
            TRY(run_search(callee.library.worker, {.subject = callee.subject, .most_tries = 0, .seconds = 0},
                           [](const SearchReport&) {}));
        if (end.fault != SearchFault::NotLoaded) return {};
        return std::unexpected(
            Diagnostic{.message = end.reason, .place = {program.subject().file.path}, .cause = Cause::Build});
    }
    return {};
}

Result<> check_workshop(Workshop& workshop) {
    for (const Variant variant : variants_for_search) TRY(workshop.library(variant));
    return check_loading(workshop);
}

Result<> check_alone(const Source& source) {
    Workshop* workshop = TRY(Workshop::of({source.file}));
    return check_workshop(*workshop);
}

Result<> check_source(const SourceWork& source) {
    if (has_search_ahead(source)) return check_workshop(*source.workshop);
    if (has_old_rows(source)) TRY(source.workshop->library(Variant::AsGiven));
    return {};
}

}  // namespace

std::vector<Result<>> build_sources(const std::vector<SourceWork>& sources, unsigned jobs,
                                    const ShowProgress& show) {
    std::vector<std::pair<Workshop*, Variant>> builds;
    // With the variants side by side, two threads seldom compile the same linked source in the same way.
    for (const SourceWork& source : sources) {
        for (const Variant variant : variants_for_search) {
            if (has_search_ahead(source) || (variant == Variant::AsGiven && has_old_rows(source)))
                builds.emplace_back(source.workshop, variant);
        }
    }
    run_stage("building", builds.size(), jobs, show,
              [&](std::size_t index) { builds[index].first->library(builds[index].second); });
    std::vector<Result<>> results(sources.size());
    run_stage("loading", sources.size(), jobs, show,
              [&](std::size_t index) { results[index] = check_source(sources[index]); });
    return results;
}

std::vector<Setback> culprits_of(const Program& program, const Diagnostic& cause) {
    const Source& subject = program.subject();
    std::vector<Setback> culprits;
    if (program.sources().size() > 1 && check_alone(subject)) {
        for (const auto& source : program.sources()) {
            if (interrupted()) break;
            if (const Result<> checked = check_alone(*source); !checked)
                culprits.push_back({source->file.path, checked.error()});
        }
    }
    if (culprits.empty()) culprits.push_back({subject.file.path, cause});
    return culprits;
}

}  // namespace assay
