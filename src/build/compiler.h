#pragma once

#include <string>

#include "build/flags.h"
#include "model/language.h"
#include "run/process.h"

namespace assay {

/// What `__DATE__` and `__TIME__` say in every build, so that neither rows nor the cache depend on the clock.
constexpr std::string_view fixed_date = "Sep  9 2001";
constexpr std::string_view fixed_time = "21:39:47";

/// The user's compiler: `$CC`, else `cc`; for C++ `$CXX`, else `c++`.
class Compiler {
public:
    static Result<const Compiler*> find(Language language = Language::C);

    Language language() const { return language_; }

    bool is_clang() const { return is_clang_; }
    int major_version() const { return major_version_; }
    /// Changes when the compiler does.
    const std::string& identity() const { return identity_; }

    Result<Finished> invoke(const Strings& arguments, const Strings& environment = {}) const;
    /// A failure carries the compiler's own message.
    Result<std::string> run(const Strings& arguments, const std::string& failure) const;

    /// A message calls the file `name`, if that is given.
    Result<std::string> preprocess(const fs::path& source, const Flags& flags,
                                   const fs::path& name = {}) const;
    /// Compiles preprocessed text, with whatever `arguments` say is to be done with it, unless the cache has
    /// that.
    Result<fs::path> compile_cached(const std::string& text, const Strings& arguments,
                                    std::string_view extension, const std::string& failure,
                                    std::string_view salt = {}) const;
    /// Compiles the original file, so that a message quotes the user's own lines and macros.
    Result<> check(const fs::path& source, const Flags& flags) const;

    /// The path of the shared AddressSanitizer runtime.
    Result<std::string> sanitizer_runtime() const;

private:
    static Result<Compiler> identify(Language language);

    Language language_ = Language::C;
    Strings command_;
    std::string identity_;
    bool is_clang_ = false;
    int major_version_ = 0;
};

}  // namespace assay
