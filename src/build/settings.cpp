#include "build/settings.h"

#include <toml++/toml.h>

namespace assay {
namespace {

Place place_of(const fs::path& file, const toml::source_region& region) {
    return {file, region.begin.line, region.begin.column};
}

Result<Strings> read_strings(const fs::path& file, std::string_view key, const toml::node& node) {
    const auto refusal =
        fail("\"" + std::string(key) + "\" must be a list of strings", place_of(file, node.source()));
    if (!node.is_array()) return refusal;
    Strings strings;
    for (const toml::node& item : *node.as_array()) {
        if (!item.is_string()) return refusal;
        strings.push_back(item.as_string()->get());
    }
    return strings;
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
        return fail(std::string(error.description()), place_of(file, error.source()));
    }
    for (const auto& [key, node] : table) {
        if (key == "flags") {
            flags_ = with_absolute_paths(TRY(read_strings(file, key, node)), file.parent_path());
        } else if (key == "paths") {
            test_paths_.clear();
            has_own_test_paths_ = true;
            for (const std::string& path : TRY(read_strings(file, key, node)))
                test_paths_.push_back(file.parent_path() / path);
        } else {
            return fail(
                "unknown setting \"" + std::string(key.str()) + "\"" + suggestion(key, {"flags", "paths"}),
                place_of(file, key.source()));
        }
    }
    return {};
}

std::optional<Strings> Settings::flags_for(const fs::path& source) const {
    const auto found = flags_by_source_.find(source);
    return found != flags_by_source_.end() ? found->second : flags_;
}

}  // namespace assay
