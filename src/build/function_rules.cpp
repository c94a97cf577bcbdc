#include "build/function_rules.h"

#include <cmath>
#include <functional>

#include "build/configuration.h"

namespace assay {
namespace {

std::optional<long double> number_of(const toml::node& node) {
    if (node.is_integer()) return static_cast<long double>(node.as_integer()->get());
    return node.is_floating_point() && !std::isnan(node.as_floating_point()->get())
               ? std::optional<long double>(node.as_floating_point()->get())
               : std::nullopt;
}

/// TOML reads `a.b = 1` as a table inside a table, and here it means the field `b` of `a`.
Result<> for_each_path(const fs::path& file, const TomlEntry& setting, const std::string& prefix,
                       const std::function<Result<>(const std::string&, const TomlEntry&)>& take) {
    if (!setting.node().is_table()) return setting.must_be("a table such as { name = ... }");
    for (const auto& [key, node] : *setting.node().as_table()) {
        const std::string path = prefix + std::string(key.str());
        TRY(node.is_table() ? for_each_path(file, {file, key, node}, path + ".", take)
                            : take(path, {file, key, node}));
    }
    return {};
}

Result<Bounds> bounds_of(const TomlEntry& setting) {
    const toml::array* ends = setting.node().as_array();
    const bool is_pair =
        ends != nullptr && ends->size() == 2 && number_of(ends->front()) && number_of(ends->back());
    if (!is_pair || *number_of(ends->front()) > *number_of(ends->back()))
        return setting.must_be("two numbers, [lowest, highest]");
    return Bounds{*number_of(ends->front()), *number_of(ends->back())};
}

Result<std::string> length_of(const TomlEntry& setting) {
    const std::int64_t count = setting.node().value_exact<std::int64_t>().value_or(0);
    if (count > 0 && count <= 1 << 20) return std::to_string(count);
    if (!setting.node().is_string())
        return setting.must_be(
            R"(a count from 1 to 1048576, the name of the parameter that has the count, or "string")");
    return setting.text();
}

Result<double> tolerance_of(const TomlEntry& setting) {
    const long double margin = number_of(setting.node()).value_or(-1);
    if (margin < 0 || !std::isfinite(margin)) return setting.must_be("a finite number, 0 or more");
    return static_cast<double>(margin);
}

Result<> read_rule_entry(const fs::path& file, const TomlEntry& setting, FunctionRule& rule) {
    if (setting.is("name")) {
        rule.name = TRY(setting.text());
    } else if (setting.is("ranges")) {
        TRY(for_each_path(file, setting, "",
                          [&](const std::string& path, const TomlEntry& range) -> Result<> {
                              rule.ranges[path] = TRY(bounds_of(range));
                              return {};
                          }));
    } else if (setting.is("lengths")) {
        TRY(for_each_path(file, setting, "",
                          [&](const std::string& path, const TomlEntry& length) -> Result<> {
                              rule.lengths[path] = TRY(length_of(length));
                              return {};
                          }));
    } else if (setting.is("require")) {
        rule.preconditions =
            setting.node().is_string() ? Strings{TRY(setting.text())} : TRY(setting.strings());
    } else if (setting.is("ignore")) {
        rule.ignored = TRY(setting.strings());
        if (std::ranges::any_of(rule.ignored, [](const std::string& name) {
                return name.find_first_not_of("*:.") == std::string::npos;
            }))
            return setting.must_be("a list of the names of outputs");
    } else if (setting.is("tolerance")) {
        rule.tolerance = TRY(tolerance_of(setting));
    } else if (setting.is("relative-tolerance")) {
        rule.relative_tolerance = TRY(tolerance_of(setting));
    } else {
        return setting.unknown(
            {"name", "ranges", "lengths", "require", "ignore", "tolerance", "relative-tolerance"});
    }
    return {};
}

Result<Rules> read_rules(const fs::path& file) {
    Rules rules;
    if (!path_exists(file)) return rules;
    const toml::table table = TRY(read_toml(file));
    const auto found = table.find("function");
    if (found == table.end()) return rules;
    if (!found->second.is_array_of_tables())
        return TomlEntry(file, found->first, found->second).must_be("written as [[function]], once for each");
    for (const toml::node& entries : *found->second.as_array()) {
        FunctionRule& rule = rules.emplace_back(FunctionRule{.place = {file, entries.source().begin.line}});
        for (const auto& [key, node] : *entries.as_table())
            TRY(read_rule_entry(file, {file, key, node}, rule));
        if (rule.name.empty()) return fail(R"(a [[function]] needs a "name"; "*" means all)", rule.place);
    }
    return rules;
}

}  // namespace

Result<const Rules*> project_rules() {
    static const Result<Rules> rules = read_rules(project_root() / "assay.toml");
    if (!rules) return std::unexpected(rules.error());
    return &*rules;
}

}  // namespace assay
