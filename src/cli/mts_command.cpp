// `mts`, with the command lines of both the C tool and the Java one.

#include <fmt/core.h>

#include "cli/adapters.h"
#include "report/console.h"
#include "run/process.h"
#include "suite/script.h"
#include "suite/shell_text.h"

namespace assay {
namespace {

constexpr std::string_view mts_usage =
    R"(Writes a shell script that runs the tests of a universe. Run it from ROOT/scripts.

  assay mts ROOT PROGRAM UNIVERSE TYPE SCRIPT SUFFIX OLD-OUTPUTS [OPTION...]
  assay mts -sf UNIVERSE -sn SCRIPT -en PROGRAM [OPTION...]

TYPE is R (run), D or d (also compare, by cmp or diff), T (also save traces), or D_t or d_t (compare and time).
SUFFIX, such as .c, is for T, and OLD-OUTPUTS for those that compare; otherwise write NULL.

  -sf, --stimple-file FILE        The universe
  -sn, --script-name FILE         The script to write
  -en, --exe-name TEXT            The program
  -ed, --experiment-dir DIR       The root (default: ..)
  -c,  --compare-outputs DIR [COMMAND...]
  -ct, --compare-type D|d         cmp -s, or diff -r
  -t,  --trace                    Save a trace after each test,
  -ts, --trace-source-dir DIR     from this folder,
  -tn, --trace-name NAME          by this name
  -ip, --invoke-prefix TEXT       Put before each command
  -is, --invoke-suffix TEXT       and after it
  -ep, --exe-prefix TEXT          Put before the program's name
  -es, --exe-suffix TEXT          and after it
  -j,  --java                     The program is a Java class
  -tg, --target bsh|csh           Default: csh; in the first form sh, unless SCRIPT ends in .csh
  -nesc, --no-escapes             Decode only \], as the first form always does
  -pc, --print-config             Show the settings
       --format stimpl|bare       Default: STImpL if any line starts with a flag and [)";

struct Option {
    std::string_view brief;
    std::string_view name;
    bool takes_value = true;
};

// CLI11 has no place for such names as -sf.
constexpr auto known_options = std::to_array<Option>({
    {"-sf", "--stimple-file"},        {"-sn", "--script-name"},         {"-en", "--exe-name"},
    {"-ed", "--experiment-dir"},      {"-c", "--compare-outputs"},      {"-ct", "--compare-type"},
    {"-t", "--trace", false},         {"-ts", "--trace-source-dir"},    {"-tn", "--trace-name"},
    {"-ip", "--invoke-prefix"},       {"-is", "--invoke-suffix"},       {"-ep", "--exe-prefix"},
    {"-es", "--exe-suffix"},          {"-j", "--java", false},          {"-tg", "--target"},
    {"-nesc", "--no-escapes", false}, {"-pc", "--print-config", false}, {"--format", "--format"},
    {"-h", "--help", false},
});

const Option* find_option(std::string_view word) {
    const auto* found = std::ranges::find_if(
        known_options, [&](const Option& option) { return word == option.brief || word == option.name; });
    return found != known_options.end() ? found : nullptr;
}

struct MtsRequest {
    std::map<std::string_view, std::string> options;  ///< By their brief names.
    Strings positional;
    Strings comparison;

    bool has(std::string_view option) const { return options.contains(option); }
    std::string get(std::string_view option, const std::string& otherwise = "") const {
        return has(option) ? options.at(option) : otherwise;
    }
};

Result<MtsRequest> parse_mts_request(const Strings& words) {
    MtsRequest request;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const Option* option = find_option(words[at]);
        if (option == nullptr && words[at].starts_with('-') &&
            !is_among(words[at], "-R -D -d -T -D_t -d_t")) {
            Strings names;
            for (const Option& known : known_options)
                append(names, {std::string(known.brief), std::string(known.name)});
            return fail("mts has no option " + words[at] + suggestion(words[at], names));
        }
        if (option == nullptr) {
            request.positional.push_back(words[at]);
            continue;
        }
        if (option->takes_value && at + 1 == words.size()) return fail(words[at] + " needs a value");
        request.options[option->brief] = option->takes_value ? words[++at] : "yes";
        while (option->brief == "-c" && at + 1 < words.size() && find_option(words[at + 1]) == nullptr)
            request.comparison.push_back(words[++at]);
    }
    return request;
}

