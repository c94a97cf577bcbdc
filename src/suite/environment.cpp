#include "suite/environment.h"

#include <fmt/core.h>
#include <re2/re2.h>
#include <unistd.h>

#include <set>

#include "run/process.h"
#include "suite/shell_text.h"

namespace assay {
namespace {

std::string name_in(std::string_view entry) {
    return std::string(entry.substr(0, entry.find('=')));
}

/// dash cannot list its variables in a form that other shells share, so the script has to say which to ask
/// for.
std::set<std::string> variable_names(std::string_view script,
                                     const std::map<std::string, std::string>& known) {
    static const RE2 assignment(R"(\b([A-Za-z_]\w*)=|\b(?:for|read(?: -r)?) +([A-Za-z_]\w*))", RE2::Latin1);
    std::set<std::string> names;
    for (const auto& [name, value] : known) names.insert(name);
    re2::StringPiece rest(script.data(), script.size());
    for (std::string assigned, read; RE2::FindAndConsume(&rest, assignment, &assigned, &read);)
        names.insert(assigned + read);
    return names;
}

/// Nor can it list its functions. One ends on its first line, or at a brace that starts a line.
void collect_functions(std::string_view script, std::map<std::string, std::string>& functions) {
    static const RE2 definition(R"((?m)^(([A-Za-z_]\w*) *\(\)\s*\{(?:[^\n]*; *\} *$|(?s:.*?)\n\})))",
                                RE2::Latin1);
    re2::StringPiece rest(script.data(), script.size());
    for (std::string text, name; RE2::FindAndConsume(&rest, definition, &text, &name);)
        functions[name] = text;
}

void collect_habits(std::string_view script, Strings& habits) {
    static const RE2 habit(
        R"((?m)(?:^|; *)((?:ulimit -\w+ \w|alias \w+=|unalias |set [-+])(?:[^;\n'"$`]|'[^'\n]*')*))",
        RE2::Latin1);
    re2::StringPiece rest(script.data(), script.size());
    for (std::string command; RE2::FindAndConsume(&rest, habit, &command);) {
        std::erase(habits, command);
        habits.push_back(command);
    }
}

std::map<std::string, std::string> own_environment_with(const Strings& changes) {
    std::map<std::string, std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace(name_in(*entry), *entry);
    for (const std::string& change : changes) entries[name_in(change)] = change;
    return entries;
}

const std::string& own_mask() {
    static const std::string mask(
        trimmed(run_tool({{"/bin/sh", "-c", "umask"}}).value_or(Finished{}).output));
    return mask;
}

}  // namespace

Result<Environments> Environments::evaluate(const Universe& universe, const fs::path& folder) {
    Environments environments;
    for (const Setting& setting : universe.settings()) {
        std::string value;
        if (const auto plain =
                setting.value.contains('~') ? std::nullopt : parse_simple_command(setting.value)) {
            value = plain->words.empty() ? "" : plain->words.front().text;
        } else {
            Command shell{
                {"/bin/sh", "-c", fmt::format("{0}={1}\nprintf %s \"${0}\"", setting.name, setting.value)}};
            shell.folder = path_exists(folder) ? folder : folder.parent_path();
            for (const auto& [name, entry] : environments.at(setting.first_test))
                shell.environment.push_back(entry.text);
            const Finished finished = TRY(run_tool(shell));
            if (!finished.status.is_clean())
                return fail("the shell cannot work out the value of " + setting.name + ": " + finished.errors,
                            {universe.path()});
            value = finished.output;
        }
        environments.histories_[setting.name].push_back(
            {setting.first_test, setting.name + "=" + value, setting.name + "=" + setting.value});
    }
    return environments;
}

std::map<std::string, Environments::Entry> Environments::at(std::size_t test) const {
    std::map<std::string, Entry> entries;
    for (const auto& [name, history] : histories_) {
        const auto later = std::ranges::upper_bound(history, test, {}, &Entry::first_test);
        if (later != history.begin()) entries.emplace(name, *(later - 1));
    }
    return entries;
}

std::string ShellState::prelude() const {
    std::string text = mask.empty() ? "" : "umask " + mask + "\n";
    for (const auto& [name, value] : variables) text += name + "=" + shell_word(value) + "\n";
    for (const auto& [name, definition] : functions) text += definition + "\n";
    for (const std::string& habit : habits) text += habit + "\n";
    return text;
}

std::string ShellState::epilogue(std::string_view script) const {
    std::string text = "umask >&4\nprintf '%s\\0' \"$PWD\"";
    for (const std::string& name : variable_names(script, variables))
        text += fmt::format(" \"${{{0}+=${0}}}\"", name);
    return text + " >&4\nexec /usr/bin/env -0 >&4\n";
}

void ShellState::absorb(std::string_view script, std::string_view written, const Strings& environment,
                        std::size_t test) {
    const std::set<std::string> names = variable_names(script, variables);
    const std::string_view new_mask = written.substr(0, written.find('\n'));
    const std::vector<std::string_view> fields =
        split(written.substr(std::min(written.size(), new_mask.size() + 1)), '\0');
    if (fields.size() <= names.size()) return;
    mask = new_mask == own_mask() ? "" : new_mask;
    auto field = fields.begin();
    folder = *field++;
    variables.clear();
    for (const std::string& name : names) {
        if (!field->empty()) variables.emplace(name, field->substr(1));
        ++field;
    }
    const std::map<std::string, std::string> before = own_environment_with(environment);
    std::map<std::string, std::string> after;
    for (; field != fields.end(); ++field) {
        after.emplace(name_in(*field), *field);
        variables.erase(name_in(*field));
    }
    for (const auto& [name, entry] : before) after.emplace(name, name);
    for (const auto& [name, entry] : after) {
        const bool is_shells_own = !is_variable_name(name) || is_among(name, "PWD OLDPWD SHLVL _");
        if (!is_shells_own && (!before.contains(name) || before.at(name) != entry))
            exports[name] = {test, entry};
    }
}

void ShellState::note_definitions(std::string_view pasted) {
    collect_functions(pasted, functions);
    collect_habits(pasted, habits);
}

void ShellState::move(std::string_view from, std::string_view to) {
    if (from.empty()) return;
    folder = replace_all(folder, from, to);
    for (auto& [name, entry] : exports) entry.text = replace_all(entry.text, from, to);
    for (auto& [name, value] : variables) value = replace_all(value, from, to);
}

}  // namespace assay
