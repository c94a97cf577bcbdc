#include "discover/plan.h"

#include "discover/shelf.h"
#include "search/shape.h"
#include "support/parallel.h"

namespace assay {
namespace {

using Sources = std::vector<std::shared_ptr<const Source>>;

Result<Sources> load_all(const std::vector<SourceFile>& files, unsigned jobs) {
    in_parallel(files.size(), jobs, [&](std::size_t index) { std::ignore = load_source(files[index]); });
    Sources sources;
    for (const SourceFile& file : files) sources.push_back(TRY(load_source(file)));
    return sources;
}

/// The source with its flags, and the sources that its tables link with. They need not be named again.
Recipe remembered_recipe(const fs::path& source, const Shelf& shelf, const Settings& settings) {
    Recipe recipe = shelf.tables().empty() ? Recipe{{source}} : shelf.tables().begin()->second.recipe;
    std::erase_if(recipe,
                  [&](const SourceFile& file) { return file.path != source && !path_exists(file.path); });
    for (SourceFile& file : recipe) file.flags = settings.flags_for(file.path).value_or(file.flags);
    return recipe;
}

FunctionWork plan_function(const Program& program, std::uint32_t index, Shelf& shelf,
                           const DiscoveryOptions& options) {
    const Function& function = program.unit().functions[index];
    FunctionWork work{.index = index};
    const bool is_asked_for = options.functions.empty() ? !(options.is_public_only && function.is_static)
                                                        : contains(options.functions, function.name);
    if (!is_asked_for) return work;
    work.skip_reason = program.obstacle(index);
    if (work.skip_reason.empty()) work.skip_reason = input_obstacle(program.unit(), function);
    work.is_searched = work.skip_reason.empty();
    if (!work.is_searched) return work;
    work.table = shelf.table_for(function.name);
    work.table.recipe.clear();
    for (const auto& source : program.sources()) work.table.recipe.push_back(source->file);
    if (work.table.rows.empty()) {
        work.table.signature = function.signature;
        work.table.parameters.clear();
        for (const Member& parameter : function.parameters) work.table.parameters.push_back(parameter.name);
    }
    return work;
}

SourceWork plan_source(Workshop& workshop, Shelf& shelf, const DiscoveryOptions& options) {
    const Program& program = workshop.program();
    SourceWork work{.workshop = &workshop};
    for (std::uint32_t index = 0; index < program.unit().functions.size(); ++index) {
        if (program.unit().functions[index].is_subject)
            work.functions.push_back(plan_function(program, index, shelf, options));
    }
    // A static function with no table of its own is covered by those of its callers.
    for (FunctionWork& caller : work.functions) {
        if (!caller.is_searched) continue;
        const Reach reach = program.reach(caller.index);
        for (const FunctionWork& callee : work.functions) {
            const Function& function = program.unit().functions[callee.index];
            const bool has_table =
                callee.is_searched || (!options.is_public_only && shelf.tables().contains(function.name));
            if (&callee != &caller && (!reach.functions[callee.index] || !function.is_static || has_table))
                continue;
            for (const Goal goal : goals_of(program.unit(), callee.index)) caller.wanted.insert(goal);
        }
    }
    // A table whose function is gone has no work, and is only reported.
    for (const auto& [name, table] : shelf.tables()) {
        const std::optional<std::uint32_t> index = program.subject().unit().find_function(name);
        if (options.functions.empty() && (!index || !program.unit().functions[*index].is_subject))
            work.orphans.push_back(table);
    }
    return work;
}

Result<> check_names(const std::vector<SourceWork>& plan, const Strings& asked_for) {
    Strings known;
    for (const SourceWork& source : plan) {
        for (const FunctionWork& function : source.functions)
            known.push_back(source.unit().functions[function.index].name);
    }
    for (const std::string& name : asked_for) {
        if (!contains(known, name))
            return fail("no source defines a function " + name + suggestion(name, known));
    }
    return {};
}

}  // namespace

std::vector<Goal> goals_of(const Unit& unit, std::uint32_t function) {
    std::vector<Goal> goals;
    for (const Site& site : unit.sites) {
        if (site.function != function || site.kind == SiteKind::Step) continue;
        for (Goal outcome = 0; outcome < site.goal_count(); ++outcome)
            goals.push_back(site.first_goal + outcome);
    }
    return goals;
}

Result<std::vector<SourceWork>> plan_discovery(const DiscoveryOptions& options, const Settings& settings) {
    std::vector<Shelf> shelves;
    std::vector<SourceFile> files;
    std::vector<SourceFile> linked;
    std::set<std::string> taken;
    for (const fs::path& given : options.sources) {
        const fs::path source = resolved(given);
        if (std::ranges::find(files, source, &SourceFile::path) != files.end()) continue;
        if (is_among(source.extension().native(), ".cpp .cc .cxx .hpp .C"))
            return fail("discovery reads C, and this is C++", {source});
        shelves.push_back(TRY(Shelf::open(resolved(options.folder), source, taken)));
        const Recipe recipe = remembered_recipe(source, shelves.back(), settings);
        files.push_back(recipe.front());
        linked.insert(linked.end(), recipe.begin() + 1, recipe.end());
    }
    append(files, linked);
    const Sources sources = TRY(load_all(files, options.jobs));
    std::vector<SourceWork> plan;
    for (std::size_t index = 0; index < shelves.size(); ++index) {
        Workshop* workshop = TRY(Workshop::of(Program::recipe_for(*sources[index], sources)));
        plan.push_back(plan_source(*workshop, shelves[index], options));
    }
    TRY(check_names(plan, options.functions));
    return plan;
}

}  // namespace assay
