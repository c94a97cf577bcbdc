#include "discover/plan.h"

#include "search/shape.h"

namespace assay {
namespace {

std::vector<std::vector<Goal>> goals_by_function(const Unit& unit) {
    std::vector<std::vector<Goal>> goals(unit.functions.size());
    for (const Site& site : unit.sites) {
        if (site.kind == SiteKind::Step) continue;
        for (Goal outcome = 0; outcome < site.goal_count(); ++outcome)
            goals[site.function].push_back(site.first_goal + outcome);
    }
    for (std::uint32_t index = 0; index < goals.size(); ++index) goals[index] = goals[unit.owner_of(index)];
    return goals;
}

/// Nothing may stand in for the project's own code, or rows would hide its regressions.
std::string need_of_broken_source(const Program& program, std::uint32_t index, const LostNames& lost) {
    if (lost.empty()) return {};
    for (const std::string& symbol : program.reach(index).outside) {
        if (const auto found = lost.find(symbol); found != lost.end())
            return "it needs " + program.outside().at(symbol).name + " from " + shown_path(found->second) +
                   ", which failed";
    }
    return {};
}

FunctionWork plan_function(const Program& program, std::uint32_t index, Shelf& shelf, const LostNames& lost,
                           const DiscoveryOptions& options) {
    const Function& function = program.unit().functions[index];
    FunctionWork work{.index = index};
    const bool is_asked_for = options.functions.empty()
                                  ? !(options.is_public_only && function.is_static)
                                  : std::ranges::any_of(options.functions, [&](const std::string& name) {
                                        return function.answers_to(name);
                                    });
    const bool is_left_to_callers =
        function.is_hidden || (!function.is_hand_written &&
                               std::ranges::any_of(program.unit().functions, &Function::is_hand_written));
    if (!is_asked_for || (is_left_to_callers && (options.functions.empty() || !function.is_hidden)))
        return work;
    work.skip_reason = need_of_broken_source(program, index, lost);
    if (work.skip_reason.empty()) work.skip_reason = program.obstacle(index);
    if (work.skip_reason.empty())
        work.skip_reason = input_obstacle(program.unit(), function, program.lifecycles());
    work.is_searched = work.skip_reason.empty();
    if (!work.is_searched) return work;
    work.table = shelf.table_for(function.name);
    work.table.stubs = program.stubs_of(index);
    work.table.recipe.clear();
    for (const auto& source : program.sources()) work.table.recipe.push_back(source->file);
    if (work.table.rows.empty()) {
        work.table.signature = function.signature;
        work.table.parameters.clear();
        for (const Member& parameter : function.parameters) work.table.parameters.push_back(parameter.name);
    }
    return work;
}

}  // namespace

SourceWork plan_source(Workshop& workshop, Shelf shelf, const LostNames& lost,
                       const DiscoveryOptions& options) {
    const Program& program = workshop.program();
    SourceWork work{.workshop = &workshop, .goals = goals_by_function(program.unit())};
    for (std::uint32_t index = 0; index < program.unit().functions.size(); ++index) {
        if (program.unit().functions[index].is_subject)
            work.functions.push_back(plan_function(program, index, shelf, lost, options));
    }
    // A static function with no table of its own is covered by those of its callers.
    for (FunctionWork& caller : work.functions) {
        if (!caller.is_searched) continue;
        const Reach& reach = program.reach(caller.index);
        // A hand-written test stands for all the code that it reaches, in any source.
        for (std::size_t callee = 0;
             program.unit().functions[caller.index].is_hand_written && callee < work.goals.size(); ++callee) {
            if (reach.functions[callee] &&
                !program.unit().functions[callee].plain_name().starts_with("assay_"))
                caller.wanted.insert(work.goals[callee].begin(), work.goals[callee].end());
        }
        for (std::size_t position = 0; position < work.functions.size(); ++position) {
            const FunctionWork& callee = work.functions[position];
            if (!reach.functions[callee.index] && &callee != &caller) continue;
            caller.callees.push_back(position);
            const Function& function = program.unit().functions[callee.index];
            const bool has_table =
                callee.is_searched || (!options.is_public_only && shelf.tables().contains(function.name));
            if (&callee == &caller || (function.is_static && !has_table))
                caller.wanted.insert(work.goals[callee.index].begin(), work.goals[callee.index].end());
        }
    }
    // A table whose function is gone has no work, and is only reported.
    for (const auto& [name, table] : shelf.tables()) {
        const std::optional<std::uint32_t> index = program.subject().unit().find_function(
            name, [&](const Function& other) { return other.signature == table.signature; });
        if (options.functions.empty() && (!index || !program.unit().functions[*index].is_subject))
            work.orphans.push_back(table);
    }
    return work;
}

}  // namespace assay
