#pragma once

#include "model/language.h"
#include "support/text.h"

namespace assay {

/// A compiler's command line, as far as `assay cc` has to understand it.
class CompilerLine {
public:
    struct Source {
        std::string path;
        Language language = Language::C;
        std::size_t position = 0;
    };

    /// It starts with the compiler, else `cc` is meant.
    explicit CompilerLine(const Strings& words);

    const Strings& words() const { return words_; }
    /// Empty if the line makes no code.
    const std::vector<Source>& sources() const { return sources_; }
    bool links() const { return links_; }
    bool has(std::string_view options) const;
    bool has_prefix(std::string_view prefix) const;

    /// Writes the preprocessed source on standard output.
    Strings for_preprocessing(const Source& source) const;
    /// The same job without warnings and dependency files, on a preprocessed file for each source.
    Strings with_sources(const Strings& preprocessed) const;

private:
    enum class Role : std::uint8_t { Compiler, Option, Preprocessing, Dependencies, Output, Language, Input };

    void add_input(std::size_t position, std::string_view language);

    Strings words_;
    std::vector<Role> roles_;
    std::vector<Source> sources_;
    bool links_ = false;
};

}  // namespace assay
