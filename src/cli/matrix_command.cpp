#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/selection.h"
#include "matrix/seeds.h"
#include "matrix/survey.h"
#include "report/console.h"
#include "support/interrupt.h"
#include "support/parallel.h"

namespace assay {
namespace {

/// The original is the last.
Result<std::vector<Version>> build_versions(const Arguments& arguments, const Settings& settings) {
    const Seeding& seeding = arguments.matrix.seeding;
    Strings macros = TRY(read_seeds(seeding.header));
    macros.emplace_back();
    std::vector<Result<fs::path>> programs(macros.size());
    show_status("building " + counted(macros.size(), "version"));
    // The user's own build has one folder to work in.
    in_parallel(macros.size(), seeding.recipe.empty() ? arguments.running.jobs : 1, [&](std::size_t index) {
        if (!interrupted()) programs[index] = build_version(seeding, macros[index], settings);
    });
    const fs::path original = TRY(programs.back());
    std::vector<Version> versions;
    for (std::size_t index = 0; index < macros.size() && !interrupted(); ++index) {
        versions.push_back({macros[index], TRY(programs[index])});
        if (!macros[index].empty() && *programs[index] == original)
            print_warning({macros[index] + " gives the same program as the original", {seeding.header}});
    }
    return versions;
}

Result<Survey> make_survey(const Arguments& arguments) {
    const MatrixOptions& options = arguments.matrix;
    if (options.universe.empty())
        return fail("matrix needs a universe and versions, or --read FILE; see assay matrix --help");
    if (options.versions.empty() == options.seeding.header.empty())
        return fail("name the versions after the universe, or give --seeds, but not both");
    const Settings settings = TRY(Settings::load(arguments.flags));
    SuiteSettings suite = suite_settings(resolved(options.universe), settings, arguments);
    std::vector<Version> versions;
    for (const std::string& program : options.versions) versions.push_back({program, program});
    if (versions.empty()) {
        versions = TRY(build_versions(arguments, settings));
        if (interrupted()) return Survey{};
        if (arguments.suite.program.empty()) suite.program = versions.back().program;
        versions.pop_back();
    }
    if (!arguments.suite.expected.empty()) {
        if (!arguments.suite.program.empty())
            return fail("the original is either --exe or --expected, and not both");
        suite.program.clear();
    }
    Progress progress(Progress::Where::AlsoLog);
    return survey_versions(suite, versions, arguments.running,
                           [&](const std::string& version, std::size_t done, std::size_t cells) {
                               if (progress.is_due())
                                   progress.show(fmt::format("{} of {} cells, {}%: {}", done, cells,
                                                             100 * done / cells, version));
                           });
}

void summarise(const FaultMatrix& matrix) {
    std::size_t found = 0;
    for (std::size_t version = 0; version < matrix.versions.size(); ++version) {
        const std::string label = fmt::format("v{}", version + 1);
        const auto tests = static_cast<std::size_t>(std::ranges::count(matrix.columns[version], '1'));
        found += tests != 0 ? 1 : 0;
        print_line(fmt::format("{:<5} {:>6} of {} differ{}", label, tests,
                               counted(matrix.tests.size(), "test"),
                               matrix.versions[version] == label ? "" : "  " + matrix.versions[version]));
    }
    print_line(
        fmt::format("{} of {} told from the original", found, counted(matrix.versions.size(), "version")));
}

/// An old matrix is replaced, and nothing else.
Result<> check_outputs(const MatrixOptions& options) {
    for (const std::string& path : {options.sir_file, options.csv_file}) {
        std::error_code error;
        if (path.starts_with("/dev/") || !fs::is_regular_file(path, error) || fs::is_empty(path, error))
            continue;
        if (!read_matrix(path))
            return fail("this is not a fault matrix, and one will not replace it", {path});
    }
    return {};
}

Result<ExitStatus> make_matrix(const Arguments& arguments) {
    MatrixOptions options = arguments.matrix;
    const bool converts = !options.read_file.empty();
    if (converts && !options.universe.empty())
        return fail("--read takes the place of a universe and its versions");
    if (!converts && options.sir_file.empty() && options.csv_file.empty()) options.sir_file = "fault-matrix";
    TRY(check_outputs(options));
    const Survey survey =
        converts ? Survey{TRY(read_matrix(options.read_file))} : TRY(make_survey(arguments));
    if (interrupted()) {
        print_line("interrupted; the same command goes on from here");
        return ExitStatus::Interrupted;
    }
    if (survey.resumed_cells != 0)
        print_line(fmt::format("resumed after {}", counted(survey.resumed_cells, "cell")));
    if (!options.sir_file.empty()) TRY(write_output(options.sir_file, sir_text(survey.matrix)));
    if (!options.csv_file.empty()) TRY(write_output(options.csv_file, csv_text(survey.matrix)));
    if (options.sir_file == "/dev/stdout" || options.csv_file == "/dev/stdout")
        return survey.flaky_tests.empty() ? ExitStatus::Success : ExitStatus::TestFailed;
    summarise(survey.matrix);
    for (const std::string& path : {options.sir_file, options.csv_file}) {
        if (!path.empty()) print_line("wrote " + path);
    }
    if (survey.flaky_tests.empty()) return ExitStatus::Success;
    print_error({fmt::format("the original itself gives varying results on {}, first on t{}, so those rows "
                             "mean nothing; --scrub removes what varies",
                             counted(survey.flaky_tests.size(), "test"), survey.flaky_tests.front() + 1),
                 {options.universe}});
    return ExitStatus::TestFailed;
}

}  // namespace

ExitStatus matrix_command(const Arguments& arguments) {
    const Result<ExitStatus> status = make_matrix(arguments);
    return status ? *status : give_up(status.error());
}

}  // namespace assay
