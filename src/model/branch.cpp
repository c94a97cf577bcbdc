#include "model/branch.h"

#include <fmt/core.h>

#include "model/json.h"
#include "model/unit.h"

namespace assay {

std::map<Goal, Branch> branches_of(const Unit& unit) {
    std::map<Goal, Branch> branches;
    for (const Site& site : unit.sites) {
        const bool is_call = site.kind == SiteKind::Entry;
        for (Goal goal = site.first_goal; goal < site.first_goal + site.goal_count(); ++goal) {
            if (!is_call && !site.is_branch(goal)) continue;
            branches.emplace(goal, Branch{site.place.file, site.line_of(goal),
                                          unit.functions[site.function].name, is_call, site.describe(goal)});
        }
    }
    return branches;
}

std::string to_json(const Branch& branch) {
    return fmt::format(R"({{"file": {}, "line": {}, "function": {}, "kind": "{}", "when": {}}})",
                       json_string(branch.file), branch.line, json_string(branch.function),
                       branch.is_call ? "call" : "branch", json_string(branch.when));
}

}  // namespace assay
