#pragma once

#include <toml++/toml.h>

#include "support/diagnostic.h"
#include "support/files.h"
#include "support/text.h"

namespace assay {

// The file assay.toml.

/// The nearest folder that has one, at or above the working folder; else the working folder.
fs::path project_root();

Result<toml::table> read_toml(const fs::path& file);

/// One `key = value` of the file.
class TomlEntry {
public:
    TomlEntry(const fs::path& file, const toml::key& key, const toml::node& node)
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
    const toml::node& node() const { return node_; }

private:
    const fs::path& file_;
    const toml::key& key_;
    const toml::node& node_;
};

}  // namespace assay
