#include "program/source.h"

#include "build/cache.h"
#include "build/function_rules.h"
#include "program/preconditions.h"
#include "support/archive.h"
#include "support/hash.h"
#include "support/memo.h"

namespace assay {
namespace {

/// Nothing for a `.h`, unless the flags say.
std::optional<Language> stated_language(const SourceFile& file) {
    const std::string flags = " " + join(file.flags, " ") + " ";
    if (flags.contains(" -x c++") || flags.contains(" -xc++")) return Language::Cpp;
    if (flags.contains(" -x c ") || flags.contains(" -xc ")) return Language::C;
    if (file.path.extension() != ".h") return language_of(file.path).value_or(Language::C);
    return flags.contains(" -std=c++") || flags.contains(" -std=gnu++") ? std::optional(Language::Cpp)
                                                                        : std::nullopt;
}

Result<Reading> cached_reading(const Source& source) {
    const std::string key =
        digest({source.text, join(source.flags.language, "\n"), source.compiler->identity(), own_identity()});
    const auto read = [&](const fs::path& draft) -> Result<> {
        const Reading reading = TRY(read_unit(source.text, source.file.path, source.flags.language,
                                              source.compiler->is_clang(), source.compiler->language()));
        if (reading.has_errors && source.file.snapshot.empty())
            TRY(source.compiler->check(source.file.path, source.flags));
        return replace_file(draft, pack(reading), Durability::Disposable);
    };
    const fs::path stored = TRY(cached_file(key + ".unit", read));
    std::optional<Reading> reading = unpack<Reading>(TRY(read_file(stored)));
    if (!reading) return fail("the build cache is damaged; delete the folder .assay", {stored});
    return std::move(*reading);
}

Result<Source> read_as(const SourceFile& file, Language language) {
    Source source{.file = file,
                  .flags = Flags::sort(file.flags),
                  .compiler = TRY(Compiler::find(language)),
                  .rules = TRY(project_rules())};
    // One list of flags can serve sources of both languages.
    std::erase_if(source.flags.language, [&](const std::string& flag) {
        return flag.starts_with("-std=") && flag.contains("++") != (language == Language::Cpp);
    });
    source.text = TRY(file.snapshot.empty() ? source.compiler->preprocess(file.path, source.flags)
                                            : read_file(file.snapshot));
    source.reading = TRY(cached_reading(source));
    if (std::optional<std::string> longer = TRY(text_with_preconditions(source))) {
        source.text = std::move(*longer);
        source.reading = TRY(cached_reading(source));
        attach_preconditions(source.reading.unit);
    }
    TRY(constrain(source.reading.unit, *source.rules));
    return source;
}

Result<Source> read_header(const SourceFile& file) {
    Result<Source> source = read_as(file, Language::C);
    if (source || source.error().cause != Cause::Build) return source;
    Result<Source> as_cpp = read_as(file, Language::Cpp);
    const std::string text = read_file(file.path).value_or("");
    const bool looks_like_cpp =
        text.contains("namespace ") || text.contains("template <") || text.contains("std::");
    return as_cpp || looks_like_cpp ? as_cpp : source;
}

Result<std::shared_ptr<const Source>> load(const SourceFile& file) {
    std::error_code error;
    if (file.snapshot.empty() && !fs::is_regular_file(file.path, error))
        return fail("there is no such source file", {file.path});
    const std::optional<Language> language = stated_language(file);
    Source source = TRY(language ? read_as(file, *language) : read_header(file));
    const Unit& unit = source.unit();
    for (std::uint32_t index = 0; index < unit.functions.size(); ++index)
        source.functions.emplace(unit.functions[index].key, index);
    for (std::uint32_t index = 0; index < unit.globals.size(); ++index)
        source.globals.emplace(unit.globals[index].member.name, index);
    for (std::uint32_t index = 0; index < unit.externals.size(); ++index)
        source.externals.emplace(unit.externals[index].name, index);
    return std::make_shared<const Source>(std::move(source));
}

}  // namespace

bool Source::exports(const std::string& name) const {
    if (const auto found = functions.find(name); found != functions.end()) {
        const Function& function = unit().functions[found->second];
        return function.is_defined && (!function.is_static || function.is_hidden) && name != "main";
    }
    const auto found = globals.find(name);
    return found != globals.end() && unit().globals[found->second].is_defined &&
           !unit().globals[found->second].is_static;
}

Result<std::shared_ptr<const Source>> load_source(const SourceFile& file) {
    static Memo<SourceFile, Result<std::shared_ptr<const Source>>> loaded;
    return loaded.get(file, [&] { return load(file); });
}

}  // namespace assay
