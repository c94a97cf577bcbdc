#include "suite/script.h"

#include <fmt/core.h>

#include "suite/shell_text.h"

namespace assay {
namespace {

std::string hook_lines(const std::vector<Hook>& hooks, const std::string& root) {
    std::string text;
    for (const Hook& hook : hooks)
        text += fmt::format("{}/{}{}{}{}\n", root, hooks_folder, name_for_shell(hook.name),
                            hook.arguments.empty() ? "" : " ", hook.arguments);
    return text;
}

class TestWriter {
public:
    TestWriter(const PastedScripts& pasted, const ScriptOptions& options)
        : pasted_(pasted), options_(options) {}

    std::string text_of(const Setting& setting) const {
        const std::string_view unset = options_.is_for_csh ? "unsetenv" : "unset";
        return (setting.is_built_on_itself() ? "" : fmt::format("{} {}\n", unset, setting.name)) +
               (options_.is_for_csh ? fmt::format("setenv {} {}\n", setting.name, setting.value)
                                    : fmt::format("{0}={1}\nexport {0}\n", setting.name, setting.value));
    }

    std::string text_of(const Invocation& test, std::size_t index) const {
        const std::string_view setter = options_.is_for_csh ? "set " : "";
        std::string text = fmt::format("echo \">>>>>>>>running test {}\"\n", index + 1);
        if (options_.is_java_style && test.comment) text += "#" + *test.comment + "\n";
        if (options_.is_timed) text += time_line("Start");
        text += hook_lines(test.run_before, options_.root) + pasted_.text_of(test.pasted_before, setter) +
                command(test, index);
        for (const Move& move : test.moves) {
            const std::string from =
                options_.is_java_style || move.from.starts_with('/') ? "" : options_.root + "/scripts/";
            text += fmt::format("mv {}{} {}\n", from, name_for_shell(move.from), output(move.to));
        }
        text += pasted_.text_of(test.pasted_after, setter) + hook_lines(test.run_after, options_.root);
        if (!options_.old_outputs.empty()) text += comparisons(test, index);
        if (!options_.trace.empty())
            text += fmt::format("cp {} {}/traces/{}.tr\n", options_.trace, options_.root, index);
        if (options_.is_timed) text += time_line("Finish");
        return text + "\n";
    }

private:
    static std::string time_line(std::string_view moment) {
        return fmt::format("echo \"{} time = `date +%s.%6N`\"\n", moment);
    }

    std::string output(const std::string& name) const {
        return options_.root + "/outputs/" + name_for_shell(name);
    }
    std::string old_output(const std::string& name) const {
        return options_.old_outputs + "/" + name_for_shell(name);
    }

    std::string command(const Invocation& test, std::size_t index) const {
        Strings parts = {options_.invoke_prefix,
                         test.driver.empty() ? options_.program : options_.driver_prefix + test.driver,
                         test.parameters};
        // The Java tool leaves two blanks here, and inside a quote that stays open they would count.
        if (test.input.empty() && !test.parameters.empty()) parts.back() += ' ';
        if (!test.input.empty())
            parts.push_back("< " + options_.root + "/inputs/" + name_for_shell(test.input));
        parts.push_back((options_.is_java_style && options_.is_for_csh ? ">& " : "> ") +
                        output(test.output_name(index)));
        if (options_.is_java_style && !options_.is_for_csh) parts.emplace_back("2>&1");
        append(parts, {options_.invoke_suffix, test.is_in_background ? "&" : ""});
        std::erase(parts, "");
        return join(parts, " ") + "\n";
    }

    std::string comparison(const std::string& name) const {
        return fmt::format("{} {} {} || echo different results\n", options_.comparison, output(name),
                           old_output(name));
    }

    std::string comparisons(const Invocation& test, std::size_t index) const {
        const std::string_view form = options_.is_for_csh ? "if (-r {} || -r {}) then\n   {}endif\n"
                                                          : "if [ -r {} ] || [ -r {} ];\nthen\n   {}fi\n";
        std::string text;
        for (const Move& move : test.moves)
            text +=
                fmt::format(fmt::runtime(form), output(move.to), old_output(move.to), comparison(move.to));
        return text + comparison(test.output_name(index));
    }

    const PastedScripts& pasted_;
    const ScriptOptions& options_;
};

}  // namespace

std::string pasteable_command(const Suite& suite, const Strings& program, std::size_t index) {
    const Invocation test = suite.universe.test(index);
    const fs::path scripts = suite.root / "scripts";
    const std::string folder = shell_word(shown_path(scripts));
    const std::string root = test.has_pasted_scripts() ? shell_word(suite.root.native()) : "..";
    std::string text = (path_exists(scripts) ? "(cd " : "(mkdir -p " + folder + " && cd ") + folder + " && ";
    for (const auto& [name, entry] : suite.environments.at(index))
        text += "export " + shell_word(entry.text) + " && ";
    text += hook_lines(test.run_before, root);
    for (const Hook& hook : test.pasted_before)
        text += fmt::format("{}{}. {}/{}{}\n", hook.arguments, hook.arguments.empty() ? "" : "; ", root,
                            hooks_folder, name_for_shell(hook.name));
    Strings words;
    for (const std::string& word : program) words.push_back(shell_word(word));
    if (test.has_pasted_scripts() && program.front().starts_with('.'))
        words.front() = root + "/scripts/" + words.front();
    text += test.driver.empty() ? join(words, " ") : test.driver;
    if (!trimmed(test.parameters).empty()) text.append(" ").append(trimmed(test.parameters));
    if (!test.input.empty()) text += " < " + root + "/inputs/" + name_for_shell(test.input);
    return replace_all(text, "\n", "; ") + ")";
}

std::string script_for(const Universe& universe, const PastedScripts& pasted, const ScriptOptions& options) {
    std::string script = fmt::format("{}\n# script type: {}, written by assay mts\n",
                                     options.is_for_csh ? "#!/bin/csh -f" : "#!/bin/sh", options.type);
    // csh would look a `!` up in its history, even inside single quotes.
    if (options.is_for_csh &&
        std::ranges::any_of(universe.lines(), [](std::string_view line) { return line.contains('!'); }))
        script += "set histchars =\n";
    script += "\n";
    const TestWriter writer(pasted, options);
    auto setting = universe.settings().begin();
    for (std::size_t index = 0; index <= universe.size(); ++index) {
        for (; setting != universe.settings().end() && setting->first_test == index; ++setting)
            script += writer.text_of(*setting);
        if (index < universe.size()) script += writer.text_of(universe.test(index), index);
    }
    return script;
}

}  // namespace assay
