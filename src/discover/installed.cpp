#include "discover/installed.h"

#include "program/outside.h"
#include "support/memo.h"

namespace assay {
namespace {

/// What a library may be called, the likeliest first: `zlib` and `z` for zlib.h, `xml2` for
/// libxml2/libxml/tree.h.
Strings library_names(const std::vector<fs::path>& headers) {
    Strings names;
    const auto add = [&](const std::string& name) {
        if (!name.empty() && !name.starts_with('-') && !contains(names, name)) names.push_back(name);
    };
    for (const fs::path& header : headers) {
        Strings parts = {header.stem()};
        for (fs::path folder = header.parent_path();
             parts.size() < 3 && folder.has_relative_path() && folder.filename() != "include";
             folder = folder.parent_path())
            parts.push_back(folder.filename());
        for (const std::string& part : parts) {
            add(part.starts_with("lib") ? part.substr(3) : part);
            add(lower_case(part));
            if (!part.ends_with("lib")) continue;
            add(part.substr(0, part.size() - 3));
            add(part.substr(0, part.size() - 3) + "2");
        }
    }
    return names;
}

const Strings& package_libraries(const std::string& package) {
    static Memo<std::string, Strings> packages;
    return packages.get(package, [&] {
        const Result<Finished> answer = run_tool({{"pkg-config", "--libs", package}});
        if (!answer || !answer->status.is_clean()) return Strings{};
        return Flags::sort(shell_words(trimmed(answer->output))).linking;
    });
}

}  // namespace

Result<Strings> undefined_by(const Strings& libraries, const Source& source, const Strings& symbols) {
    if (symbols.empty()) return symbols;
    const Source stand_in{.file = source.file, .flags = {.linking = libraries}, .compiler = source.compiler};
    return TRY(survey_libraries(stand_in, symbols)).missing;
}

Strings installed_library(const Source& source, const std::string& symbol,
                          const std::vector<fs::path>& headers) {
    static Memo<std::pair<std::string, std::vector<fs::path>>, Strings> found;
    return found.get({symbol, headers}, [&] {
        std::vector<Strings> tried = {{}};
        for (const std::string& name : library_names(headers)) {
            for (const Strings& flags :
                 {package_libraries(name), package_libraries("lib" + name), Strings{"-l" + name}}) {
                if (contains(tried, flags)) continue;
                tried.push_back(flags);
                const Result<Strings> missing = undefined_by(flags, source, {symbol});
                if (missing && missing->empty()) return flags;
            }
        }
        return Strings{};
    });
}

}  // namespace assay
