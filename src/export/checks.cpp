#include "export/checks.h"

#include <fmt/core.h>

#include "export/literals.h"
#include "model/display.h"
#include "model/numbers.h"

namespace assay {
namespace {

std::unexpected<Diagnostic> misfit(const Value& expected, const Type& type) {
    return fail("the expectation " + display(expected) + " does not fit " + type.spelling);
}

bool is_identifier(std::string_view name) {
    return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter > 127; });
}

}  // namespace

std::string block_variable(std::size_t block) {
    return fmt::format("assay_block_{}", block + 1);
}

CheckWriter::CheckWriter(const Types& types, const std::vector<InputBlock>& blocks, std::string file_name)
    : types_(types), file_name_(std::move(file_name)) {
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        targets_[blocks[index].path] = {block_variable(index), types[types[blocks[index].pointer].element].stride()};
    }
}

void CheckWriter::require(const std::string& condition) {
    text_ += "    ASSAY_CHECK(" + condition + ");\n";
}

Result<> CheckWriter::check(TypeId id, const std::string& expression, const Value& expected, const std::string& path) {
    const Type& type = types_[id];
    if (expected.find(mark::any) != nullptr) return {};
    if (type.is_number()) return check_number(type, expression, expected);
    if (type.kind == TypeKind::Pointer) return check_pointer(type, expression, expected, path);
    if (type.kind == TypeKind::Array) return check_elements(type, expression, expected, path);
    if (!expected.is(ValueKind::Record) || expected.items.size() != type.fields.size()) return misfit(expected, type);
    for (const Member& field : type.fields) {
        const Value* part = expected.find(field.name);
        if (part == nullptr) return misfit(expected, type);
        TRY(check(field.type, expression + "." + field.name, *part, path + "." + field.name));
    }
    return {};
}

Result<> CheckWriter::check_number(const Type& type, const std::string& expression, const Value& expected) {
    if (const Value* sign = expected.find(mark::sign)) {
        require(expression + (sign->integer < 0 ? " < 0" : " > 0"));
        return {};
    }
    const std::string number = c_number(type, TRY(typed_number(type, 0, expected)));
    require(type.kind == TypeKind::Real ? fmt::format("assay_same_real({}, {})", expression, number) : expression + " == " + number);
    return {};
}

Result<> CheckWriter::check_pointer(const Type& type, const std::string& expression, const Value& expected, const std::string& path) {
    if (expected.is(ValueKind::Null)) {
        require(expression + " == 0");
    } else if (const Value* function = expected.find(mark::function)) {
        if (!is_identifier(function->bytes)) return misfit(expected, type);
        require(fmt::format("(void (*)(void)){} == (void (*)(void)){}", expression, function->bytes));
    } else if (const Value* block = expected.find(mark::into); block != nullptr && targets_.contains(block->bytes)) {
        const auto number = [&](std::string_view key) { return expected.find(key) != nullptr ? expected.find(key)->integer : 0; };
        const Target& target = targets_.at(block->bytes);
        require(fmt::format("(const char *){} == (const char *){} + {}", expression, target.expression, (number(mark::at) * target.stride) + number(mark::byte)));
    } else if (expected.is_block() || (expected.is(ValueKind::Record) && (expected.names.empty() || !expected.names.front().starts_with('$')))) {
        targets_.try_emplace(path, expression);
        if (!expected.is(ValueKind::Bytes) && !expression.contains("assay_block_")) require(expression + " != 0");
        return check_elements(type, expression, expected.is_block() ? expected : Value{.kind = ValueKind::List, .items = {expected}}, path);
    } else if (!expected.is(ValueKind::Record)) {
        return misfit(expected, type);
    } else if (expected.find(mark::freed) == nullptr) {
        require(expression + " != 0");
    }
    return {};
}

Result<> CheckWriter::check_elements(const Type& type, const std::string& expression, const Value& expected, const std::string& path) {
    const Type& element = types_[type.element];
    const bool is_array = type.kind == TypeKind::Array;
    if (!expected.is_block() || (is_array && std::max(expected.bytes.size(), expected.items.size()) > type.count)) return misfit(expected, type);
    if (expected.is(ValueKind::Bytes)) {
        if (expected.bytes.contains(file_name_)) return {};
        require(fmt::format("assay_holds({}, {}, {}, {})", expression, c_literal(expected.bytes), expected.bytes.size(),
                            is_array ? type.count - expected.bytes.size() : expected.padding));
        return {};
    }
    const std::size_t count = expected.items.size();
    for (std::size_t index = 0; index < count; ++index) {
        const std::string part = type.is_complex ? (index == 0 ? "__real__ " : "__imag__ ") + expression : fmt::format("{}[{}]", expression, index);
        TRY(check(type.element, part, expected.items[index], element_path(path, element, index, is_array ? 0 : count)));
    }
    if (is_array && count < type.count && !type.is_complex) {
        require(fmt::format("assay_holds(&{}[{}], \"\", 0, {})", expression, count, (type.count - count) * element.size));
    }
    return {};
}

}  // namespace assay
