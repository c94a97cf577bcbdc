#include <fmt/core.h>
#include <simdjson.h>

#include <unordered_set>

#include "model/json.h"
#include "support/hash.h"
#include "table/table.h"

namespace assay {
namespace {

namespace json = simdjson::ondemand;

/// The text of each part of a table, so that the parts can be read one at a time and blamed by their line.
struct Outline {
    std::vector<std::pair<std::string, std::string_view>> header;
    std::vector<std::string_view> rows;
    bool has_rows = false;
};

std::string_view text_in(json::value value) {
    if (value.type() == json::json_type::object) return json::object(value.get_object()).raw_json();
    if (value.type() == json::json_type::array) return json::array(value.get_array()).raw_json();
    return value.raw_json_token();
}

std::optional<Outline> outline_of(const std::string& text) {
    try {
        json::parser parser;
        json::document document = parser.iterate(text.data(), text.size(), text.capacity());
        Outline outline;
        for (json::field field : document.get_object()) {
            const std::string key(std::string_view(field.unescaped_key()));
            if (key != "rows" || outline.has_rows || field.value().type() != json::json_type::array) {
                outline.header.emplace_back(key, text_in(field.value()));
                continue;
            }
            outline.has_rows = true;
            for (const json::value row : field.value().get_array()) outline.rows.push_back(text_in(row));
        }
        const bool has_more = document.current_location().error() == simdjson::SUCCESS;
        return has_more ? std::nullopt : std::optional(std::move(outline));
    } catch (const simdjson::simdjson_error&) {
        return std::nullopt;
    }
}

Result<> check_keys(const Value& record, const Strings& known) {
    for (const std::string& key : record.names) {
        if (!contains(known, key)) return fail("unknown key " + visible_string(key) + suggestion(key, known));
    }
    return {};
}

Result<std::string> text_from(const Value* value, std::string_view key) {
    if (value == nullptr) return fail(fmt::format("\"{}\" is missing", key));
    if (!value->is_text()) return fail(fmt::format("\"{}\" must be a string", key));
    return value->bytes;
}

Result<Strings> texts_from(const Value* list, std::string_view key) {
    if (list == nullptr) return Strings{};
    if (!list->is(ValueKind::List) || !std::ranges::all_of(list->items, &Value::is_text)) {
        return fail(fmt::format("\"{}\" must be a list of strings", key));
    }
    Strings texts;
    for (const Value& item : list->items) texts.push_back(item.bytes);
    return texts;
}

/// A mark that is mistyped or misplaced must not weaken a check unseen.
Result<> check_marks(const Value& value) {
    const Strings marks = {"$into", "$at",       "$byte",   "$function", "$set",    "$freed", "$any",
                           "$sign", "$bytes",    "$hex",    "$size",     "$stub",   "$token", "$calls",
                           "$same", "$replaces", "$digest", "$near",     "$within", "$before"};
    for (std::size_t index = 0; index < value.names.size(); ++index) {
        const std::string& name = value.names[index];
        if (!name.starts_with('$')) continue;
        if (!contains(marks, name))
            return fail("unknown mark " + visible_string(name) + suggestion(name, marks));
        if (name == mark::any && (value.names.size() != 1 || value.items[index].integer != 1))
            return fail(R"(an unchecked part is written {"$any": true})");
    }
    for (const Value& item : value.items) {
        if (!item.items.empty()) TRY(check_marks(item));
    }
    return {};
}

Result<Row> row_from(const Value& record) {
    static const Strings keys = {"in", "out", "for", "note", "validated"};
    if (!record.is(ValueKind::Record)) return fail("a row must be an object");
    TRY(check_keys(record, keys));
    const Value* inputs = record.find("in");
    const Value* outputs = record.find("out");
    const Value* validated = record.find("validated");
    if (inputs == nullptr || !inputs->is(ValueKind::Record)) return fail(R"(a row needs an object "in")");
    if (outputs != nullptr && !outputs->is(ValueKind::Record)) return fail(R"("out" must be an object)");
    if (validated != nullptr && !validated->is(ValueKind::Bool))
        return fail(R"("validated" must be true or false)");
    Row row{.inputs = to_json(*inputs), .outputs = outputs != nullptr ? to_json(*outputs) : ""};
    if (row.inputs.contains('$') || row.outputs.contains('$')) TRY(check_marks(record));
    if (const Value* purpose = record.find("for")) row.purpose = TRY(text_from(purpose, "for"));
    if (const Value* note = record.find("note")) row.note = TRY(text_from(note, "note"));
    row.is_validated = validated != nullptr && validated->integer != 0;
    return row;
}

Result<SourceFile> source_from(const Value& record, const fs::path& folder) {
    return SourceFile{resolved(folder / TRY(text_from(record.find("source"), "source"))),
                      with_absolute_paths(TRY(texts_from(record.find("flags"), "flags")), folder)};
}

Result<> read_header(const Value& header, Table& table) {
    const Value* version = header.find("version");
    if (version == nullptr || !version->is(ValueKind::Integer) || version->integer < 1)
        return fail(R"("version" must be a whole number from 1)");
    if (version->integer > table_version) {
        return fail(fmt::format("\"version\" is {}, and this Assay reads tables up to version {}",
                                to_json(*version), table_version));
    }
    if (header.find("rows") != nullptr) return fail(R"("rows" must be one list)");
    TRY(check_keys(header, {"version", "function", "signature", "parameters", "source", "flags", "links",
                            "stubs", "rows"}));
    table.function = TRY(text_from(header.find("function"), "function"));
    table.signature = TRY(text_from(header.find("signature"), "signature"));
    table.parameters = TRY(texts_from(header.find("parameters"), "parameters"));
    table.stubs = TRY(texts_from(header.find("stubs"), "stubs"));
    table.recipe = {TRY(source_from(header, table.path.parent_path()))};
    const Value* links = header.find("links");
    if (links == nullptr) return {};
    if (!links->is(ValueKind::List)) return fail(R"("links" must be a list)");
    for (const Value& link : links->items) {
        TRY(check_keys(link, {"source", "flags"}));
        table.recipe.push_back(TRY(source_from(link, table.path.parent_path())));
    }
    return {};
}

class TableReader {
public:
    TableReader(const fs::path& path, const std::string& text) : text_(text), table_{.path = path} {}

