#include "cli/commands.h"
#include "discover/discovery.h"
#include "discover/project.h"
#include "report/console.h"
#include "report/discovery_summary.h"
#include "support/interrupt.h"

namespace assay {
namespace {

/// The first errors of a compiler are the cause, and those of many files would bury the summary. One bad
/// header gives the same error in each file that includes it, so `quoted` has those shown so far.
Diagnostic shortened(Diagnostic cause, std::set<std::string>& quoted) {
    constexpr std::size_t most_lines = 12;
    const std::vector<std::string_view> lines = split(cause.detail, '\n');
    const auto first =
        std::ranges::find_if(lines, [](std::string_view line) { return line.contains("error: "); });
    if (first != lines.end() && !quoted.emplace(*first).second) {
        cause.message +=
            ", for the same reason as above: " + std::string(first->substr(first->find("error: ") + 7));
        cause.detail.clear();
    } else if (lines.size() > most_lines + 1) {
        cause.detail = join({lines.begin(), lines.begin() + most_lines}, "\n") + "\n(-v shows the rest)\n";
    }
    return cause;
}

}  // namespace

namespace {

/// A rule can be about a source that is not given, so only a likely slip is mentioned.
void warn_of_misspelled_rules(const ProjectWork& project) {
    if (project.sources.empty()) return;
    for (const FunctionRule& rule : *project.sources.front().workshop->program().subject().rules) {
        Strings names;
        bool is_used = false;
        for (const SourceWork& source : project.sources) {
            for (const Function& function : source.unit().functions) {
                is_used = is_used || rule.applies_to(function);
                names.emplace_back(function.plain_name());
            }
        }
        const std::string hint = is_used ? "" : suggestion(rule.name, names);
        if (!hint.empty())
            print_warning({"none of these sources defines " + visible_string(rule.name) + hint, rule.place});
    }
}

}  // namespace

ExitStatus discover_command(const Arguments& arguments) {
    const Clock::time_point start = Clock::now();
    const DiscoveryOptions& options = arguments.discovery;
    const Result<Settings> settings = Settings::load(arguments.flags);
    if (!settings) return give_up(settings.error());
    Result<ProjectWork> project = prepare_project(options, *settings, show_progress);
    if (!project) return give_up(project.error());
    if (interrupted()) return ExitStatus::Interrupted;
    discover(*project, options, show_progress);

    Conclusion conclusion;
    std::set<std::string> reported;
    std::set<std::string> quoted;
    const bool is_brief = project->has_several_sources && !options.is_verbose;
    for (const auto& [source, cause] : project->setbacks) {
        if (reported.insert(to_text(cause)).second)
            conclusion.add(is_brief ? shortened(cause, quoted) : cause);
    }
    if (project->sources.empty()) return conclusion.status(false, false);
    warn_of_misspelled_rules(*project);
    const DiscoveryTotals totals = print_summary(*project, options, Clock::now() - start);
    const bool has_functions = std::ranges::any_of(
        project->sources, [](const SourceWork& source) { return !source.functions.empty(); });
    return conclusion.status(totals.failures != 0 || (arguments.fails_on_findings && totals.findings != 0),
                             has_functions);
}

}  // namespace assay
