#include "trace/instrumenting.h"

#include <fmt/format.h>

#include "model/branch.h"
#include "runtime_texts.h"
#include "source/counting.h"
#include "support/hash.h"

namespace assay {
namespace {

std::string probes_for(const Unit& unit, const fs::path& source, Language language) {
    std::map<Goal, Branch> branches = branches_of(unit);
    std::map<std::string, std::string> paths;
    Strings entries;
    for (auto& [goal, branch] : branches) {
        if (!paths.contains(branch.file)) paths.emplace(branch.file, resolved(branch.file));
        branch.file = paths.at(branch.file);
        entries.push_back(to_json(branch));
    }
    const std::string list = join(entries, ", ");
    const std::string start = fmt::format(R"({{"unit": "{}", )", digest({list, resolved(source).native()}));
    const std::string before_hits = start + R"("hits": ")";

    // A goal that is no branch shares the place of its function's entry, which has been passed by then.
    std::vector<std::size_t> places;
    std::size_t next = before_hits.size();
    std::size_t entry = next;
    for (Goal goal = 0; goal < unit.goal_count(); ++goal) {
        const auto found = branches.find(goal);
        if (found != branches.end() && found->second.is_call) entry = next;
        places.push_back(found != branches.end() ? next++ : entry);
    }
    const bool has_main = unit.find_function("main").has_value();
    const std::string main_source =
        fmt::format(R"({} const char assay_main_source[] __attribute__((weak, visibility("hidden"))) = {};)",
                    language == Language::Cpp ? "extern \"C\"" : "", c_literal(source.filename().native()));
    return fill_template(runtime::cc_probes_c_in,
                         {{"HITS", c_literal(before_hits + std::string(branches.size(), '0') + "\"}\n")},
                          {"BRANCHES", c_literal(start + R"("branches": [)" + list + "]}\n")},
                          {"PLACES", fmt::to_string(fmt::join(places, ","))},
                          {"MAIN", has_main ? main_source : ""}});
}

}  // namespace

Result<std::string> instrument(std::string text, const fs::path& source, Language language,
                               const Strings& flags) {
    TRY(load_libclang());
    const bool is_from_clang = text.substr(0, 4096).contains("\"<command line>\"");
    const Parse parse(text, flags, is_from_clang, language);
    if (!parse) return fail("libclang cannot read it", {source});
    Unit unit;
    std::vector<Edit> edits = plan_counting(parse, text, {0, static_cast<unsigned>(text.size())}, {}, unit);
    if (unit.sites.empty()) return text;
    // The first marker tells the compiler the source's name, and the last before any code leads back to it.
    const std::string first_marker = text.substr(0, text.find('\n') + 1);
    const std::string probes = "# 1 \"<assay cc>\"\n" + probes_for(unit, source, language);
    return first_marker + probes + rewrite(text, std::move(edits));
}

}  // namespace assay
