// `testman` and `macros`: the commands that write a file for use without Assay.

#include "cli/commands.h"
#include "report/console.h"
#include "runtime_texts.h"
#include "spec/standalone.h"

namespace assay {

ExitStatus testman_command(const Arguments& arguments) {
    for (const std::string& path : arguments.selection.paths) {
        const Result<Spec> spec = read_spec(find_written_path(".", path));
        if (!spec) return give_up(spec.error());
        const Result<fs::path> driver = write_standalone_driver(*spec);
        if (!driver) return give_up(driver.error());
        print_line(shown_path(*driver) + ": " + counted(spec->tests.size(), "test"));
    }
    return ExitStatus::Success;
}

ExitStatus macros_command(const Arguments& arguments) {
    const fs::path path = resolved(fs::path(arguments.output_folder) / "assaymac.tex");
    const std::string_view heading =
        runtime::spec_assaymac_tex.substr(0, runtime::spec_assaymac_tex.find(','));
    if (const Result<> free = check_replaceable(path, heading); !free) return give_up(free.error());
    if (const Result<> written = replace_file(path, runtime::spec_assaymac_tex); !written)
        return give_up(written.error());
    print_line(shown_path(path));
    return ExitStatus::Success;
}

}  // namespace assay
