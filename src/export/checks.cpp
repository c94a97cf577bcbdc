#include "export/checks.h"

#include <fmt/core.h>

#include "build/compiler.h"
#include "export/literals.h"
#include "model/display.h"
#include "model/numbers.h"

namespace assay {
namespace {

std::unexpected<Diagnostic> misfit(const Value& expected, const Type& type) {
    return fail("the expectation " + display(expected) + " does not fit " + type.spelling);
}

/// Runs of bytes, each from its first to after its last.
using Spans = std::vector<std::pair<std::size_t, std::size_t>>;

void add_span(Spans& spans, std::size_t start, std::size_t end) {
    if (spans.empty() || spans.back().second < start) spans.emplace_back(start, end);
    spans.back().second = std::max(spans.back().second, end);
}

/// The bytes that hold values, which padding does not.
void add_value_spans(const Types& types, const Type& type, std::size_t start, std::size_t count,
                     Spans& spans) {
    if (type.kind == TypeKind::Array)
        return add_value_spans(types, types[type.element], start, count * type.count, spans);
    if ((type.kind != TypeKind::Record || !type.overlays.empty()) && type.stride() != 0)
        add_span(spans, start, start + (count * type.stride()));
    for (std::size_t index = 0; index < count && !type.fields.empty() && type.overlays.empty(); ++index) {
        for (const Member& field : type.fields) {
            const std::size_t bit = (8 * (start + (index * type.size))) + field.bit_offset;
            field.bit_width != 0 ? add_span(spans, bit / 8, (bit + field.bit_width + 7) / 8)
                                 : add_value_spans(types, types[field.type], bit / 8, 1, spans);
        }
    }
}

bool is_identifier(std::string_view name) {
    return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter > 127;
    });
}

}  // namespace

bool depends_on_compilation(std::string_view text, std::string_view file_name) {
    return text.contains(file_name) || text.contains(fixed_date) || text.contains(fixed_time);
}

std::string block_variable(std::size_t block) {
    return fmt::format("assay_block_{}", block + 1);
}

CheckWriter::CheckWriter(const Types& types, const std::vector<InputBlock>& blocks, std::string file_name)
    : types_(types), file_name_(std::move(file_name)) {
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        targets_[blocks[index].path] = {block_variable(index),
                                        types[types[blocks[index].pointer].element].stride()};
    }
}

void CheckWriter::require(const std::string& condition) {
    text_ += "    ASSAY_CHECK(" + condition + ");\n";
}

std::string CheckWriter::check_unchanged(const std::string& address, TypeId element, std::size_t count) {
    constexpr std::size_t most_spans = 24;
    Spans spans;
    add_value_spans(types_, types_[element], 0, count, spans);
    if (spans.empty()) return {};
    if (spans.size() > most_spans) spans = {{0, spans.back().second}};
    const std::string copy = fmt::format("assay_before_{}", ++copies_);
    for (const auto& [start, end] : spans) {
        const std::string offset = start != 0 ? fmt::format(" + {}", start) : "";
        require(fmt::format("assay_holds({0}{1}{2}, {3}{2}, {4}, 0)", start != 0 ? "(char *)" : "", address,
                            offset, copy, end - start));
    }
    return fmt::format("    char *{0} = assay_block({2}, {1}, {2});\n", copy, address, spans.back().second);
}

Result<> CheckWriter::check(TypeId id, const std::string& expression, const Value& expected,
                            const std::string& path) {
    const Type& type = types_[id];
    if (expected.find(mark::any) != nullptr) return {};
    if (type.is_number()) return check_number(type, expression, expected);
    if (type.kind == TypeKind::Pointer) return check_pointer(type, expression, expected, path);
    if (type.kind == TypeKind::Array) return check_elements(type, expression, expected, path);
    std::vector<Member> members = type.fields;
    append(members, type.overlays);
    if (type.tail) members.push_back(*type.tail);
    std::size_t checked = 0;
    for (const Member& field : members) {
        const Value* part = expected.find(field.name);
        if (part == nullptr && field.union_end == 0 && (!type.tail || field.name != type.tail->name))
            return misfit(expected, type);
        if (part == nullptr) continue;
        TRY(check(field.type, expression + "." + field.name, *part, path + "." + field.name));
        ++checked;
    }
    if (!expected.is(ValueKind::Record) || checked != expected.items.size()) return misfit(expected, type);
    return {};
}

