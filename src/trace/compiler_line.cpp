#include "trace/compiler_line.h"

#include "run/process.h"

namespace assay {
namespace {

constexpr std::string_view options_with_value =
    "-o -x -D -U -I -L -l -T -u -e -z -B -MF -MT -MQ -MJ -include -imacros -isystem -iquote -idirafter "
    "-isysroot -iprefix "
    "-iwithprefix -iwithprefixbefore -include-pch -Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm -target "
    "--param --sysroot "
    "-aux-info -dumpbase -dumpdir -dumpbase-ext -wrapper -specs";

Strings with_response_files(const Strings& words) {
    Strings expanded;
    for (const std::string& word : words) {
        const Result<std::string> text = word.starts_with('@') ? read_text_file(word.substr(1)) : fail("");
        append(expanded, text ? shell_words(*text) : Strings{word});
    }
    return expanded;
}

}  // namespace

CompilerLine::CompilerLine(const Strings& words) : words_(with_response_files(words)) {
    const auto is_program = [](const std::string& word) {
        return !word.starts_with('-') && find_program(word) &&
               !is_among(fs::path(word).extension().native(), ".c .cc .cpp .o .so");
    };
    if (words_.empty() || words_.front().starts_with('-') ||
        (!is_program(words_.front()) && path_exists(words_.front())))
        words_.insert(words_.begin(), "cc");
    roles_.push_back(Role::Compiler);
    // Such as the `gcc` of `ccache gcc`.
    while (roles_.size() < words_.size() && is_program(words_[roles_.size()]))
        roles_.push_back(Role::Compiler);
    std::string_view language;
    while (roles_.size() < words_.size()) {
        const std::size_t position = roles_.size();
        const std::string_view word = words_[position];
        const bool takes_value = is_among(word, options_with_value) && position + 1 < words_.size();
        Role role = word.starts_with('-') && word != "-" ? Role::Option : Role::Input;
        if (word.starts_with("-M") || word.starts_with("-Wp,-M")) role = Role::Dependencies;
        if (word.starts_with("-include") || word.starts_with("-imacros")) role = Role::Preprocessing;
        if (word.starts_with("-o") || is_among(word, "-c -S") || word.starts_with("-save-temps"))
            role = Role::Output;
        if (word.starts_with("-x")) {
            role = Role::Language;
            language = takes_value ? std::string_view(words_[position + 1]) : word.substr(2);
        }
        roles_.insert(roles_.end(), takes_value ? 2 : 1, role);
        if (role == Role::Input) add_input(position, language);
    }
    const bool makes_code = !has("-E -M -MM -fsyntax-only -### --version --help");
    links_ = makes_code && !has("-c -S -r") && contains(roles_, Role::Input);
    if (!makes_code) sources_.clear();
}

void CompilerLine::add_input(std::size_t position, std::string_view language) {
    const std::string& path = words_[position];
    const std::string extension = fs::path(path).extension();
    if (language.empty() || language == "none") {
        const auto is_for_cpp = [](const std::string& word) {
            return fs::path(word).filename().native().contains("++");
        };
        const bool is_cpp_driver = std::any_of(
            words_.begin(), words_.begin() + std::ranges::count(roles_, Role::Compiler), is_for_cpp);
        if (extension == ".c") language = is_cpp_driver ? "c++" : "c";
        if (is_among(extension, ".cc .cpp .cxx .c++ .cp .C .CPP")) language = "c++";
    }
    reads_source_ = reads_source_ || is_among(language, "c c++ c-header c++-header") || is_header(path);
    if (is_among(language, "c c++") && path != "-")
        sources_.push_back({path, language == "c" ? Language::C : Language::Cpp, position});
}

bool CompilerLine::has(std::string_view options) const {
    return std::ranges::any_of(words_, [&](const std::string& word) { return is_among(word, options); });
}

bool CompilerLine::has_prefix(std::string_view prefix) const {
    return std::ranges::any_of(words_, [&](const std::string& word) { return word.starts_with(prefix); });
}

Strings CompilerLine::words_in(Role first, Role last) const {
    Strings chosen;
    for (std::size_t at = 0; at < words_.size(); ++at) {
        if (roles_[at] >= first && roles_[at] <= last) chosen.push_back(words_[at]);
    }
    return chosen;
}

Strings CompilerLine::for_linker() const {
    Strings chosen;
    for (std::size_t at = 0; at < words_.size(); ++at) {
        const bool is_source = std::ranges::count(sources_, at, &Source::position) != 0;
        if (roles_[at] == Role::Option || (roles_[at] == Role::Input && !is_source))
            chosen.push_back(words_[at]);
    }
    return chosen;
}

void CompilerLine::add_header_folder(const fs::path& folder) {
    if (!reads_source_) return;
    // Not at the end, where an option that lacks its value would take it for it.
    const auto start = std::ranges::count(roles_, Role::Compiler);
    words_.insert(words_.begin() + start, "-idirafter" + folder.string());
    roles_.insert(roles_.begin() + start, Role::Headers);
    for (Source& source : sources_) ++source.position;
}

Strings CompilerLine::for_preprocessing(const Source& source) const {
    Strings line;
    for (std::size_t at = 0; at < words_.size(); ++at) {
        if (roles_[at] <= Role::Preprocessing && !is_among(words_[at], "-P -C -CC"))
            line.push_back(words_[at]);
    }
    // With -g3, the macros' definitions would stay in the text.
    append(line, {"-E", "-w", "-g0", "-x", source.language == Language::C ? "c" : "c++", source.path});
    return line;
}

Strings CompilerLine::with_sources(const Strings& preprocessed) const {
    Strings line;
    std::string language = "none";
    std::size_t next = 0;
    for (std::size_t at = 0; at < words_.size(); ++at) {
        if (roles_[at] == Role::Language && words_[at] != "-x")
            language = words_[at].substr(words_[at].starts_with("-x") ? 2 : 0);
        if (next < sources_.size() && sources_[next].position == at) {
            append(line, {"-x", sources_[next].language == Language::C ? "cpp-output" : "c++-cpp-output",
                          preprocessed[next], "-x", language});
            ++next;
        } else if (roles_[at] != Role::Dependencies && roles_[at] != Role::Preprocessing &&
                   roles_[at] != Role::Headers && words_[at] != "-pedantic-errors") {
            line.push_back(words_[at]);
        }
    }
    line.emplace_back("-w");
    return line;
}

}  // namespace assay
