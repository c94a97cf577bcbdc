#include "build/settings.h"

#include <toml++/toml.h>

namespace assay {
namespace {

/// One `key = value` of the file.
class Entry {
public:
    Entry(const fs::path& file, const toml::key& key, const toml::node& node)
        : file_(file), key_(key), node_(node) {}

    bool is(std::string_view name) const { return key_ == name; }
    Place place() const { return {file_, key_.source().begin.line, key_.source().begin.column}; }

    std::unexpected<Diagnostic> must_be(std::string_view what) const {
        return fail("\"" + std::string(key_.str()) + "\" must be " + std::string(what),
                    {file_, node_.source().begin.line, node_.source().begin.column});
    }

    std::unexpected<Diagnostic> unknown(const Strings& known) const {
        return fail("unknown setting \"" + std::string(key_.str()) + "\"" + suggestion(key_, known), place());
    }

    Result<Strings> strings() const {
        if (!node_.is_array()) return must_be("a list of strings");
        Strings strings;
        for (const toml::node& item : *node_.as_array()) {
            if (!item.is_string()) return must_be("a list of strings");
            strings.push_back(item.as_string()->get());
        }
        return strings;
    }

    Result<std::string> text() const {
        if (!node_.is_string() || node_.as_string()->get().empty())
            return must_be("a string with something in it");
        return node_.as_string()->get();
    }

    Result<fs::path> path() const { return resolved(file_.parent_path() / TRY(text())); }

    Result<bool> truth() const {
        if (!node_.is_boolean()) return must_be("true or false");
        return node_.as_boolean()->get();
    }

private:
    const fs::path& file_;
    const toml::key& key_;
    const toml::node& node_;
};

Result<> read_suite_entry(const Entry& entry, SuiteSettings& suite) {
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

Result<std::vector<SuiteSettings>> read_suites(const fs::path& file, const Entry& entry,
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

fs::path project_root() {
    for (fs::path folder = resolved("."); folder.has_relative_path(); folder = folder.parent_path()) {
        if (path_exists(folder / "assay.toml")) return folder;
        if (path_exists(folder / ".git")) break;
    }
    return resolved(".");
}

}  // namespace

Result<Settings> Settings::load(const std::optional<Strings>& command_line_flags) {
    Settings settings;
    const fs::path root = project_root();
    settings.test_paths_ = {root / "tests"};
    if (path_exists(root / "assay.toml")) TRY(settings.read_configuration(root / "assay.toml"));
    if (command_line_flags) settings.flags_ = with_absolute_paths(*command_line_flags, resolved("."));
    if (settings.flags_) return settings;
    for (const fs::path& file : {root / "compile_commands.json", root / "build/compile_commands.json"}) {
        if (path_exists(file)) settings.flags_by_source_.merge(TRY(read_compile_commands(file)));
    }
    return settings;
}

Result<> Settings::read_configuration(const fs::path& file) {
    const std::string text = TRY(read_text_file(file));
    toml::table table;
    try {
        table = toml::parse(text);
    } catch (const toml::parse_error& error) {
        return fail(std::string(error.description()),
                    {file, error.source().begin.line, error.source().begin.column});
    }
    for (const auto& [key, node] : table) {
        const Entry entry(file, key, node);
        if (entry.is("flags")) {
            flags_ = with_absolute_paths(TRY(entry.strings()), file.parent_path());
        } else if (entry.is("paths")) {
            test_paths_.clear();
            has_own_test_paths_ = true;
            for (const std::string& path : TRY(entry.strings()))
                test_paths_.push_back(file.parent_path() / path);
        } else if (entry.is("suite")) {
            suites_ = TRY(read_suites(file, entry, node));
        } else {
            return entry.unknown({"flags", "paths", "suite"});
        }
    }
    return {};
}

std::optional<Strings> Settings::flags_for(const fs::path& source) const {
    const auto found = flags_by_source_.find(source);
    return found != flags_by_source_.end() ? found->second : flags_;
}

const SuiteSettings* Settings::find_suite(const fs::path& universe) const {
    const auto found = std::ranges::find(suites_, universe, &SuiteSettings::universe);
    return found != suites_.end() ? &*found : nullptr;
}

}  // namespace assay
