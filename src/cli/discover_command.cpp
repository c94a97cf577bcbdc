#include "cli/commands.h"
#include "discover/plan.h"
#include "report/discovery_summary.h"

namespace assay {

ExitStatus discover_command(const Arguments& arguments) {
    const Clock::time_point start = Clock::now();
    const Result<Settings> settings = Settings::load(arguments.flags);
    if (!settings) return give_up(settings.error());
    Result<std::vector<SourceWork>> plan = plan_discovery(arguments.discovery, *settings);
    if (!plan) return give_up(plan.error());
    if (const Result<> done = discover(*plan, arguments.discovery, show_progress); !done)
        return give_up(done.error());
    const DiscoveryTotals totals = print_summary(*plan, arguments.discovery, Clock::now() - start);
    const bool has_functions =
        std::ranges::any_of(*plan, [](const SourceWork& source) { return !source.functions.empty(); });
    return Conclusion().status(totals.failures != 0 || (arguments.fails_on_findings && totals.findings != 0),
                               has_functions);
}

}  // namespace assay
