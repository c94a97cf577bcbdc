#include "build/settings.h"

#include <toml++/toml.h>

#include "build/configuration.h"
#include "build/function_rules.h"

namespace assay {
namespace {

Result<> read_suite_entry(const TomlEntry& entry, SuiteSettings& suite) {
    if (entry.is("universe")) {
        suite.universe = TRY(entry.path());
    } else if (entry.is("exe")) {
        suite.program = TRY(entry.text());
    } else if (entry.is("root")) {
        suite.root = TRY(entry.path());
    } else if (entry.is("expected")) {
        suite.expected = TRY(entry.path());
    } else if (entry.is("format")) {
        suite.format = TRY(entry.text());
        if (!is_among(suite.format, "stimpl bare")) return entry.must_be(R"("stimpl" or "bare")");
    } else if (entry.is("escapes")) {
        suite.decodes_escapes = TRY(entry.truth());
    } else if (entry.is("merge-stderr")) {
        suite.merges_errors = TRY(entry.truth());
    } else if (entry.is("scrub")) {
        suite.scrubbers = TRY(entry.strings());
        suite.place = entry.place();
    } else if (entry.is("ignore")) {
        suite.ignored = TRY(entry.strings());
        if (!std::ranges::all_of(suite.ignored,
                                 [](const std::string& name) { return is_among(name, "stderr status"); }))
            return entry.must_be(R"(a list of "stderr" and "status")");
    } else {
        return entry.unknown(
            {"universe", "exe", "root", "expected", "format", "escapes", "merge-stderr", "scrub", "ignore"});
    }
    return {};
}

Result<std::vector<SuiteSettings>> read_suites(const fs::path& file, const TomlEntry& entry,
                                               const toml::node& node) {
    if (!node.is_array_of_tables()) return entry.must_be("written as [[suite]], once for each universe");
    std::vector<SuiteSettings> suites;
    for (const toml::node& table : *node.as_array()) {
        SuiteSettings suite{.program_base = file.parent_path(), .root = file.parent_path()};
        for (const auto& [key, value] : *table.as_table()) TRY(read_suite_entry({file, key, value}, suite));
        const Place place{file, table.source().begin.line};
        if (suite.universe.empty()) return fail("a suite needs a \"universe\"", place);
        if (std::ranges::count(suites, suite.universe, &SuiteSettings::universe) != 0)
            return fail("this universe has a suite already", place);
        suites.push_back(std::move(suite));
    }
    return suites;
}

}  // namespace

Result<Settings> Settings::load(const std::optional<Strings>& command_line_flags) {
    Settings settings;
    const fs::path root = project_root();
    settings.test_paths_ = {root / "tests"};
    if (path_exists(root / "assay.toml")) TRY(settings.read_configuration(root / "assay.toml"));
    settings.root_ = root;
    if (command_line_flags) {
        Strings flags = with_absolute_paths(*command_line_flags, resolved("."));
        if (settings.flags_ && are_only_libraries(flags)) append(flags, *settings.flags_);
        settings.flags_ = std::move(flags);
    }
    if (!settings.flags_ || are_only_libraries(*settings.flags_)) {
        if (const auto& found = compile_commands_in(root); !found) return std::unexpected(found.error());
    }
    return settings;
}

Result<> Settings::read_configuration(const fs::path& file) {
    const toml::table table = TRY(read_toml(file));
    for (const auto& [key, node] : table) {
        const TomlEntry entry(file, key, node);
        if (entry.is("flags")) {
            flags_ = with_absolute_paths(TRY(entry.strings()), file.parent_path());
        } else if (entry.is("paths")) {
            test_paths_.clear();
            has_own_test_paths_ = true;
            for (const std::string& path : TRY(entry.strings()))
                test_paths_.push_back(file.parent_path() / path);
        } else if (entry.is("suite")) {
            suites_ = TRY(read_suites(file, entry, node));
        } else if (entry.is("function")) {
            TRY(project_rules());
        } else {
            return entry.unknown({"flags", "paths", "suite", "function"});
        }
    }
    return {};
}

Result<std::vector<const CompileCommands*>> Settings::compile_commands_for(const fs::path& folder) const {
    std::vector<fs::path> places = {root_};
    for (fs::path place = folder; place.has_relative_path(); place = place.parent_path()) {
        if (place != root_) places.push_back(place);
        if (path_exists(place / ".git")) break;
    }
    std::vector<const CompileCommands*> all;
    for (const fs::path& place : places) {
        const Result<std::vector<CompileCommands>>& found = compile_commands_in(place);
        // A damaged one does not matter if another has been found, or if its flags would not be used.
        if (!found && all.empty() && (!flags_ || are_only_libraries(*flags_)))
            return std::unexpected(found.error());
        if (!found) continue;
        for (const CompileCommands& commands : *found) all.push_back(&commands);
    }
    return all;
}

SettledFlags Settings::flags_for(const fs::path& source) const {
    if (flags_ && !are_only_libraries(*flags_)) return {flags_};
    const auto all = compile_commands_for(source.parent_path());
    for (const CompileCommands* commands : all.value_or(std::vector<const CompileCommands*>{})) {
        const auto found = commands->find(source);
        if (found == commands->end()) continue;
        Strings flags = found->second;
        append(flags, flags_.value_or(Strings{}));
        return {flags};
    }
    return {flags_};
}

Strings SettledFlags::value_or(const Strings& remembered) const {
    if (!flags) return remembered;
    const Flags given = Flags::sort(*flags);
    const Strings libraries = Flags::sort(remembered).linking;
    const auto is_remembered = [&](const std::string& flag) { return contains(libraries, flag); };
    const auto is_gone = [](const std::string& flag) { return flag.starts_with('/') && !path_exists(flag); };
    if (libraries == given.linking || !std::ranges::all_of(given.linking, is_remembered) ||
        std::ranges::any_of(libraries, is_gone))
        return *flags;
    Strings merged = given.compiling();
    append(merged, libraries);
    return merged;
}

const SuiteSettings* Settings::find_suite(const fs::path& universe) const {
    const auto found = std::ranges::find(suites_, universe, &SuiteSettings::universe);
    return found != suites_.end() ? &*found : nullptr;
}

}  // namespace assay
