#include "build/flags.h"

namespace assay {
namespace {

constexpr std::string_view path_options =
    "-I -isystem -iquote -idirafter -include -imacros -isysroot --sysroot= -L";
constexpr std::string_view other_options_with_value =
    "-D -U -l -o -x -MF -MT -MQ -MJ -Xlinker -Xclang -target --param -z";

bool starts_with_any(std::string_view flag, std::string_view prefixes) {
    return std::ranges::any_of(split(prefixes, ' '),
                               [&](std::string_view prefix) { return flag.starts_with(prefix); });
}

bool takes_value(std::string_view flag) {
    return is_among(flag, path_options) || is_among(flag, other_options_with_value);
}

/// They concern only a build's messages and by-products, and another compiler may not know them.
constexpr std::string_view incidental_options =
    "-Wp,-M -fcolor-diagnostics -fno-color-diagnostics -fansi-escape-codes -ferror-limit -fmax-errors "
    "-fanalyzer -fsyntax-only -fstack-usage -ftime-trace -fdebug-prefix-map -Qunused-arguments --pedantic";

Strings* destination(Flags& flags, std::string_view flag) {
    if (starts_with_any(flag, incidental_options)) return nullptr;
    if (!flag.starts_with('-') || starts_with_any(flag, "-l -L -Wl, -Xlinker -z")) return &flags.linking;
    if (starts_with_any(flag, "-I -D -U -i -Wp, -nostdinc")) return &flags.preprocessing;
    if (starts_with_any(flag, "-O -fsanitize -fno-sanitize")) return &flags.tuning;
    if (flag.starts_with("-Wno-")) return &flags.language;
    if (starts_with_any(
            flag, "-W -pedantic -M -o -g -x -flto -fprofile -ftest-coverage -fdiagnostics -save-temps") ||
        is_among(flag,
                 "-c -S -E -P -C -pg --coverage -static -shared -pie -no-pie -fPIE -fpie -fno-pic -fno-pie "
                 "-fno-PIC -fno-PIE")) {
        return nullptr;
    }
    return &flags.language;
}

using PathChange = std::function<std::string(std::string_view option, const fs::path&)>;

Strings with_paths(const Strings& flags, const PathChange& change) {
    const std::vector<std::string_view> options = split(path_options, ' ');
    Strings changed;
    for (std::size_t index = 0; index < flags.size(); ++index) {
        const std::string& flag = flags[index];
        const auto option = std::ranges::find_if(options, [&](auto name) { return flag.starts_with(name); });
        if (takes_value(flag) && index + 1 < flags.size()) {
            const std::string& value = flags[++index];
            append(changed, {flag, option != options.end() ? change(flag, value) : value});
        } else if (option != options.end()) {
            changed.push_back(std::string(*option) + change(*option, flag.substr(option->size())));
        } else {
            changed.push_back(flag.starts_with('-') ? flag : change("", flag));
        }
    }
    return changed;
}

}  // namespace

Flags Flags::sort(const Strings& flags) {
    Flags sorted;
    for (std::size_t index = 0; index < flags.size(); ++index) {
        Strings* list = destination(sorted, flags[index]);
        Strings words = {flags[index]};
        if (takes_value(flags[index]) && index + 1 < flags.size()) words.push_back(flags[++index]);
        if (list != nullptr) append(*list, words);
    }
    return sorted;
}

Strings Flags::compiling() const {
    Strings flags = preprocessing;
    append(flags, language);
    append(flags, tuning);
    return flags;
}

bool are_only_libraries(const Strings& flags) {
    const Flags sorted = Flags::sort(flags);
    Strings others = sorted.compiling();
    std::erase(others, "-pthread");
    return !sorted.linking.empty() && others.empty();
}

Strings with_absolute_paths(const Strings& flags, const fs::path& base) {
    return with_paths(flags, [&](std::string_view option, const fs::path& path) -> std::string {
        const bool is_found_on_include_path =
            is_among(option, "-include -imacros") && !path_exists(resolved(base / path));
        return is_found_on_include_path ? path : resolved(base / path);
    });
}

Strings with_relative_paths(const Strings& flags, const fs::path& base) {
    return with_paths(flags,
                      [&](std::string_view, const fs::path& path) { return portable_path(path, base); });
}

Strings with_run_paths(const Strings& linking) {
    Strings flags = linking;
    for (std::size_t index = 0; index < linking.size(); ++index) {
        if (!linking[index].starts_with("-L")) continue;
        const bool is_joined = linking[index].size() > 2 || index + 1 == linking.size();
        append(flags,
               {"-Xlinker", "-rpath", "-Xlinker", is_joined ? linking[index].substr(2) : linking[index + 1]});
    }
    return flags;
}

bool are_system_libraries(const Strings& linking) {
    return std::ranges::all_of(
        linking, [](const std::string& flag) { return is_among(flag, "-lm -lc -ldl -lrt -lpthread"); });
}

std::string portable_path(const fs::path& path, const fs::path& base) {
    if (path.is_relative()) return path;
    // Sharing no folder but the root, or lying under /usr, it will not move when the project does.
    const auto top = [](const fs::path& whole) { return *whole.relative_path().begin(); };
    const bool is_apart = !path.has_relative_path() || !base.has_relative_path() || top(path) != top(base);
    const bool is_installed = starts_with_any(path.native(), "/usr/include/ /usr/lib/ /usr/share/");
    return is_apart || is_installed ? path : path.lexically_relative(base);
}

}  // namespace assay
