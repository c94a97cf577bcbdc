#pragma once

#include "model/language.h"
#include "support/files.h"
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

    Strings compiler() const { return words_in(Role::Compiler, Role::Compiler); }
    /// All but the inputs, the output and dependency files.
    Strings options() const { return words_in(Role::Option, Role::Preprocessing); }
    /// The options and the inputs that are not sources, in their order.
    Strings for_linker() const;

    /// Has the compiler look there last, if it is to read any source.
    void add_header_folder(const fs::path& folder);

    /// Writes the preprocessed source on standard output.
    Strings for_preprocessing(const Source& source) const;
    /// The same job without warnings and dependency files, on a preprocessed file for each source.
    Strings with_sources(const Strings& preprocessed) const;

private:
    enum class Role : std::uint8_t {
        Compiler,
        Headers,
        Option,
        Preprocessing,
        Dependencies,
        Output,
        Language,
        Input
    };

    void add_input(std::size_t position, std::string_view language);
    Strings words_in(Role first, Role last) const;

    Strings words_;
    std::vector<Role> roles_;
    std::vector<Source> sources_;
    bool links_ = false;
    bool reads_source_ = false;
};

}  // namespace assay
