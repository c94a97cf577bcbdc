#include "model/display.h"

#include <fmt/core.h>

#include "model/json.h"
#include "model/unit.h"

namespace assay {
namespace {

constexpr std::size_t longest_shown = 200;
constexpr std::size_t most_differences = 12;

std::string without_scope(std::string_view name) {
    const std::size_t at = name.starts_with('*') ? 1 : 0;
    return name.substr(at).starts_with(channel::global_prefix)
               ? std::string(name).erase(at, channel::global_prefix.size())
               : std::string(name);
}

/// `init(it); push(it, value = 1)`
std::string display_steps(const Value& steps) {
    Strings calls;
    for (const Value& step : steps.items) {
        if (step.names.empty()) continue;
        const Value& arguments = step.items.front();
        const std::string& name = step.names.front();
        if (name == mark::set) {
            calls.push_back(display(arguments));
        } else {
            calls.push_back(arguments.find(mark::same) != nullptr ? name + "(the same)"
                                                                  : display_call(name, arguments));
        }
    }
    return join(calls, "; ");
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
    if (const Value* stub = value.find(mark::stub)) return "the stub " + stub->bytes;
    if (const Value* token = value.find(mark::token)) return "(void *)" + display(*token);
    if (const Value* calls = value.find(mark::calls)) return "[" + display_steps(*calls) + "]";
    if (const Value* sum = value.find(mark::digest))
        return "a long value with the digest " + sum->bytes.substr(0, 8);
    if (const Value* within = value.find(mark::within);
        within != nullptr && value.find(mark::near) != nullptr)
        return display(*value.find(mark::near)) + " within " + display(*within);
    if (const Value* sign = value.find(mark::sign)) return sign->integer < 0 ? "below 0" : "above 0";
    if (value.find(mark::set) != nullptr) return "not NULL";
    if (value.find(mark::freed) != nullptr) return "freed";
    if (value.find(mark::any) != nullptr) return "anything";
    return std::nullopt;
}

std::string display_side(const std::string& path, const std::optional<Value>& side,
                         const std::optional<Value>& other) {
    if (!side && (path == channel::thrown || path == channel::calls || path == channel::result))
        return "nothing";
    if (!side)
        return path == channel::standard_output || path == channel::standard_error ? "nothing" : "unchanged";
    if (!side->is(ValueKind::Bytes) || !other) return display(*side);
    const auto first_change = std::ranges::mismatch(side->bytes, other->bytes).in1;
    return display_bytes(*side, static_cast<std::size_t>(first_change - side->bytes.begin()));
}

std::string subject_of(const std::string& path) {
    if (path == channel::result) return "returned";
    if (path == channel::thrown) return "threw";
    if (path == channel::calls) return "called";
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
    std::string before;
    for (std::size_t index = 0; index < inputs.names.size(); ++index) {
        const std::string& name = inputs.names[index];
        const Value& value = inputs.items[index];
        if (name == channel::before) {
            before = display_steps(value) + "; ";
        } else if (name.ends_with(channel::answers_suffix)) {
            state.push_back(name + " giving " + display(value));
        } else {
            const bool is_state = name.starts_with(channel::global_prefix) || name == channel::error_number ||
                                  name == channel::standard_input || name == channel::failing_allocation;
            (is_state ? state : arguments).push_back(without_scope(name) + " = " + display(value));
        }
    }
    return fmt::format("{}{}({}){}{}", before, without_parameters(function), join(arguments, ", "),
                       state.empty() ? "" : " with ", join(state, ", "));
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
