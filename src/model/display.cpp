#include "model/display.h"

#include <fmt/core.h>

#include "model/json.h"

namespace assay {
namespace {

constexpr std::size_t longest_shown = 200;
constexpr std::size_t most_differences = 12;

std::string without_scope(std::string_view name) {
    return replace_all(name, channel::global_prefix, "");
}

/// Long runs of bytes are shown around `focus`.
std::string display_bytes(const Value& value, std::size_t focus = 0) {
    const std::size_t start = focus > longest_shown / 2 ? focus - (longest_shown / 2) : 0;
    const std::string_view part = std::string_view(value.bytes).substr(start, longest_shown);
    return (start != 0 ? "..." : "") + visible_string(part) +
           (start + part.size() < value.bytes.size() ? "..." : "") +
           (value.is_text() ? "" : " (" + counted(value.element_count(), "byte") + ")");
}

std::optional<std::string> display_marked(const Value& value) {
    if (const Value* block = value.find(mark::into)) {
        std::string text = without_scope(block->bytes);
        if (const Value* at = value.find(mark::at)) text += " + " + display(*at);
        if (const Value* byte = value.find(mark::byte)) text += " + " + display(*byte) + " bytes";
        return text;
    }
    if (const Value* function = value.find(mark::function)) return function->bytes;
    if (const Value* sign = value.find(mark::sign)) return sign->integer < 0 ? "below 0" : "above 0";
    if (value.find(mark::set) != nullptr) return "not NULL";
    if (value.find(mark::freed) != nullptr) return "freed";
    if (value.find(mark::any) != nullptr) return "anything";
    return std::nullopt;
}

std::string display_side(const std::string& path, const std::optional<Value>& side,
                         const std::optional<Value>& other) {
    if (!side)
        return path == channel::standard_output || path == channel::standard_error ? "nothing" : "unchanged";
    if (!side->is(ValueKind::Bytes) || !other) return display(*side);
    const auto first_change = std::ranges::mismatch(side->bytes, other->bytes).in1;
    return display_bytes(*side, static_cast<std::size_t>(first_change - side->bytes.begin()));
}

std::string subject_of(const std::string& path) {
    if (path == channel::result) return "returned";
    if (path == channel::standard_output) return "printed";
    if (path == channel::standard_error) return "printed on stderr";
    std::string name = without_scope(path);
    // `*p` with a field or an element after it reads better as `p->field` or `p[1]`.
    if (const std::size_t part = name.find_last_of(".[");
        name.starts_with('*') && part != std::string::npos) {
        if (name[part] == '.' && part == name.find_first_of(".[")) name.replace(part, 1, "->");
        name.erase(0, 1);
    }
    return name + " is";
}

}  // namespace

std::string display(const Value& value) {
    if (value.is(ValueKind::Null)) return "NULL";
    if (value.is(ValueKind::Bytes)) return display_bytes(value);
    if (!value.is(ValueKind::List) && !value.is(ValueKind::Record)) return to_json(value);
    if (auto text = display_marked(value)) return *text;
    std::string text;
    for (std::size_t index = 0; index < value.items.size(); ++index) {
        if (index != 0) text += ", ";
        if (text.size() > 2 * longest_shown) return "{" + text + "...}";
        if (value.is(ValueKind::Record)) text += "." + value.names[index] + " = ";
        text += display(value.items[index]);
    }
    return "{" + text + "}";
}

std::string display_call(std::string_view function, const Value& inputs) {
    Strings arguments;
    Strings state;
    for (std::size_t index = 0; index < inputs.names.size(); ++index) {
        const std::string& name = inputs.names[index];
        const bool is_state = name.starts_with(channel::global_prefix) || name == channel::error_number;
        (is_state ? state : arguments).push_back(without_scope(name) + " = " + display(inputs.items[index]));
    }
    return fmt::format("{}({}){}{}", function, join(arguments, ", "), state.empty() ? "" : " with ",
                       join(state, ", "));
}

Strings display_outputs(const Value& outputs) {
    Strings lines;
    for (std::size_t index = 0; index < outputs.names.size(); ++index) {
        lines.push_back(subject_of(outputs.names[index]) + " " + display(outputs.items[index]));
    }
    return lines.empty() ? Strings{"changed nothing"} : lines;
}

Strings display_differences(const Value& expected, const Value& actual, std::string_view old_word) {
    const std::vector<Difference> found = differences(expected, actual);
    Strings lines;
    for (const auto& [path, before, after] : found) {
        if (lines.size() == most_differences) {
            lines.push_back(fmt::format("and {} more", found.size() - most_differences));
            break;
        }
        lines.push_back(fmt::format("{} {}, {} {}", subject_of(path), display_side(path, after, before),
                                    old_word, display_side(path, before, after)));
    }
    return lines;
}

}  // namespace assay
