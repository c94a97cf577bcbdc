#include "program/program.h"

#include "program/harness.h"
#include "support/archive.h"
#include "support/hash.h"

namespace assay {

std::vector<std::uint32_t> declared_makers(const Unit& unit) {
    std::vector<std::uint32_t> subjects;
    for (std::uint32_t index = 0; index < unit.functions.size(); ++index) {
        if (unit.functions[index].is_subject) subjects.push_back(index);
    }
    const Lifecycles all =
        lifecycles_of(unit, [&](std::uint32_t index) { return unit.functions[index].obstacle.empty(); });
    std::vector<std::uint32_t> makers;
    for (const auto& [handle, operations] : lifecycles_for(unit, all, subjects)) {
        if (!unit.functions[operations.front().function].is_defined)
            makers.push_back(operations.front().function);
    }
    return makers;
}

Result<Program> Program::load(const Recipe& recipe) {
    Program program;
    for (const SourceFile& file : recipe) program.sources_.push_back(TRY(load_source(file)));
    program.merge_units();
    program.link_declared_functions();
    TRY(program.classify_externals());
    const Unit& unit = program.unit_;
    const std::size_t own = program.subject().unit().functions.size();
    std::vector<std::uint32_t> subjects;
    for (std::uint32_t index = 0; index < own; ++index) {
        if (unit.functions[index].is_subject) subjects.push_back(index);
    }
    const auto is_callable = [&](std::uint32_t index) {
        return index < own && program.obstacle(index).empty() &&
               !unit.functions[index].name.starts_with("assay_");
    };
    program.lifecycles_ = lifecycles_for(unit, lifecycles_of(unit, is_callable), subjects);
    return program;
}

void Program::merge_units() {
    unit_ = subject().unit();
    first_goals_ = {0};
    first_functions_ = {0};
    for (std::size_t index = 1; index < sources_.size(); ++index) {
        first_goals_.push_back(unit_.goal_count());
        first_functions_.push_back(static_cast<std::uint32_t>(unit_.functions.size()));
        for (const Function& function : sources_[index]->unit().functions) {
            unit_.functions.push_back({.name = function.name,
                                       .place = function.place,
                                       .fields = function.fields,
                                       .literals = function.literals,
                                       .digest = function.digest});
        }
        for (Site site : sources_[index]->unit().sites) {
            site.first_goal += first_goals_.back();
            site.function += first_functions_.back();
            unit_.sites.push_back(std::move(site));
        }
    }
}

/// Only its definition shows what a function does with its parameters.
void Program::link_declared_functions() {
    for (Function& function : std::span(unit_.functions).first(subject().unit().functions.size())) {
        if (function.is_defined) continue;
        const std::optional<std::size_t> exporter = exporter_of(function.key);
        if (!exporter || !sources_[*exporter]->functions.contains(function.key)) {
            function.obstacle = "no given source defines it";
            continue;
        }
        const Function& defined =
            sources_[*exporter]->unit().functions[sources_[*exporter]->functions.at(function.key)];
        if (defined.parameters.size() != function.parameters.size())
            function.obstacle = "its declaration does not give its parameters";
        for (std::size_t index = 0; function.obstacle.empty() && index < function.parameters.size();
             ++index) {
            function.parameters[index].name = defined.parameters[index].name;
            function.parameters[index].uses = defined.parameters[index].uses;
        }
    }
}

std::optional<std::size_t> Program::exporter_of(const std::string& name) const {
    for (std::size_t index = 0; index < sources_.size(); ++index) {
        if (sources_[index]->exports(name)) return index;
    }
    return std::nullopt;
}

const Reach& Program::reach(std::uint32_t function) const {
    return reaches_->get(function, [&] {
        Reach reach{.functions = std::vector<bool>(unit_.functions.size())};
        std::set<std::pair<std::size_t, std::string>> seen;
        follow(0, unit_.functions[function].key, seen, reach);
        std::ranges::sort(reach.globals);
        reach.globals.erase(std::ranges::unique(reach.globals).begin(), reach.globals.end());
        return reach;
    });
}

void Program::follow(std::size_t source, const std::string& name,
                     std::set<std::pair<std::size_t, std::string>>& seen, Reach& reach) const {
    if (!seen.emplace(source, name).second) return;
    const Source& here = *sources_[source];
    const Unit& unit = here.unit();
    bool is_defined = false;
    if (const auto index = here.functions.find(name); index != here.functions.end()) {
        const Function& function = unit.functions[index->second];
        is_defined = function.is_defined;
        reach.functions[first_functions_[source] + index->second] =
            reach.functions[first_functions_[source] + unit.owner_of(index->second)] = true;
        reach.reads_errno = reach.reads_errno || function.reads_errno;
        reach.read.insert(function.read.begin(), function.read.end());
        reach.written.insert(function.written.begin(), function.written.end());
        for (auto* names : {&reach.read, &reach.written, &reach.variables}) {
            if (function.has_statics) names->insert(name);
        }
        for (const std::string& other : function.references) follow(source, other, seen, reach);
    } else if (const auto found = here.globals.find(name); found != here.globals.end()) {
        const Global& global = unit.globals[found->second];
        is_defined = global.is_defined;
        const auto visible = subject().globals.find(name);
        const Global* own = visible != subject().globals.end() ? &unit_.globals[visible->second] : nullptr;
        const bool is_same = own != nullptr && (source == 0 || (!global.is_static && !own->is_static));
        if (is_same && !own->is_const && unit_.types[own->member.type].size != 0)
            reach.globals.push_back(visible->second);
        if (!global.is_lookup_table && (!global.is_const || global.is_hidden)) reach.variables.insert(name);
        for (const std::string& other : global.references) follow(source, other, seen, reach);
    }
    if (is_defined) return;
    if (const auto exporter = exporter_of(name)) return follow(*exporter, name, seen, reach);
    if (const auto external = here.externals.find(name); external != here.externals.end())
        reach.outside.insert(unit.externals[external->second].symbol);
    reach.compares_memory =
        reach.compares_memory || (name.ends_with("cmp") && is_among(name, observed_comparisons));
}

std::string Program::fingerprint(std::uint32_t function) const {
    const Reach& reached = reach(function);
    std::string parts = libraries_stamp_ + subject().compiler->identity();
    for (const Member& parameter : unit_.functions[function].parameters)
        parts += pack(parameter.uses, parameter.bounds, parameter.length, parameter.declared_count);
    for (std::size_t index = 0; index < unit_.functions.size(); ++index) {
        if (reached.functions[index]) parts += pack(unit_.functions[index].digest);
    }
    for (const auto& source : sources_) parts += pack(source->unit().data_digest, source->file.flags);
    return digest({parts});
}

std::string Program::obstacle(std::uint32_t function) const {
    return harness_obstacle(unit_, unit_.functions[function]);
}

}  // namespace assay