    Result<Table> read(const Outline& outline) && {
        Value header = Value::record();
        for (const auto& [key, part] : outline.header) {
            if (header.find(key) != nullptr) return blame(part, visible_string(key) + " is given twice");
            header.add(key, TRY(parse(part)));
        }
        if (const Result<> read = read_header(header, table_); !read) {
            const auto named = std::ranges::find_if(outline.header, [&](const auto& entry) {
                return read.error().message.contains('"' + entry.first + '"');
            });
            return blame(named != outline.header.end() ? named->second : text_, read.error().message);
        }
        if (!outline.has_rows) return blame(text_, R"("rows" is missing)");
        TRY(read_rows(outline.rows));
        return std::move(table_);
    }

private:
    Result<> read_rows(const std::vector<std::string_view>& parts) {
        std::unordered_set<std::uint32_t> keys;
        const char* counted_to = text_.data();
        std::size_t line = 1;
        table_.rows.reserve(parts.size());
        for (const std::string_view part : parts) {
            Result<Row> row = row_from(TRY(parse(part)));
            if (!row) return blame(part, row.error().message);
            row->line = line += static_cast<std::size_t>(
                std::count(std::exchange(counted_to, part.data()), part.data(), '\n'));
            // Rows with equal inputs are told apart by their line's rank, after the first.
            row->key = static_cast<std::uint32_t>(hash_of(row->inputs));
            while (!keys.insert(row->key).second)
                row->key = static_cast<std::uint32_t>(hash_of(row->inputs, table_.rows.size() + row->key));
            table_.rows.push_back(std::move(*row));
        }
        return {};
    }

    Result<Value> parse(std::string_view part) const {
        Result<Value> value = parse_value(part);
        if (value) return value;
        if (std::optional<Diagnostic> error = json_syntax_error(table_.path, text_))
            return std::unexpected(std::move(*error));
        return blame(part, value.error().message);
    }

    std::unexpected<Diagnostic> blame(std::string_view part, std::string message) const {
        return std::unexpected(error_at(
            table_.path, text_, static_cast<std::size_t>(part.data() - text_.data()), std::move(message)));
    }

    const std::string& text_;
    Table table_;
};

}  // namespace

Result<Table> read_table(const fs::path& path) {
    std::string text = TRY(read_text_file(path));
    text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    const std::optional<Outline> outline = outline_of(text);
    if (!outline)
        return std::unexpected(json_syntax_error(path, text)
                                   .value_or(error_at(path, text, 0, "a table must be one JSON object")));
    Table table = TRY(TableReader(resolved(path), text).read(*outline));
    table.digest = digest({text});
    return table;
}

}  // namespace assay
