#include "cli/commands.h"
#include "cli/selection.h"
#include "report/console.h"

namespace assay {

ExitStatus list_command(const Arguments& arguments) {
    Conclusion conclusion;
    const SelectedTests tests(arguments, conclusion);
    for (const Group* group : tests.groups()) {
        for (std::size_t test = 0; test < group->size(); ++test) print_line(group->id(test));
    }
    return conclusion.status(false, tests.size() != 0);
}

}  // namespace assay
