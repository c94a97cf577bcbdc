#include "cli/commands.h"
#include "cli/selection.h"
#include "export/export.h"
#include "report/console.h"

namespace assay {

ExitStatus export_command(const Arguments& arguments) {
    Conclusion conclusion;
    const SelectedTests tests(arguments, conclusion);
    if (conclusion.has_errors()) return conclusion.status(false, false);
    const Result<std::vector<ExportedFile>> files =
        export_tables(tests.groups<TableGroup>(), arguments.output_folder);
    if (!files) return give_up(files.error());
    if (files->empty() && tests.size() != 0)
        print_error({"only tables are exported; `assay testman` writes a driver for a spec"});
    for (const ExportedFile& file : *files)
        print_line(shown_path(file.path) + ": " + counted(file.rows, "row"));
    return conclusion.status(false, !files->empty());
}

}  // namespace assay