/// `foo.int.exe` with `.c` gives `foo.c.tr`, and so does any program with `foo.c`.
std::string trace_name(const std::string& program, std::string suffix) {
    const std::string name = fs::path(program).filename();
    if (is_among(suffix, "c cc cpp cxx C")) suffix.insert(0, ".");
    if (suffix.empty()) suffix = ".c";
    if (suffix.starts_with('.')) suffix.insert(0, name.substr(0, name.find('.')));
    return suffix.ends_with(".tr") ? suffix : suffix + ".tr";
}

/// Restates the manual's form as options.
Result<> translate_positional(MtsRequest& request) {
    Strings& words = request.positional;
    if (words.size() < 5 || words.size() > 7)
        return fail(
            fmt::format("mts takes 7 arguments, or options, and got {}; see assay mts --help", words.size()));
    words.resize(7);
    for (std::string* word : {&words[5], &words[6]}) {
        if (lower_case(*word) == "null") word->clear();
    }
    std::string& type = words[3];
    if (type.starts_with('-')) type.erase(0, 1);
    if (!is_among(type, "R D d T D_t d_t"))
        return fail("the script type is R, D, d, T, D_t or d_t, not " + visible_string(type));
    request.options.insert({{"-ed", words[0]},
                            {"-en", words[1]},
                            {"-sf", words[2]},
                            {"-sn", words[4]},
                            {"-nesc", "yes"},
                            {"-tg", words[4].ends_with(".csh") ? "csh" : "bsh"}});
    if (type == "T")
        request.options.insert(
            {{"-t", "yes"}, {"-ts", "$ARISTOTLE_DB_DIR"}, {"-tn", trace_name(words[1], words[5])}});
    if (is_among(type, "R T")) return {};
    if (words[6].empty())
        return fail("a script of type " + type + " needs the folder of old outputs as the last argument");
    request.options.insert({{"-c", words[6]}, {"-ct", type.substr(0, 1)}});
    return {};
}

Result<> check(const MtsRequest& request) {
    for (const std::string_view needed : {"-sf", "-sn", "-en"}) {
        if (request.get(needed).empty())
            return fail(
                fmt::format("mts needs {} ({}); see assay mts --help", needed, find_option(needed)->name));
    }
    using Choices = std::pair<std::string_view, std::string_view>;
    for (const auto& [option, choices] :
         {Choices{"-ct", "D d"}, {"-tg", "bsh sh csh"}, {"--format", "stimpl bare"}}) {
        if (request.has(option) && !is_among(request.get(option), choices))
            return fail(fmt::format("{} is one of {}, not {}", option, replace_all(choices, " ", ", "),
                                    visible_string(request.get(option))));
    }
    if (request.has("-ct") && !request.has("-c")) return fail("-ct needs -c, with the folder of old outputs");
    if (request.has("-c") && request.get("-c").empty()) return fail("-c needs the folder of old outputs");
    return {};
}

/// A folder may be named through a variable. Anything else in its name is to be taken to the letter.
std::string folder_text(std::string folder) {
    if (folder.size() > 1 && folder.ends_with('/')) folder.pop_back();
    return folder.empty() || folder.contains('$') || folder.starts_with('~') ? folder : shell_word(folder);
}

