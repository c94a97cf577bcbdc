#include "export/checks.h"

#include <fmt/core.h>

#include "build/compiler.h"
#include "export/literals.h"
#include "model/display.h"
#include "model/json.h"
#include "model/numbers.h"

namespace assay {
namespace {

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

}  // namespace

bool depends_on_compilation(std::string_view text, std::string_view file_name) {
    return text.contains(file_name) || text.contains(fixed_date) || text.contains(fixed_time);
}

std::string block_variable(std::size_t block) {
    return fmt::format("assay_block_{}", block + 1);
}

CheckWriter::CheckWriter(const Unit& unit, const std::vector<InputBlock>& blocks, std::string file_name,
                         RowNeeds& needs)
    : unit_(unit), types_(unit.types), needs_(needs), file_name_(std::move(file_name)) {
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const bool is_made = blocks[index].content->is(ValueKind::Steps);
        targets_[blocks[index].path] = {block_variable(index),
                                        is_made ? 1 : types_[types_[blocks[index].pointer].element].stride()};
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
    return fmt::format("    char *{0} = (char *)assay_block({2}, {1}, {2});\n", copy, address,
                       spans.back().second);
}

Result<> CheckWriter::check(TypeId id, const std::string& expression, const Value& expected,
                            const std::string& path) {
    const Type& type = types_[id];
    if (expected.find(mark::any) != nullptr ||
        (expected.find(mark::digest) != nullptr && type.kind != TypeKind::Pointer))
        return {};
    if (type.is_number()) return check_number(type, expression, expected);
    if (type.kind == TypeKind::Array) return check_elements(type, expression, expected, path);
    if (type.kind == TypeKind::Container) return check_container(type, expression, expected, path);
    if (type.has_virtuals && expected.find(channel::dynamic_type) != nullptr)
        return check_derived(expression, expected, path);
    if (type.is_large_record() && unit_.language == Language::Cpp && !to_json(expected).contains(mark::into))
        return check_by_helper(type, expression, expected);
    if (type.kind != TypeKind::Pointer) return check_record(type, expression, expected, path);
    // A mark could be about a reference to a pointer, or about that pointer.
    if (type.is_single && types_[type.element].kind == TypeKind::Pointer) return {};
    if (type.is_reference())
        return check_pointer(type, "__builtin_addressof(" + expression + ")", expected, path);
    if (type.passing == Passing::Iterator) return check_pointer(type, expression + ".base()", expected, path);
    return check_pointer(type, type.passing == Passing::Pointer ? expression : expression + ".get()",
                         expected, path);
}

Result<> CheckWriter::check_record(const Type& type, const std::string& expression, const Value& expected,
                                   const std::string& path) {
    std::vector<Member> members = type.fields;
    append(members, type.overlays);
    if (type.tail) members.push_back(*type.tail);
    std::size_t checked = 0;
    for (const Member& field : members) {
        const Value* part = expected.find(field.name);
        if (part == nullptr && !may_be_partial_ && field.union_end == 0 &&
            (!type.tail || field.name != type.tail->name))
            return misfit(expected, type);
        if (part == nullptr) continue;
        if (const std::optional<std::string> object = field_of(expression, field))
            TRY(check(field.type, *object, *part, path + "." + field.name));
        ++checked;
    }
    if (!expected.is(ValueKind::Record) || checked != expected.items.size()) return misfit(expected, type);
    return {};
}

Result<> CheckWriter::check_block(const InputBlock& block, const std::string& pointer, const Value& expected,
                                  const std::string& path) {
    const Type& type = types_[block.pointer];
    const Type& element = types_[type.element];
    if (expected.find(mark::any) != nullptr || expected.find(mark::digest) != nullptr) return {};
    if (element.kind == TypeKind::Stream) {
        const std::string content = expected.bytes + std::string(std::max(expected.padding, 1U) - 1, '\0');
        require(fmt::format(fmt::runtime(element.stream == Stream::File ? "assay_file_holds({}, {}, {})"
                                                                        : "{}->str() == std::string({}, {})"),
                            element.stream == Stream::File ? targets_.at(block.path).expression : pointer,
                            c_literal(content), content.size()));
        return {};
    }
    // The words of an object whose type is unknown have no names in C.
    if (block.content->is(ValueKind::Steps) && element.kind != TypeKind::Record &&
        expected.find(mark::freed) == nullptr)
        return {};
    may_be_partial_ = block.content->is(ValueKind::Steps) || unit_.language == Language::Cpp;
    const bool is_element = type.is_single && expected.find(mark::freed) == nullptr;
    if (is_element) targets_.try_emplace(path, pointer);
    TRY(is_element ? check(type.element, "(*" + pointer + ")", expected, element_path(path, element, 0, 1))
                   : check_pointer(type, pointer, expected, path));
    may_be_partial_ = false;
    return {};
}

Result<> CheckWriter::check_calls(const Value* expected) {
    if (expected != nullptr && !expected->is(ValueKind::List)) return {};
    if (!needs_.has_outside) return expected == nullptr ? Result<>{} : fail("the function calls no stubs");
    text_ += "    assay_say_files();\n";
    for (const Value& line : expected != nullptr ? expected->items : std::vector<Value>{})
        require("assay_called(" +
                (line.is_text() && !depends_on_compilation(line.bytes, file_name_) ? c_literal(line.bytes)
                                                                                   : "0") +
                ")");
    require(R"(assay_called(""))");
    return {};
}

Result<> CheckWriter::check_number(const Type& type, const std::string& expression, const Value& expected) {
    if (const Value* sign = expected.find(mark::sign)) {
        require(expression + (sign->integer < 0 ? " < 0" : " > 0"));
        return {};
    }
    if (const Value* near = expected.find(mark::near);
        near != nullptr && expected.find(mark::within) != nullptr) {
        require(fmt::format("__builtin_fabsl({} - {}) <= {}", expression,
                            c_number(type, TRY(typed_number(type, 0, *near))),
                            to_json(*expected.find(mark::within))));
        return {};
    }
    const Value typed = TRY(typed_number(type, 0, expected));
    if (type.kind == TypeKind::Enum && unit_.language == Language::Cpp) {
        require(fmt::format("(long){} == {} /* {} */", expression, static_cast<std::int64_t>(typed.integer),
                            c_comment_text(to_json(expected))));
        return {};
    }
    const std::string number = c_number(type, typed);
    require(type.kind == TypeKind::Real ? fmt::format("assay_same_real({}, {})", expression, number)
                                        : expression + " == " + number);
    return {};
}

Result<> CheckWriter::check_pointer(const Type& type, const std::string& expression, const Value& expected,
                                    const std::string& path) {
    if (expected.is(ValueKind::Null)) {
        require(expression + " == 0");
    } else if (const Value* function = expected.find(mark::function)) {
        const std::optional<std::uint32_t> index = unit_.find_function(function->bytes);
        if (!index) return misfit(expected, type);
        const std::string& name = unit_.functions[*index].callee;
        require(unit_.language == Language::Cpp
                    ? fmt::format("{0} == static_cast<assay_type<decltype({0})>>({1})", expression, name)
                    : fmt::format("(void (*)(void)){} == (void (*)(void)){}", expression, name));
    } else if (const Value* token = expected.find(mark::token)) {
        require(fmt::format("(unsigned long){} == {}", expression, token->integer));
    } else if (const Value* block = expected.find(mark::into);
               block != nullptr && targets_.contains(block->bytes)) {
        const auto number = [&](std::string_view key) {
            return expected.find(key) != nullptr ? expected.find(key)->integer : 0;
        };
        const Target& target = targets_.at(block->bytes);
        require(fmt::format("(const char *){} == (const char *){} + {}", expression, target.expression,
                            (number(mark::at) * target.stride) + number(mark::byte)));
    } else if (type.is_single && (expected.names.empty() || !expected.names.front().starts_with('$'))) {
        targets_.try_emplace(path, expression);
        if (!type.is_reference()) require(expression + " != 0");
        return check(type.element, "(*" + expression + ")", expected,
                     element_path(path, types_[type.element], 0, 1));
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
        require(fmt::format("assay_holds({}, {}, {}, {})", is_array ? "&" + expression + "[0]" : expression,
                            c_literal(expected.bytes), expected.bytes.size(),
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
    if (is_array && count < type.count && !type.is_complex && !element.is_class &&
        !has_part(types_, element, TypeKind::Container)) {
        require(fmt::format("assay_holds(&{}[{}], \"\", 0, {})", expression, count,
                            (type.count - count) * element.size));
    }
    return {};
}

std::unexpected<Diagnostic> misfit(const Value& expected, const Type& type) {
    return fail("the expectation " + display(expected) + " does not fit " + type.spelling);
}

}  // namespace assay
