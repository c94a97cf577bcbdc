#include "build/compiler.h"

#include <sys/utsname.h>

#include <cstdlib>

#include "build/cache.h"
#include "build/target_headers.h"
#include "support/hash.h"
#include "support/memo.h"

namespace assay {
namespace {

std::unexpected<Diagnostic> build_failure(std::string message, std::string detail = {}) {
    return std::unexpected(
        Diagnostic{.message = std::move(message), .detail = std::move(detail), .cause = Cause::Build});
}

const char* name_of(Language language) {
    return language == Language::C ? "c" : "c++";
}

Strings front_end_arguments(Language language, const fs::path& source, const Flags& flags,
                            Strings arguments) {
    for (const Strings* part : {&flags.language, &flags.tuning, &flags.preprocessing})
        append(arguments, *part);
    if (const Result<fs::path> headers = project_target_headers())
        append(arguments, {"-idirafter", *headers});
    // Fortified headers rename calls. The prefix map keeps the checkout's place out of __FILE__.
    append(arguments, {"-D__DATE__=" + c_literal(fixed_date), "-D__TIME__=" + c_literal(fixed_time)});
    append(arguments,
           {"-w", "-fPIC", "-U_FORTIFY_SOURCE",
            "-fmacro-prefix-map=" + source.parent_path().string() + "/=", "-x", name_of(language), source});
    return arguments;
}

/// The file that a command's name stands for, with its size and time of change.
std::string stamp_of_program(const std::string& name) {
    const fs::path path = find_program(name).value_or("");
    std::error_code error;
    return std::to_string(fs::file_size(path, error)) + " " +
           std::to_string(fs::last_write_time(path, error).time_since_epoch().count());
}

}  // namespace

Result<const Compiler*> Compiler::find(Language language) {
    static Memo<Language, Result<Compiler>> compilers;
    const Result<Compiler>& compiler = compilers.get(language, [&] { return identify(language); });
    if (!compiler) return std::unexpected(compiler.error());
    return &*compiler;
}

Result<Compiler> Compiler::identify(Language language) {
    const std::string variable = language == Language::C ? "CC" : "CXX";
    const char* usual = language == Language::C ? "cc" : "c++";
    const char* chosen = std::getenv(variable.c_str());
    Compiler compiler;
    compiler.language_ = language;
    compiler.command_ = shell_words(chosen != nullptr && !trimmed(chosen).empty() ? chosen : usual);
    const auto about = compiler.invoke({"-v"}, {"LC_ALL=C"});
    if (!about || !about->status.is_clean()) {
        return build_failure("the compiler \"" + join(compiler.command_, " ") +
                                 "\" does not run; install it or set " + variable,
                             about ? about->errors : about.error().message);
    }
    compiler.is_clang_ = about->errors.contains("clang version ");
    const std::string_view version = compiler.is_clang_ ? "clang version " : "gcc version ";
    if (const std::size_t at = about->errors.find(version); at != std::string::npos) {
        compiler.major_version_ =
            static_cast<int>(std::strtol(&about->errors[at + version.size()], nullptr, 10));
    }
    compiler.identity_ = digest({join(compiler.command_, " "), stamp_of_program(compiler.command_.front()),
                                 about->errors, name_of(language)});
    return compiler;
}

Result<Finished> Compiler::invoke(const Strings& arguments, const Strings& environment) const {
    Command command{command_, environment};
    append(command.arguments, arguments);
    return run_tool(command);
}

Result<std::string> Compiler::run(const Strings& arguments, const std::string& failure) const {
    Finished finished = TRY(invoke(arguments));
    if (!finished.status.is_clean()) return build_failure(failure, std::move(finished.errors));
    return std::move(finished.output);
}

Result<std::string> Compiler::preprocess(const fs::path& source, const Flags& flags,
                                         const fs::path& name) const {
    return run(front_end_arguments(language_, source, flags, {"-E"}),
               shown_path(name.empty() ? source : name) + " does not compile");
}

Result<fs::path> Compiler::compile_cached(const std::string& text, const Strings& arguments,
                                          std::string_view extension, const std::string& failure,
                                          std::string_view salt) const {
    const auto produce = [&](const fs::path& output) -> Result<> {
        const fs::path input = output.string() + (language_ == Language::C ? ".i" : ".ii");
        TRY(replace_file(input, text, Durability::Disposable));
        Strings command = {"-o", output, input};
        append(command, arguments);
        const Result<std::string> compiled = run(command, failure);
        std::error_code error;
        fs::remove(input, error);
        TRY(compiled);
        return {};
    };
    return cached_file(digest({text, join(arguments, "\n"), identity_, salt}).append(extension), produce);
}

Result<> Compiler::check(const fs::path& source, const Flags& flags) const {
    TRY(run(front_end_arguments(language_, source, flags, {"-fsyntax-only"}),
            shown_path(source) + " does not compile"));
    return {};
}

Result<std::string> Compiler::sanitizer_runtime() const {
    utsname machine{};
    uname(&machine);
    const Strings names =
        is_clang_ ? Strings{std::string("libclang_rt.asan-") + machine.machine + ".so", "libclang_rt.asan.so"}
                  : Strings{"libasan.so"};
    for (const std::string& name : names) {
        const std::string path(trimmed(TRY(run({"-print-file-name=" + name}, "the compiler does not run"))));
        if (path.starts_with('/')) return resolved(path);
    }
    return build_failure("the compiler has no AddressSanitizer runtime; install " +
                         (is_clang_ ? "libclang-rt-" : "libgcc-" + std::string()) +
                         std::to_string(major_version_) + "-dev");
}

}  // namespace assay
