#include "suite/suite.h"

#include "run/fork_server.h"

namespace assay {

Result<SuiteProgram> SuiteProgram::find(const std::string& text, const fs::path& base, const fs::path& root) {
    const fs::path scripts = path_exists(root / "scripts") ? resolved(root / "scripts") : root / "scripts";
    const auto as_file = [&](const std::string& name) -> std::optional<fs::path> {
        std::error_code error;
        for (const fs::path& path : {base / name, (scripts / name).lexically_normal()}) {
            if (fs::is_regular_file(path, error)) return resolved(path.parent_path()) / path.filename();
        }
        return std::nullopt;
    };
    SuiteProgram program{.words = as_file(text) ? Strings{text} : shell_words(text)};
    if (program.words.empty()) return fail("the program to test has no name");
    std::string& name = program.words.front();
    std::optional<fs::path> file = as_file(name);
    if (file && !name.starts_with('/')) {
        name = file->lexically_relative(scripts);
        if (!name.contains('/')) name.insert(0, "./");
    }
    if (!file && !name.contains('/')) file = find_program(name);
    if (!file) return fail("there is no program " + visible_string(name) + " to test");
    if (!find_program(*file)) return fail("the program to test is not executable", {*file});
    program.file = *file;
    program.has_fork_point = ForkServer::is_offered_by(*file);
    // The arguments of an interpreter name files from where the user is, and tests start elsewhere.
    for (std::size_t index = 1; index < program.words.size(); ++index) {
        std::string& word = program.words[index];
        if (const auto named = word.starts_with('/') ? std::nullopt : as_file(word))
            word = named->lexically_relative(scripts);
    }
    return program;
}

Result<Suite> Suite::read(const SuiteSettings& settings) {
    const fs::path root = resolved(settings.root.empty() ? "." : settings.root);
    std::error_code error;
    if (!fs::is_directory(root, error)) return fail("the suite's root is not a folder", {settings.root});
    Universe universe = TRY(Universe::read(settings.universe, settings.format, {settings.decodes_escapes}));
    PastedScripts pasted = TRY(PastedScripts::read(universe, root));
    Environments environments = TRY(Environments::evaluate(universe, root / "scripts"));
    return Suite{std::move(universe), root, std::move(pasted), std::move(environments)};
}

}  // namespace assay