Result<> CheckWriter::check_number(const Type& type, const std::string& expression, const Value& expected) {
    if (const Value* sign = expected.find(mark::sign)) {
        require(expression + (sign->integer < 0 ? " < 0" : " > 0"));
        return {};
    }
    const std::string number = c_number(type, TRY(typed_number(type, 0, expected)));
    require(type.kind == TypeKind::Real ? fmt::format("assay_same_real({}, {})", expression, number)
                                        : expression + " == " + number);
    return {};
}

Result<> CheckWriter::check_pointer(const Type& type, const std::string& expression, const Value& expected,
                                    const std::string& path) {
    if (expected.is(ValueKind::Null)) {
        require(expression + " == 0");
    } else if (const Value* function = expected.find(mark::function)) {
        if (!is_identifier(function->bytes)) return misfit(expected, type);
        require(fmt::format("(void (*)(void)){} == (void (*)(void)){}", expression, function->bytes));
    } else if (const Value* block = expected.find(mark::into);
               block != nullptr && targets_.contains(block->bytes)) {
        const auto number = [&](std::string_view key) {
            return expected.find(key) != nullptr ? expected.find(key)->integer : 0;
        };
        const Target& target = targets_.at(block->bytes);
        require(fmt::format("(const char *){} == (const char *){} + {}", expression, target.expression,
                            (number(mark::at) * target.stride) + number(mark::byte)));
    } else if (expected.is_block() ||
               (expected.is(ValueKind::Record) &&
                (expected.names.empty() || !expected.names.front().starts_with('$')))) {
        targets_.try_emplace(path, expression);
        if (!expected.is(ValueKind::Bytes) && !expression.contains("assay_block_"))
            require(expression + " != 0");
        return check_elements(
            type, expression,
            expected.is_block() ? expected : Value{.kind = ValueKind::List, .items = {expected}}, path);
    } else if (!expected.is(ValueKind::Record)) {
        return misfit(expected, type);
    } else {
        require(expected.find(mark::freed) != nullptr ? "assay_is_freed(" + expression + ")"
                                                      : expression + " != 0");
    }
    return {};
}

Result<> CheckWriter::check_elements(const Type& type, const std::string& expression, const Value& expected,
                                     const std::string& path) {
    const Type& element = types_[type.element];
    const bool is_array = type.kind == TypeKind::Array;
    if (!expected.is_block() ||
        (is_array && std::max(expected.bytes.size(), expected.items.size()) > type.count))
        return misfit(expected, type);
    if (expected.is(ValueKind::Bytes)) {
        if (depends_on_compilation(expected.bytes, file_name_)) return {};
        require(fmt::format("assay_holds({}, {}, {}, {})", expression, c_literal(expected.bytes),
                            expected.bytes.size(),
                            is_array ? type.count - expected.bytes.size() : expected.padding));
        return {};
    }
    const std::size_t count = expected.items.size();
    for (std::size_t index = 0; index < count; ++index) {
        const std::string part = type.is_complex ? (index == 0 ? "__real__ " : "__imag__ ") + expression
                                                 : fmt::format("{}[{}]", expression, index);
        TRY(check(type.element, part, expected.items[index],
                  element_path(path, element, index, is_array ? 0 : count)));
    }
    if (is_array && count < type.count && !type.is_complex) {
        require(fmt::format("assay_holds(&{}[{}], \"\", 0, {})", expression, count,
                            (type.count - count) * element.size));
    }
    return {};
}

}  // namespace assay
