#include "program/program.h"

#include "program/harness.h"
#include "support/archive.h"
#include "support/hash.h"

namespace assay {

Result<Program> Program::load(const Recipe& recipe) {
    Program program;
    for (const SourceFile& file : recipe) program.sources_.push_back(TRY(load_source(file)));
    program.merge_units();
    TRY(program.classify_externals());
    return program;
}

Recipe Program::recipe_for(const Source& subject, const std::vector<std::shared_ptr<const Source>>& others) {
    std::vector<const Source*> needed = {&subject};
    for (std::size_t index = 0; index < needed.size(); ++index) {
        for (const External& external : needed[index]->unit().externals) {
            const auto exports = [&](const auto& source) { return source->exports(external.name); };
            if (std::ranges::any_of(needed, exports)) continue;
            if (const auto found = std::ranges::find_if(others, exports); found != others.end())
                needed.push_back(found->get());
        }
    }
    Recipe recipe;
    for (const Source* source : needed) recipe.push_back(source->file);
    std::sort(recipe.begin() + 1, recipe.end());
    return recipe;
}

void Program::merge_units() {
    unit_ = subject().unit();
    first_goals_ = {0};
    first_functions_ = {0};
    for (std::size_t index = 1; index < sources_.size(); ++index) {
        first_goals_.push_back(unit_.goal_count());
        first_functions_.push_back(static_cast<std::uint32_t>(unit_.functions.size()));
        for (const Function& function : sources_[index]->unit().functions) {
            unit_.functions.push_back(
                {.name = function.name, .place = function.place, .digest = function.digest});
        }
        for (Site site : sources_[index]->unit().sites) {
            site.first_goal += first_goals_.back();
            site.function += first_functions_.back();
            unit_.sites.push_back(std::move(site));
        }
    }
}

Result<> Program::classify_externals() {
    Strings unknown;
    for (const auto& source : sources_) {
        for (const External& external : source->unit().externals) {
            if (exporter_of(external.name) || outside_.contains(external.symbol)) continue;
            const Treatment treatment = treatment_in_c_library(external);
            if (treatment == Treatment::Unresolved) unknown.push_back(external.symbol);
            outside_[external.symbol] = treatment == Treatment::Unresolved ? Treatment::Allowed : treatment;
        }
    }
    const Libraries libraries = TRY(survey_libraries(subject(), unknown));
    libraries_stamp_ = libraries.stamp;
    for (const std::string& symbol : libraries.missing) outside_[symbol] = Treatment::Unresolved;
    for (Global& global : unit_.globals) {
        global.is_defined = global.is_defined || exporter_of(global.member.name);
        // Rows neither set nor watch what no source defines.
        global.is_const = global.is_const || !global.is_defined;
    }
    return {};
}

std::optional<std::size_t> Program::exporter_of(const std::string& name) const {
    for (std::size_t index = 0; index < sources_.size(); ++index) {
        if (sources_[index]->exports(name)) return index;
    }
    return std::nullopt;
}

Reach Program::reach(std::uint32_t function) const {
    Reach reach{.functions = std::vector<bool>(unit_.functions.size())};
    std::set<std::pair<std::size_t, std::string>> seen;
    follow(0, unit_.functions[function].name, seen, reach);
    std::ranges::sort(reach.globals);
    reach.globals.erase(std::ranges::unique(reach.globals).begin(), reach.globals.end());
    return reach;
}

void Program::follow(std::size_t source, const std::string& name,
                     std::set<std::pair<std::size_t, std::string>>& seen, Reach& reach) const {
    if (!seen.emplace(source, name).second) return;
    const Unit& unit = sources_[source]->unit();
    if (const auto index = unit.find_function(name)) {
        reach.functions[first_functions_[source] + *index] = true;
        reach.reads_errno = reach.reads_errno || unit.functions[*index].reads_errno;
        for (const std::string& other : unit.functions[*index].references) follow(source, other, seen, reach);
    } else if (const auto global = unit.find_global(name)) {
        const auto visible = unit_.find_global(name);
        const bool is_same =
            visible &&
            (source == 0 || (!unit.globals[*global].is_static && !unit_.globals[*visible].is_static));
        if (is_same && !unit_.globals[*visible].is_const &&
            unit_.types[unit_.globals[*visible].member.type].size != 0) {
            reach.globals.push_back(*visible);
        }
        for (const std::string& other : unit.globals[*global].references) follow(source, other, seen, reach);
    }
    const auto external = std::ranges::find(unit.externals, name, &External::name);
    if (external == unit.externals.end()) return;
    if (const auto exporter = exporter_of(name)) return follow(*exporter, name, seen, reach);
    if (outside_.at(external->symbol) == Treatment::Unresolved) reach.unresolved.insert(name);
    reach.compares_memory =
        reach.compares_memory || (name.ends_with("cmp") && is_among(name, observed_comparisons));
}

std::string Program::fingerprint(std::uint32_t function) const {
    const Reach reached = reach(function);
    std::string parts = libraries_stamp_ + subject().compiler->identity();
    for (const Member& parameter : unit_.functions[function].parameters) parts += pack(parameter.uses);
    for (std::size_t index = 0; index < unit_.functions.size(); ++index) {
        if (reached.functions[index]) parts += pack(unit_.functions[index].digest);
    }
    for (const auto& source : sources_) parts += pack(source->unit().data_digest, source->file.flags);
    return digest({parts});
}

std::string Program::obstacle(std::uint32_t function) const {
    std::string reason = harness_obstacle(unit_, unit_.functions[function]);
    if (!reason.empty()) return reason;
    const std::set<std::string> unresolved = reach(function).unresolved;
    if (unresolved.empty()) return {};
    return "it needs " + join({unresolved.begin(), unresolved.end()}, ", ") +
           ", which no given source or library defines";
}

}  // namespace assay
