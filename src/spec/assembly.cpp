#include "spec/assembly.h"

#include <fmt/core.h>

#include "build/cache.h"
#include "runtime_texts.h"
#include "spec/refinement_exits.h"
#include "support/parallel.h"
#include "web/tangle.h"

namespace assay {
namespace {

std::optional<Language> language_by_name(const fs::path& file) {
    const std::string extension = lower_case(file.extension().native());
    if (is_among(extension, ".cpp .cc .cxx .c++ .hpp .hh .hxx")) return Language::Cpp;
    return is_among(extension, ".c .h .w") ? std::optional(Language::C) : std::nullopt;
}

fs::path path_of(const Phrase& phrase) {
    return find_written_path(fs::path(phrase.place.file).parent_path(), phrase.text);
}

class Assembler {
public:
    Assembler(const Spec& spec, const Settings& settings) : spec_(spec), settings_(settings) {}

    Result<Assembly> run() && {
        for (const auto* phrases : {&spec_.sources, &spec_.links}) {
            for (const Phrase& phrase : *phrases) {
                if (!phrase.text.starts_with('-') && !path_exists(path_of(phrase)))
                    return fail("there is no file " + shown_path(path_of(phrase)), phrase.place);
            }
        }
        const std::vector<fs::path> sources = sources_of(spec_);
        const fs::path first = sources.empty() ? spec_.path : sources.front();
        own_flags_ = links_of(spec_);
        Strings words = own_flags_;
        append(words, settings_.flags_for(first).value_or(Strings{}));
        DriverInputs inputs{.language = language_of(spec_)};
        if (!sources.empty()) inputs.source = TRY(code_of(first, &inputs.refinements));
        assembly_.driver = TRY(write_driver(spec_, inputs));
        TRY(add_part(first, TRY(cached_copy(assembly_.driver.text, ".driver")), inputs.language, true));
        for (std::size_t index = 1; index < sources.size(); ++index) TRY(add_file(sources[index], true));
        for (const std::string& word : Flags::sort(words).linking) {
            const fs::path file =
                word.starts_with('-') || !language_by_name(word) ? fs::path() : find_written_path("/", word);
            if (file.empty()) assembly_.linking.push_back(word);
            if (!file.empty() &&
                std::ranges::find(assembly_.parts, file, &Part::path) == assembly_.parts.end())
                TRY(add_file(file, false));
        }
        TRY(preprocess_all());
        Part& driver = assembly_.parts.front();
        driver.text = with_caught_exits(std::move(driver.text));
        return std::move(assembly_);
    }

private:
    /// The file itself, or what ctangle makes of it.
    Result<fs::path> code_of(const fs::path& file, std::vector<fs::path>* refinements = nullptr) {
        if (!is_web(file)) return file;
        const bool is_own = spec_.web && file == spec_.path;
        const Tangled tangled =
            TRY(is_own ? tangle(*spec_.web, TRY(extracts())) : tangle(TRY(load_web(file, std::nullopt))));
        append(search_flags_, {"-iquote", tangled.folder, "-iquote", file.parent_path()});
        if (is_own) *refinements = tangled.extracts;
        return tangled.program;
    }

    Result<std::vector<Lines>> extracts() const {
        std::vector<Lines> extracts;
        for (const Test& test : spec_.tests) {
            if (!test.refinement) continue;
            const Place line{test.refinement->place.file, test.refinement->place.line};
            const std::string& name = test.refinement->name;
            extracts.push_back(name.empty() ? spec_.web->code[spec_.web->sections.at(line)]
                                            : Lines{{"@<" + replace_all(name, "@", "@@") + "@>", line}});
            if (extracts.back().empty())
                return fail("this section has no code; name the refinement to execute",
                            test.refinement->place);
        }
        return extracts;
    }

    Result<> add_file(const fs::path& file, bool is_source) {
        if (!path_exists(file)) return fail("there is no such source file", {file});
        TRY(add_part(file, TRY(code_of(file)), language_by_name(file).value_or(Language::C), is_source));
        Strings& flags = assembly_.parts.back().flags.preprocessing;
        flags.push_back(fmt::format("-Dmain=assay_main_{}", assembly_.parts.size()));
        if (spec_.uses_mfc) append(flags, {"-include", TRY(cached_copy(runtime::spec_mfc_h, ".h"))});
        return {};
    }

    Result<> add_part(const fs::path& path, const fs::path& code, Language language, bool is_source) {
        Strings words = own_flags_;
        append(words, settings_.flags_for(path).value_or(Strings{}));
        std::erase_if(words, [&](const std::string& flag) {
            return flag.starts_with("-std=") && flag.contains("++") != (language == Language::Cpp);
        });
        Part part{.path = path,
                  .compiler = TRY(Compiler::find(language)),
                  .flags = Flags::sort(words),
                  .is_source = is_source};
        append(part.flags.preprocessing, {"-iquote", spec_.path.parent_path()});
        // Code from 1996 is still to compile.
        if (part.compiler->is_clang())
            append(part.flags.language,
                   {"-Wno-register", "-Wno-implicit-int", "-Wno-implicit-function-declaration",
                    "-Wno-int-conversion", "-Wno-return-type"});
        // With these the C library's headers would put macros and inline code in place of calls.
        if (!assembly_.driver.functions.empty())
            append(part.flags.preprocessing, {"-U__OPTIMIZE__", "-D__NO_INLINE__", "-D__NO_CTYPE"});
        assembly_.parts.push_back(std::move(part));
        code_.push_back(code);
        return {};
    }

    Result<> preprocess_all() {
        std::vector<Result<std::string>> texts(code_.size());
        in_parallel(code_.size(), available_cores(), [&](std::size_t index) {
            Part& part = assembly_.parts[index];
            append(part.flags.preprocessing, search_flags_);
            texts[index] =
                part.compiler->preprocess(code_[index], part.flags, index == 0 ? spec_.path : part.path);
        });
        for (std::size_t index = 0; index < texts.size(); ++index)
            assembly_.parts[index].text = TRY(std::move(texts[index]));
        return {};
    }

    const Spec& spec_;
    const Settings& settings_;
    Assembly assembly_;
    std::vector<fs::path> code_;  ///< For each part.
    Strings own_flags_;
    Strings search_flags_;
};

}  // namespace

std::vector<fs::path> sources_of(const Spec& spec) {
    std::vector<fs::path> paths;
    if (spec.web) paths.push_back(spec.path);
    for (const Phrase& source : spec.sources) {
        if (!contains(paths, path_of(source))) paths.push_back(path_of(source));
    }
    return paths;
}

Strings links_of(const Spec& spec) {
    Strings words;
    for (const Phrase& link : spec.links) {
        if (!link.text.starts_with('-')) words.push_back(path_of(link));
        if (link.text.starts_with('-'))
            append(words,
                   with_absolute_paths(shell_words(link.text), fs::path(link.place.file).parent_path()));
    }
    return words;
}

Language language_of(const Spec& spec) {
    const std::vector<fs::path> sources = sources_of(spec);
    return sources.empty() ? Language::Cpp : language_by_name(sources.front()).value_or(Language::C);
}

Result<Assembly> assemble(const Spec& spec, const Settings& settings) {
    return Assembler(spec, settings).run();
}

}  // namespace assay