ScriptOptions options_for(const MtsRequest& request) {
    const bool is_java = request.has("-j");
    const std::string name = request.get("-ep") + request.get("-en") + request.get("-es");
    const bool is_file =
        path_exists(name) || path_exists(fs::path(request.get("-ed", "..")) / "scripts" / name);
    ScriptOptions options{.type = request.has("-t") ? "T" : "R",
                          .is_for_csh = request.get("-tg", "csh") == "csh",
                          .is_java_style = request.positional.empty(),
                          .root = folder_text(request.get("-ed", "..")),
                          .driver_prefix = is_java ? "java " : "",
                          .invoke_prefix = request.get("-ip"),
                          .invoke_suffix = request.get("-is"),
                          .old_outputs = folder_text(request.get("-c")),
                          .comparison = request.get("-ct") == "d" ? "diff -r" : "cmp -s"};
    options.program = options.driver_prefix + (is_file ? shell_word(name) : name);
    if (!request.comparison.empty()) options.comparison = join(request.comparison, " ");
    if (request.has("-c")) options.type = request.get("-ct", "D");
    if (!options.is_java_style) options.type = request.positional[3];
    options.is_timed = options.type.ends_with("_t");
    if (request.has("-t")) {
        options.trace =
            folder_text(request.get("-ts", is_java ? "${SOFYA_DB_DIR}" : "${ARISTOTLE_DB_DIR}")) + "/" +
            shell_word(request.get("-tn", is_java ? "instout.tr" : trace_name(request.get("-en"), "")));
    }
    return options;
}

/// Pasted scripts are read now, so a root such as `${experiment_root}/grep` has to be worked out.
fs::path root_on_disk(const std::string& root) {
    if (!root.contains('$') && !root.starts_with('~')) return root;
    const Result<Finished> echoed = run_tool({{"/bin/sh", "-c", "printf %s " + root}});
    return echoed ? echoed->output : root;
}

Result<> make_script(MtsRequest request) {
    if (!request.positional.empty()) TRY(translate_positional(request));
    if (request.has("-pc")) {
        for (const auto& [option, value] : request.options)
            print_line(fmt::format("{}: {}", find_option(option)->name.substr(2), value));
    }
    TRY(check(request));
    const ScriptOptions options = options_for(request);
    const Escapes escapes{!request.has("-nesc"), options.is_for_csh ? "\"" : "\\\""};
    const Universe universe = TRY(Universe::read(request.get("-sf"), request.get("--format"), escapes));
    if (universe.size() == 0) return fail("there are no tests in this universe", {universe.path()});
    const PastedScripts pasted = TRY(PastedScripts::read(universe, root_on_disk(request.get("-ed", ".."))));
    for (std::size_t index = 0; index < universe.size(); ++index) {
        if (find_open_quote(universe.test(index).parameters, options.is_for_csh ? Shell::Csh : Shell::Sh))
            print_warning({fmt::format("for {} a quote stays open here, and will upset later tests",
                                       options.is_for_csh ? "csh" : "sh"),
                           universe.place(index)});
    }
    const fs::path path = request.get("-sn");
    if (resolved(path) == resolved(universe.path()) || resolved(path) == resolved(request.get("-en")))
        return fail("the script would replace the universe or the program", {path});
    TRY(write_output(path, script_for(universe, pasted, options)));
    std::error_code error;
    const fs::perms modes = fs::status(path, error).permissions();
    // Whoever may read it may run it.
    const auto runnable = static_cast<fs::perms>((static_cast<unsigned>(modes) & 0444U) >> 2U);
    if (fs::is_regular_file(path, error)) fs::permissions(path, modes | runnable, error);
    return {};
}

}  // namespace

ExitStatus mts_command(const Strings& words) {
    const Result<MtsRequest> request = parse_mts_request(words);
    if (!request) return give_up(request.error());
    if (words.empty() || request->has("-h")) {
        print_line(mts_usage);
        return words.empty() ? ExitStatus::BadInput : ExitStatus::Success;
    }
    const Result<> made = make_script(*request);
    return made ? ExitStatus::Success : give_up(made.error());
}

}  // namespace assay
