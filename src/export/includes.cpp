#include "export/includes.h"

#include <fmt/core.h>

#include "program/harness.h"

namespace assay {
namespace {

/// The file-level names of a source that another could have too.
std::set<std::string> private_names(const Source& source) {
    std::set<std::string> names(source.reading.local_names.begin(), source.reading.local_names.end());
    for (const Function& function : source.unit().functions) {
        const bool is_free = function.calling == Calling::Plain && !function.is_hidden &&
                             !function.plain_name().starts_with("operator");
        if ((function.is_static && is_free && function.place.file == source.file.path) ||
            function.name == "main")
            names.emplace(function.plain_name());
    }
    for (const Global& global : source.unit().globals) {
        if (global.is_static && global.file == source.file.path)
            names.insert(global.member.name.substr(global.member.name.rfind(':') + 1));
    }
    return names;
}

/// The macros that a source defines itself, which the next one must not see.
Strings macros_in(std::string_view text) {
    Strings names;
    for (std::string_view line : split(text, '\n')) {
        if (!trimmed(line).starts_with('#')) continue;
        line = trimmed(trimmed(line).substr(1));
        if (!line.starts_with("define ") && !line.starts_with("define\t")) continue;
        line = trimmed(line.substr(line.find_first_of(" \t")));
        if (!line.starts_with('_')) names.emplace_back(line.substr(0, line.find_first_of(" \t(\\/")));
    }
    return names;
}

/// The user's headers that the source includes once, and that have nothing to keep them from being read
/// again.
std::set<std::string> unguarded_headers(const Source& source) {
    std::map<std::string, std::size_t> entries;
    for (const std::string_view line : split(source.text, '\n')) {
        if (line.starts_with("# 1 \"") && line.ends_with(".h\" 1"))
            ++entries[resolved(line.substr(5, line.size() - 8))];
    }
    std::set<std::string> headers;
    for (const auto& [path, count] : entries) {
        const std::string text = read_file(path).value_or("#pragma once");
        const std::size_t first = ("\n" + text).find("\n#");
        const std::string_view directive =
            first == std::string::npos ? ""
                                       : std::string_view(text).substr(first, text.find('\n', first) - first);
        const bool is_guarded = directive.contains("ifndef") || directive.contains("!defined") ||
                                directive.contains("! defined") || text.contains("pragma once");
        if (count == 1 && !is_guarded) headers.insert(path);
    }
    return headers;
}

/// The macros that a linked source's flags define, and the subject's do not.
std::vector<std::pair<std::string, std::string>> own_macros(const Source& source, const Source& subject) {
    std::vector<std::pair<std::string, std::string>> macros;
    for (const std::string& flag : source.flags.preprocessing) {
        if (!flag.starts_with("-D") || flag.size() == 2 || contains(subject.flags.preprocessing, flag))
            continue;
        const std::size_t equals = std::min(flag.find('='), flag.size());
        macros.emplace_back(flag.substr(2, equals - 2),
                            equals == flag.size() ? "1" : flag.substr(equals + 1));
    }
    return macros;
}

std::string declaration_of_main(const Unit& unit) {
    const Function& main = unit.functions[*unit.find_function("main")];
    return fmt::format("int main(int, {}) __asm__(\"assay_main_under_test\");\n",
                       unit.types[main.parameters.back().type].spelling);
}

}  // namespace

Result<std::string> includes_for(const Program& program, const fs::path& folder, bool calls_main) {
    std::string text = calls_main ? declaration_of_main(program.unit()) : "";
    std::set<std::string> taken;
    if (!calls_main) taken.insert("main");
    std::set<std::string> headers_read;
    for (std::size_t index = 0; index < program.sources().size(); ++index) {
        const Source& source = *program.sources()[index];
        const std::string path = portable_path(source.file.path, folder);
        if (path.find_first_of("\"\n") != std::string::npos)
            return fail("C cannot include a file with a quote or a line break in its path",
                        {source.file.path});
        for (const std::string& header :
             program.sources().size() > 1 ? unguarded_headers(source) : std::set<std::string>{}) {
            if (!headers_read.insert(header).second)
                text += fmt::format("#import \"{}\" /* It has no guard, and is not to be read again. */\n",
                                    portable_path(header, folder));
        }
        Strings macros;
        for (const std::string& name : private_names(source)) {
            if (taken.insert(name).second) continue;
            text += fmt::format("#define {0} assay_{1}_{0}\n", name, index);
            macros.push_back(name);
        }
        if (contains(macros, "main")) text += "#pragma GCC diagnostic ignored \"-Wreturn-type\"\n";
        if (contains(macros, "main") && program.unit().language == Language::C)
            text += "#pragma GCC diagnostic ignored \"-Wmissing-prototypes\"\n";
        for (const auto& [name, value] : own_macros(source, program.subject())) {
            text += fmt::format("#undef {0}\n#define {0} {1}\n", name, value);
            macros.push_back(name);
        }
        const bool is_c_in_cpp =
            source.unit().language == Language::C && program.unit().language == Language::Cpp;
        text += fmt::format("{}#include \"{}\"\n{}", is_c_in_cpp ? "extern \"C\" {\n" : "", path,
                            is_c_in_cpp ? "}\n" : "");
        if (index + 1 < program.sources().size())
            append(macros, macros_in(TRY(read_text_file(source.file.path))));
        for (const std::string& name : macros) text += fmt::format("#undef {}\n", name);
        text += inline_definitions(source.unit()).substr(1);
    }
    return text;
}

Strings flags_for_export(const Program& program) {
    Strings flags = program.subject().file.flags;
    for (const auto& source : program.sources()) {
        for (const std::string& flag : source->flags.preprocessing) {
            if (flag.starts_with("-I") && flag.size() > 2 && !contains(flags, flag)) flags.push_back(flag);
        }
    }
    return flags;
}

}  // namespace assay
