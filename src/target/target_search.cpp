#include "target/target_search.h"

#include "discover/building.h"
#include "discover/plan.h"

namespace assay {

Result<ProjectWork> prepare_search(Workshop& workshop, Table table, const DiscoveryOptions& options) {
    ProjectWork project{.sources = {plan_source(workshop, {}, {}, options)}};
    FunctionWork& test = searched_test(project, table.function);
    // The function that a test is named after answers to its name too.
    for (FunctionWork& function : project.sources.front().functions)
        function.is_searched = function.is_searched && &function == &test;
    if (!test.is_searched)
        return fail("rows cannot be found for " + table.function + ": " + test.skip_reason,
                    workshop.program().unit().functions[test.index].place);
    test.table.path = table.path;
    test.table.digest = table.digest;
    if (!table.rows.empty()) {
        test.table.signature = table.signature;
        test.table.parameters = table.parameters;
        test.table.rows = std::move(table.rows);
    }
    TRY(build_sources(project.sources, options.jobs, [](const DiscoveryProgress&) {}).front());
    return project;
}

FunctionWork& searched_test(ProjectWork& project, const std::string& test) {
    SourceWork& source = project.sources.front();
    return *std::ranges::find(source.functions, source.unit().find_function(test).value(),
                              &FunctionWork::index);
}

}  // namespace assay
