#include "discover/project.h"

#include "discover/building.h"
#include "discover/journal.h"
#include "discover/plan.h"
#include "discover/skimming.h"
#include "discover/source_list.h"
#include "discover/stage.h"

namespace assay {
namespace {

/// A source that was given, or found in a folder that was.
struct GivenSource {
    SourceFile file;
    Shelf shelf;
    Recipe links;                          ///< What its tables link with. Those need not be named again.
    std::shared_ptr<const Source> source;  ///< Null if it does not load.
};

GivenSource given_source(const fs::path& path, Shelf shelf, const Settings& settings) {
    // Flags that the user gives are a fresh start: the libraries that they lack are looked for again.
    const bool is_remembered = !shelf.tables().empty() && !settings.has_own_flags();
    const Strings flags = is_remembered ? shelf.tables().begin()->second.recipe.front().flags : Strings{};
    GivenSource given{.file = {path, settings.flags_for(path).value_or(flags)}};
    std::set<fs::path> seen = {path};
    for (const auto& [name, table] : shelf.tables()) {
        for (const SourceFile& link : table.recipe) {
            if (seen.insert(link.path).second && path_exists(link.path))
                given.links.push_back({link.path, settings.flags_for(link.path).value_or(link.flags)});
        }
    }
    given.shelf = std::move(shelf);
    return given;
}

/// A file may be both included under other macros and compiled by itself, and then defines other functions.
bool adds_nothing_to(const Source& includer, const Source& part) {
    return std::ranges::none_of(part.unit().functions, [&](const Function& function) {
        return function.is_subject && part.exports(function.name) &&
               !includer.unit().find_function(function.name);
    });
}

std::string passed_over(const std::vector<fs::path>& files, std::string_view reason, bool is_verbose) {
    Strings names;
    for (const fs::path& file : files) {
        if (is_verbose || names.size() < 3) names.push_back(shown_path(file));
    }
    const std::size_t more = files.size() - names.size();
    return "passed over " + join(names, ", ") + (more != 0 ? " and " + std::to_string(more) + " more" : "") +
           ": " + std::string(reason);
}

class Preparation {
public:
    Preparation(const DiscoveryOptions& options, const Settings& settings, const ShowProgress& show)
        : options_(options), settings_(settings), show_(show), pool_(settings, options.jobs) {}

    Result<ProjectWork> run() && {
        const SourceList list = TRY(list_sources(options_.sources, settings_));
        project_.has_several_sources = list.files.size() > 1;
        if (!list.unlisted.empty())
            project_.notes.push_back(
                passed_over(list.unlisted, "not in compile_commands.json", options_.is_verbose));
        read(list.files);
        if (interrupted()) return ProjectWork{};
        drop_included();
        std::vector<const GivenSource*> pending = TRY(choose());
        while (!pending.empty() && !interrupted()) pending = prepare(pending);
        if (interrupted()) return ProjectWork{};
        for (const auto& [path, entry] : pool_.entries()) {
            if (!entry.source && entry.is_needed) project_.setbacks.push_back({path, entry.source.error()});
        }
        std::ranges::sort(project_.sources, {},
                          [&](const SourceWork& source) { return positions_.at(source.path()); });
        return std::move(project_);
    }

private:
    void read(const std::vector<fs::path>& files) {
        std::set<std::string> taken;
        Recipe without_shelf;
        for (const fs::path& path : files) {
            positions_.emplace(path, positions_.size());
            if (Result<Shelf> shelf = Shelf::open(resolved(options_.folder), path, taken)) {
                given_.push_back(given_source(path, std::move(*shelf), settings_));
            } else {
                project_.setbacks.push_back({path, shelf.error()});
                without_shelf.push_back({path, settings_.flags_for(path).value_or({})});
            }
        }
        run_stage("reading", given_.size(), options_.jobs, show_, [&](std::size_t index) {
            given_[index].source = load_source(given_[index].file).value_or(nullptr);
        });
        if (interrupted()) return;
        for (const GivenSource& given : given_) pool_.add(given.file);
        for (const SourceFile& file : without_shelf) pool_.add(file);
    }

