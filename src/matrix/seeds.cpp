#include "matrix/seeds.h"

#include <re2/re2.h>

#include <set>

#include "build/cache.h"
#include "build/compiler.h"
#include "run/scratch.h"
#include "support/hash.h"

namespace assay {
namespace {

Strings macros_in(const std::string& text) {
    static const RE2 definition(R"(#[ \t]*define[ \t]+(\w+))", RE2::Latin1);
    Strings macros;
    re2::StringPiece rest(text);
    for (std::string name; RE2::FindAndConsume(&rest, definition, &name);) {
        const bool is_guard =
            RE2::PartialMatch(text, RE2(R"(#[ \t]*ifndef[ \t]+)" + name + "\\b", RE2::Latin1));
        if (!is_guard && !contains(macros, name)) macros.push_back(name);
    }
    return macros;
}

std::optional<Language> language_of_file(const fs::path& path) {
    if (path.extension() == ".c") return Language::C;
    return is_among(path.extension().native(), ".cc .cpp .cxx") ? std::optional(Language::Cpp) : std::nullopt;
}

Result<std::set<fs::path>> sources_of(const Seeding& seeding) {
    std::set<fs::path> sources;
    for (const std::string& source : seeding.sources) sources.insert(resolved(source));
    if (!sources.empty()) return sources;
    std::error_code error;
    for (const fs::directory_entry& entry :
         fs::directory_iterator(resolved(seeding.header).parent_path(), error)) {
        if (language_of_file(entry.path())) sources.insert(entry.path());
    }
    if (sources.empty())
        return fail("there is no source beside it; name them with --source, or give --build",
                    {seeding.header});
    return sources;
}

/// Equal programs get one path, and all have one name.
Result<fs::path> keep_program(const fs::path& program) {
    const auto copy = [&](const fs::path& folder) -> Result<> {
        std::error_code error;
        fs::create_directory(folder, error);
        fs::copy_file(program, folder / "program", error);
        return error ? fail("cannot keep the program: " + error.message()) : Result<>{};
    };
    return TRY(cached_file(TRY(digest_of_file(program)) + ".version", copy)) / "program";
}

Result<> build_by_recipe(const std::string& recipe, const std::string& macro, const fs::path& program) {
    if (!recipe.contains("{exe}") || !recipe.contains("{flags}"))
        return fail("--build needs {flags} for the macro, and {exe} for the program that it makes");
    const std::string command = replace_all(replace_all(recipe, "{flags}", macro.empty() ? "" : "-D" + macro),
                                            "{exe}", shell_word(program.native()));
    const Finished built = TRY(run_tool({{"/bin/sh", "-c", command}}));
    if (built.status.is_clean() && path_exists(program)) return {};
    return std::unexpected(Diagnostic{
        .message = "this made no program: " + command, .detail = built.errors, .cause = Cause::Build});
}

Result<> build_from_sources(const Seeding& seeding, const std::string& macro, const Settings& settings,
                            const fs::path& program) {
    const std::string version = macro.empty() ? "the original" : "the version with " + macro;
    Strings linking = {"-o", program};
    Flags flags;
    Language language = Language::C;
    for (const fs::path& source : TRY(sources_of(seeding))) {
        const Compiler* compiler = TRY(Compiler::find(language_of_file(source).value_or(Language::C)));
        language = std::max(language, compiler->language());
        flags = Flags::sort(settings.flags_for(source).value_or(Strings{}));
        flags.preprocessing.push_back("-I" + resolved(seeding.header).parent_path().native());
        if (!macro.empty()) flags.preprocessing.push_back("-D" + macro);
        Strings arguments = {"-c", "-w"};
        for (const Strings* part : {&flags.language, &flags.tuning}) append(arguments, *part);
        const std::string text = TRY(compiler->preprocess(source, flags));
        linking.push_back(
            TRY(compiler->compile_cached(text, arguments, ".o", version + " does not compile")));
    }
    for (const Strings& part : {flags.language, flags.tuning, with_run_paths(flags.linking), Strings{"-lm"}})
        append(linking, part);
    TRY(TRY(Compiler::find(language))->run(linking, version + " does not link"));
    return {};
}

}  // namespace

Result<Strings> read_seeds(const fs::path& header) {
    static const RE2 comment(R"((?s:/\*.*?\*/)|//[^\n]*)", RE2::Latin1);
    const std::string text = TRY(read_text_file(header));
    std::string code = text;
    RE2::GlobalReplace(&code, comment, " ");
    if (const Strings active = macros_in(code); !active.empty())
        return fail(active.front() + " is defined, and so would be in every version; put it in a comment",
                    {header});
    Strings macros = macros_in(text);
    if (macros.empty())
        return fail("it names no fault; each is a line such as /* #define FAULT_1 */", {header});
    return macros;
}

Result<fs::path> build_version(const Seeding& seeding, const std::string& macro, const Settings& settings) {
    const ScratchFolder scratch;
    TRY(scratch.check());
    const fs::path program = scratch.path() / "program";
    TRY(seeding.recipe.empty() ? build_from_sources(seeding, macro, settings, program)
                               : build_by_recipe(seeding.recipe, macro, program));
    return keep_program(program);
}

}  // namespace assay
