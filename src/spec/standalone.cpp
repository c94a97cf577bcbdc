#include "spec/standalone.h"

#include <fmt/core.h>

#include "runtime_texts.h"
#include "spec/assembly.h"
#include "spec/judging.h"

namespace assay {
namespace {

Result<> check_features(const Spec& spec) {
    const std::string need = " needs `assay run`, because a standalone driver cannot rewrite the source";
    if (spec.web) return fail("a web" + need, {spec.path});
    if (!spec.stubs.empty()) return fail("a STUB" + need, spec.stubs.front().target.place);
    for (const Test& test : spec.tests) {
        if (!test.stubs.empty()) return fail("a STUB" + need, test.stubs.front().target.place);
        const auto unknown = std::ranges::find(test.checks, Check::Form::Unknown, &Check::form);
        if (unknown != test.checks.end())
            return fail("this check has no expectation yet; assay learn fills it in",
                        unknown->expected.place);
    }
    if (!spec.driver_name) return fail("the spec needs a CREATE that names the driver", {spec.path});
    if (spec.tests.empty()) return fail("the spec has no TEST", {spec.path});
    return {};
}

/// The parts that need more than ANSI C are left out unless a test uses them.
std::string runtime_for(const Spec& spec) {
    const auto has_shell = [](const Test& test) {
        return !test.after_assignment.empty() || !test.after_execution.empty();
    };
    const auto needs_posix = [&](const Test& test) {
        return has_shell(test) || test.expects_process_end() ||
               std::ranges::any_of(test.streams, &std::optional<Phrase>::has_value);
    };
    const std::string core =
        replace_all(runtime::spec_comparing_c, "#include \"checks.h\"\n", runtime::spec_checks_h);
    if (std::ranges::none_of(spec.tests, needs_posix)) return core;
    return fmt::format("#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n#define ASSAY_POSIX {}\n{}{}",
                       std::ranges::any_of(spec.tests, has_shell) ? 2 : 1, core,
                       runtime::spec_surroundings_c);
}

std::string command_for(const Spec& spec, const fs::path& driver) {
    Strings words = links_of(spec);
    const std::vector<fs::path> sources = sources_of(spec);
    if (!sources.empty()) words.insert(words.begin(), sources.begin() + 1, sources.end());
    std::string command =
        (language_of(spec) == Language::C ? "cc " : "c++ ") + shell_word(driver.filename().native());
    for (const std::string& word : with_relative_paths(words, driver.parent_path()))
        command += " " + shell_word(word);
    return command + (sources.empty() && words.empty() ? " (and the code under test)" : "");
}

}  // namespace

Result<fs::path> write_standalone_driver(const Spec& spec) {
    TRY(check_features(spec));
    const fs::path path = resolved(replace_all(spec.driver_name->text, "\\", "/"));
    const std::string_view heading =
        runtime::spec_standalone_c_in.substr(0, runtime::spec_standalone_c_in.find('@'));
    if (path == spec.path || !check_replaceable(path, heading)) {
        return fail("Assay did not write " + shown_path(path) + ", and will not replace it",
                    spec.driver_name->place);
    }
    DriverInputs inputs{.language = language_of(spec), .folder = path.parent_path()};
    if (!spec.sources.empty()) inputs.source = portable_path(sources_of(spec).front(), inputs.folder);
    const Driver driver = TRY(write_driver(spec, inputs));
    std::string checks;
    std::string index;
    for (std::size_t test = 0; test < spec.tests.size(); ++test) {
        checks += fmt::format("static const char *const assay_checks_{}[] = {{", test + 1);
        for (const Claim& claim : driver.claims[test]) {
            checks += "\n    " +
                      c_literal(on_one_line(claim.subject) +
                                (claim.expected.empty() ? "" : " == " + on_one_line(claim.expected))) +
                      ",";
        }
        checks += " 0};\n";
        const std::string& name = spec.tests[test].name;
        const std::string title = fmt::format("Test {}{}", test + 1, name.empty() ? "" : " (" + name + ")");
        index += fmt::format("    {{{}, {}, assay_checks_{}}},\n", c_literal(title),
                             driver.claims[test].size(), test + 1);
    }
    TRY(replace_file(
        path, fill_template(
                  runtime::spec_standalone_c_in,
                  {{"SPEC", c_comment_text(spec.path.filename().native())},
                   {"COMMAND", c_comment_text(command_for(spec, path))},
                   {"RUNTIME", runtime_for(spec)},
                   {"DELTA", spec.delta},
                   {"DRIVER", driver.text},
                   {"CHECKS", checks},
                   {"INDEX", index},
                   {"TITLE", c_literal(spec.title ? spec.title->text : spec.path.filename().native())}})));
    return path;
}

}  // namespace assay