    void drop_included() {
        std::map<fs::path, const GivenSource*> by_path;
        for (const GivenSource& given : given_) by_path[given.file.path] = &given;
        std::set<fs::path> parts;
        for (const GivenSource& includer : given_) {
            if (!includer.source || parts.contains(includer.file.path)) continue;
            for (const fs::path& path : included_sources(includer.source->text)) {
                const auto part = by_path.find(path);
                if (part == by_path.end() || part->second == &includer) continue;
                if (!part->second->source || adds_nothing_to(*includer.source, *part->second->source))
                    parts.insert(path);
            }
        }
        if (parts.empty()) return;
        std::erase_if(given_, [&](const GivenSource& given) { return parts.contains(given.file.path); });
        project_.notes.push_back(
            passed_over({parts.begin(), parts.end()}, "included by another source", options_.is_verbose));
    }

    /// Those that load, and have a function that is asked for.
    Result<std::vector<const GivenSource*>> choose() {
        std::vector<const GivenSource*> chosen;
        Strings known;
        bool is_all_known = project_.setbacks.empty();
        for (const GivenSource& given : given_) {
            pool_.add(given.file).is_needed = true;
            is_all_known = is_all_known && given.source;
            if (!given.source) continue;
            bool is_asked_for = options_.functions.empty();
            for (const Function& function : given.source->unit().functions) {
                if (!function.is_subject) continue;
                known.push_back(function.name);
                for (const std::string& name : options_.functions) {
                    if (!function.answers_to(name)) continue;
                    is_asked_for = true;
                    known.push_back(name);
                }
            }
            if (is_asked_for) chosen.push_back(&given);
        }
        for (const std::string& name : options_.functions) {
            if (contains(known, name)) continue;
            if (is_all_known) return fail("no source defines a function " + name + suggestion(name, known));
            project_.notes.push_back("no source that could be read defines " + name +
                                     suggestion(name, known));
        }
        return chosen;
    }

    /// Gives those to try again, because a source that they linked has turned out to be broken.
    std::vector<const GivenSource*> prepare(const std::vector<const GivenSource*>& pending) {
        std::vector<Result<Linkage>> linkages(pending.size());
        run_stage("linking", pending.size(), 1, show_, [&](std::size_t index) {
            linkages[index] = link_source(*pending[index]->source, pending[index]->links, pool_);
        });
        std::vector<Result<SourceWork>> plans(pending.size());
        run_stage("planning", pending.size(), options_.jobs, show_,
                  [&](std::size_t index) { plans[index] = plan(*pending[index], linkages[index]); });
        if (interrupted()) return {};

        std::vector<SourceWork> sources;
        std::vector<const GivenSource*> origins;
        for (std::size_t index = 0; index < pending.size(); ++index) {
            if (!plans[index]) {
                project_.setbacks.push_back({pending[index]->file.path, plans[index].error()});
                continue;
            }
            sources.push_back(std::move(*plans[index]));
            origins.push_back(pending[index]);
            for (const std::string& note : linkages[index]->notes) {
                if (!contains(project_.notes, note)) project_.notes.push_back(note);
            }
        }
        const std::vector<Result<>> builds = build_sources(sources, options_.jobs, show_);
        std::vector<const GivenSource*> again;
        for (std::size_t index = 0; index < sources.size() && !interrupted(); ++index) {
            if (builds[index]) {
                project_.sources.push_back(std::move(sources[index]));
                continue;
            }
            for (Setback& culprit : culprits_of(sources[index].workshop->program(), builds[index].error()))
                pool_.reject(culprit.source, std::move(culprit.cause));
            again.push_back(origins[index]);
        }
        std::erase_if(again, [&](const GivenSource* given) { return !pool_.add(given->file).source; });
        return again;
    }

    Result<SourceWork> plan(const GivenSource& given, const Result<Linkage>& linked) const {
        const Linkage linkage = TRY(linked);
        Workshop* workshop = TRY(Workshop::of(linkage.recipe));
        SourceWork source = plan_source(*workshop, given.shelf, linkage.lost, options_);
        source.read_at = start_;
        recall_searches(source, options_);
        return source;
    }

    const DiscoveryOptions& options_;
    const Settings& settings_;
    const ShowProgress& show_;
    SourcePool pool_;
    std::vector<GivenSource> given_;
    std::map<fs::path, std::size_t> positions_;
    ProjectWork project_;
    fs::file_time_type start_ = fs::file_time_type::clock::now();
};

}  // namespace

Result<ProjectWork> prepare_project(const DiscoveryOptions& options, const Settings& settings,
                                    const ShowProgress& show) {
    return Preparation(options, settings, show).run();
}

}  // namespace assay
