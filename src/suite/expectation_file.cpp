#include "suite/expectation_file.h"

#include <fmt/core.h>

#include "model/json.h"
#include "support/hash.h"
#include "support/text.h"

namespace assay {
namespace {

constexpr int format_version = 1;
constexpr std::string_view format_name = "assay expectations";
constexpr std::string_view file_key = "$file";
constexpr std::size_t largest_inline = std::size_t{64} << 10;
constexpr std::size_t digest_length = 32;

std::string text_of(const Value* value) {
    if (value == nullptr || !value->is(ValueKind::Bytes)) return {};
    return value->bytes + std::string(value->padding - std::min(value->padding, 1U), '\0');
}

bool is_digest(std::string_view name) {
    return name.size() == digest_length && name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

bool is_content(const Value* value) {
    return value != nullptr && (value->is(ValueKind::Bytes) || is_digest(text_of(value->find(file_key))));
}

/// All that it could fail to compare must be there.
bool is_whole(const Value& record) {
    const Value* test = record.find("test");
    const Value* status = record.find("status");
    const Value* files = record.find("files");
    const auto is_file = [](const Value& pair) {
        return pair.items.size() == 2 && pair.items[0].is(ValueKind::Bytes) && is_content(&pair.items[1]);
    };
    const auto is_known = [](const std::string& name) {
        return is_among(name, "test environment program status stdout stderr files");
    };
    return test != nullptr && test->is(ValueKind::Bytes) && status != nullptr &&
           (status->is(ValueKind::Integer) || !text_of(status).empty()) &&
           is_content(record.find("stdout")) && is_content(record.find("stderr")) &&
           std::ranges::all_of(record.names, is_known) &&
           (files == nullptr || (files->is(ValueKind::List) && std::ranges::all_of(files->items, is_file)));
}

Result<std::string> content_of(const Value& value, const fs::path& folder) {
    if (value.is(ValueKind::Bytes)) return text_of(&value);
    const fs::path path = folder / "large" / text_of(value.find(file_key));
    std::string content = TRY(read_file(path));
    if (digest({content}) != path.filename()) return fail("it has been changed since it was learned", {path});
    return content;
}

Value labelled(const Label& label) {
    Value record = Value::marked("test", Value::of_text(label.key));
    if (!label.environment.empty()) record.add("environment", Value::of_text(label.environment));
    return record;
}

}  // namespace

fs::path expectation_file_in(const fs::path& folder) {
    return folder / "expectations.jsonl";
}

Result<ExpectationHeading> scan_expectations(const fs::path& folder,
                                             const std::function<void(const Label&, Extent)>& add) {
    const fs::path path = expectation_file_in(folder);
    std::optional<ExpectationHeading> heading;
    TRY(read_lines(path, [&](std::string_view line, std::size_t number, Extent extent) -> Result<> {
        if (trimmed(line).empty()) return {};
        if (line.starts_with("<<<<<<<"))
            return fail("git has left a conflict here; keep one side, and run assay learn", {path, number});
        const Result<Value> record = parse_value(line);
        if (!heading) {
            TRY(check_heading(record, format_name, format_version, "a file of expectations", path));
            const auto is_set = [&](std::string_view name) {
                return record->find(name) != nullptr && record->find(name)->integer != 0;
            };
            heading = {is_set("merged"), is_set("independent")};
            return {};
        }
        if (!record || !is_whole(*record))
            return fail("this expectation is damaged; delete the line, and run assay learn", {path, number});
        add({text_of(record->find("test")), text_of(record->find("environment"))}, extent);
        return {};
    }));
    return heading.value_or(ExpectationHeading{});
}

Result<Outputs> decode_expectation(std::string_view line, const fs::path& folder) {
    const Result<Value> record = parse_value(line);
    if (!record || !is_whole(*record))
        return fail("it was changed during the run", {expectation_file_in(folder)});
    const Value* status = record->find("status");
    Outputs outputs{.status = status->is(ValueKind::Integer) ? to_json(*status) : text_of(status),
                    .program = text_of(record->find("program"))};
    outputs.printed = TRY(content_of(*record->find("stdout"), folder));
    outputs.errors = TRY(content_of(*record->find("stderr"), folder));
    if (const Value* files = record->find("files")) {
        for (const Value& pair : files->items) {
            std::string content = TRY(content_of(pair.items.back(), folder));
            outputs.files.push_back({text_of(&pair.items.front()), std::move(content)});
        }
    }
    return outputs;
}

Result<ExpectationWriter> ExpectationWriter::start(const fs::path& folder, const ExpectationHeading& heading,
                                                   Changes& changes) {
    ExpectationWriter writer(folder, TRY(Draft::of(expectation_file_in(folder))), changes);
    writer.draft_.write(
        fmt::format("{{\"format\": \"{}\", \"version\": {}, \"merged\": {}, \"independent\": {}}}\n",
                    format_name, format_version, heading.has_merged_errors, heading.is_independent));
    return writer;
}

Result<Value> ExpectationWriter::encode(const std::string& content) {
    if (content.size() <= largest_inline) return Value::of_text(content);
    const std::string name = digest({content});
    const fs::path path = folder_ / "large" / name;
    if (large_files_.insert(name).second && digest({read_file(path).value_or("")}) != name)
        TRY(changes_->add(path, content));
    return Value::marked(file_key, Value::of_text(name));
}

Result<> ExpectationWriter::add(const Label& label, const Outputs& outputs) {
    Value record = labelled(label);
    if (!outputs.program.empty()) record.add("program", Value::of_text(outputs.program));
    record.add("status", parse_value(*outputs.status).value_or(Value::of_text(*outputs.status)));
    record.add("stdout", TRY(encode(outputs.printed)));
    record.add("stderr", TRY(encode(*outputs.errors)));
    Value files = Value::list();
    for (const OutputFile& file : outputs.files) {
        Value content = TRY(encode(file.content));
        files.items.push_back(
            {.kind = ValueKind::List, .items = {Value::of_text(file.name), std::move(content)}});
    }
    if (!files.items.empty()) record.add("files", std::move(files));
    write(record);
    return {};
}

Result<> ExpectationWriter::keep(std::string_view line, const std::optional<Label>& label) {
    const Value old = TRY(parse_value(line));
    Value record = label ? labelled(*label) : Value::record();
    for (std::size_t index = 0; index < old.items.size(); ++index) {
        if (!label || !is_among(old.names[index], "test environment"))
            record.add(old.names[index], old.items[index]);
    }
    const std::function<void(const Value&)> note_large = [&](const Value& value) {
        if (const Value* name = value.find(file_key)) large_files_.insert(name->bytes);
        std::ranges::for_each(value.items, note_large);
    };
    note_large(record);
    write(record);
    return {};
}

void ExpectationWriter::write(const Value& record) {
    draft_.write(to_json(record) + "\n");
}

Result<> ExpectationWriter::finish() && {
    const fs::path attributes = folder_ / "large/.gitattributes";
    if (!large_files_.empty() && !path_exists(attributes)) TRY(changes_->add(attributes, "* -text\n"));
    TRY(draft_.close());
    if (digest_of_file(draft_.own_path()).value_or("new") != digest_of_file(draft_.target()).value_or("old"))
        changes_->drafts.push_back(std::move(draft_));
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / "large", error)) {
        const std::string name = entry.path().filename();
        if (is_digest(name) && !large_files_.contains(name)) changes_->deletions.push_back(entry.path());
    }
    return {};
}

}  // namespace assay
