#include "trace/keeping.h"

#include <fmt/core.h>

#include <cstring>

#include "build/flags.h"
#include "run/process.h"
#include "support/hash.h"
#include "trace/elf.h"
#include "trace/kept.h"

namespace assay {
namespace {

/// Each `ASSAY_TEST` has left `assay_entry_NAME` in the text, and the name of its section.
Strings tests_in(std::string_view text) {
    constexpr std::string_view prefix = "assay_entry_";
    Strings tests;
    if (!text.contains("\"assay_entries\"")) return tests;
    const auto ends_name = [](char letter) { return std::isspace(static_cast<unsigned char>(letter)) != 0; };
    for (std::size_t at = text.find(prefix); at != std::string_view::npos; at = text.find(prefix, at + 1)) {
        const std::string_view rest = text.substr(at + prefix.size());
        tests.emplace_back(rest.begin(), std::ranges::find_if(rest, ends_name));
    }
    return tests;
}

/// Numbers, since the file that an `.incbin` named would be gone by the time of `-flto` or after `-S`.
std::string assembly_for(std::string_view record) {
    constexpr std::size_t bytes_on_line = 512;
    std::string text = fmt::format(R"(__asm__(".pushsection {}, \"R\", @progbits)", kept_section);
    for (std::size_t at = 0; at < record.size(); at += sizeof(std::uint64_t)) {
        std::uint64_t word = 0;
        std::memcpy(&word, record.data() + at, sizeof word);
        fmt::format_to(std::back_inserter(text), "{}{:#x}", at % bytes_on_line == 0 ? "\\n.quad " : ",",
                       word);
    }
    return text + "\\n.popsection\");\n";
}

class LinkSurvey {
public:
    explicit LinkSurvey(const Strings& words) {
        for (std::size_t at = 0; at < words.size(); ++at) {
            const bool is_split = is_among(words[at], "-L -l") && at + 1 < words.size();
            words_.push_back(is_split ? words[at] + words[at + 1] : words[at]);
            at += is_split ? 1 : 0;
            if (!words_.back().starts_with("-L")) continue;
            folders_.push_back(resolved(words_.back().substr(2)));
            words_.back() = "-L" + folders_.back().string();
        }
    }

    KeptLink run() && {
        for (const std::string& word : words_) {
            if (word.starts_with("-l")) {
                add_library(word);
            } else if (word.starts_with("-L") || word.starts_with("-Wl,-rpath,") ||
                       word.starts_with("-Wl,-rpath=") || word.starts_with("-Wl,--wrap") ||
                       is_among(word, "-pthread -fopenmp -Wl,--start-group -Wl,--end-group")) {
                link_.flags.push_back(word);
            } else if (!word.starts_with('-')) {
                add_file(resolved(word));
            }
        }
        return std::move(link_);
    }

private:
    void add_library(const std::string& flag) {
        const std::string name = flag.substr(2);
        Strings names = name.starts_with(':') ? Strings{name.substr(1)}
                                              : Strings{"lib" + name + ".so", "lib" + name + ".a"};
        if (contains(words_, "-static")) std::ranges::reverse(names);
        for (const fs::path& folder : folders_) {
            for (const std::string& file : names) {
                if (path_exists(folder / file) && add_file(folder / file)) return;
            }
        }
        link_.flags.push_back(flag);
    }

    /// False for what holds no code, such as a linker script or the value of an option.
    bool add_file(const fs::path& path) {
        const std::string content = read_file(path).value_or("");
        const auto is_kept = [](std::string_view object) {
            return section_of(object, kept_section).has_value();
        };
        const auto members = members_of(content);
        if (!members && !is_elf(content) && !content.starts_with("!<thin>")) return false;
        if (is_shared_library(content)) {
            if (is_kept(content)) link_.kept_libraries.push_back(path);
            if (!is_kept(content)) append(link_.flags, {"-L" + path.parent_path().string(), path});
        } else if (members ? !std::ranges::all_of(*members, is_kept) : !is_kept(content)) {
            link_.flags.push_back(path);
            link_.digests[path] = digest({content});
        }
        return true;
    }

    Strings words_;
    std::vector<fs::path> folders_;
    KeptLink link_;
};

}  // namespace

Result<std::string> text_keeping_source(const CompilerLine& line, const CompilerLine::Source& source,
                                        std::string_view preprocessed) {
    KeptSource kept{.path = resolved(source.path),
                    .folder = resolved("."),
                    .compiler = line.compiler(),
                    .language = source.language,
                    .tests = tests_in(preprocessed)};
    kept.flags = with_absolute_paths(Flags::sort(line.options()).compiling(), kept.folder);
    for (std::string& program : kept.compiler) {
        if (program.contains('/')) program = fs::absolute(program);
    }
    // Fortified headers rename calls, and a worker would not know them.
    if (preprocessed.contains("__builtin___") && preprocessed.contains("_chk (")) {
        Strings plain = line.for_preprocessing(source);
        append(plain, {"-U_FORTIFY_SOURCE", "-Wp,-U_FORTIFY_SOURCE"});
        const Finished again = TRY(run_tool({plain}));
        kept.set_text(again.status.is_clean() ? again.output : preprocessed);
    } else {
        kept.set_text(preprocessed);
    }
    return "\n# 1 \"<assay cc>\"\n" + assembly_for(record_of(kept));
}

std::string object_keeping_link(const CompilerLine& line) {
    return object_with_section(kept_section, record_of(LinkSurvey(line.for_linker()).run()));
}

}  // namespace assay
