#include <fmt/core.h>

#include "model/json.h"
#include "support/hash.h"
#include "table/table.h"

namespace assay {
namespace {

std::string json_text(std::string_view text) {
    return to_json(Value::of_text(text));
}

Value list_of(const Strings& texts) {
    Value list = Value::list();
    for (const std::string& text : texts) list.items.push_back(Value::of_text(text));
    return list;
}

Value stored_source(const SourceFile& file, const fs::path& folder) {
    Value record = Value::record();
    record.add("source", Value::of_text(portable_path(file.path, folder)));
    record.add("flags", list_of(with_relative_paths(file.flags, folder)));
    return record;
}

std::string text_of(const Row& row) {
    std::string text = R"({"in": )" + row.inputs;
    if (!row.outputs.empty()) text += R"(, "out": )" + row.outputs;
    if (!row.purpose.empty()) text += R"(, "for": )" + json_text(row.purpose);
    if (!row.note.empty()) text += R"(, "note": )" + json_text(row.note);
    return text + (row.is_validated ? R"(, "validated": true})" : "}");
}

}  // namespace

std::string text_of(const Table& table) {
    std::string text = "{\n";
    const auto add = [&](std::string_view key, const std::string& json) {
        text += fmt::format("  \"{}\": {},\n", key, json);
    };
    add("version", std::to_string(table_version));
    add("function", json_text(table.function));
    add("signature", json_text(table.signature));
    add("parameters", to_json(list_of(table.parameters)));
    Value links = Value::list();
    for (const SourceFile& file : table.recipe)
        links.items.push_back(stored_source(file, table.path.parent_path()));
    for (const std::string& key : links.items.front().names)
        add(key, to_json(*links.items.front().find(key)));
    links.items.erase(links.items.begin());
    if (!links.items.empty()) add("links", to_json(links));
    if (!table.stubs.empty()) add("stubs", to_json(list_of(table.stubs)));
    text += "  \"rows\": [\n";
    for (const Row& row : table.rows)
        text.append("    ").append(text_of(row)).append(&row == &table.rows.back() ? "\n" : ",\n");
    return text + "  ]\n}\n";
}

Result<> check_unchanged(const Table& table) {
    const std::string now = path_exists(table.path) ? digest({TRY(read_text_file(table.path))}) : "";
    if (now == table.digest) return {};
    return fail(
        "the table was changed while Assay was at work, so Assay has left it alone; run the command again",
        {table.path});
}

Result<> save(Table& table) {
    const std::string text = text_of(table);
    if (digest({text}) == table.digest) return {};
    TRY(check_unchanged(table));
    TRY(replace_file(table.path, text));
    table.digest = digest({text});
    return {};
}

}  // namespace assay
