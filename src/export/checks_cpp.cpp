// The part of CheckWriter that is about the classes and containers of C++.
#include <fmt/format.h>

#include "export/checks.h"
#include "model/json.h"
#include "support/hash.h"

namespace assay {

std::optional<std::string> CheckWriter::field_of(const std::string& object, const Member& field) {
    if (field.private_to.empty()) return object + "." + field.name;
    if (!needs_.can_see_private || field.bit_width != 0 || types_[field.type].is_reference() ||
        field.private_to.contains('{'))
        return std::nullopt;
    const std::string name = field.private_to + "::" + field.name;
    if (!contains(needs_.private_fields, name)) needs_.private_fields.push_back(name);
    return fmt::format("({}.*assay_member(assay_private<{}>()))", object,
                       std::ranges::find(needs_.private_fields, name) - needs_.private_fields.begin());
}

/// Large records mostly have the same values in many rows, and so many checks would take minutes to compile.
Result<> CheckWriter::check_by_helper(const Type& type, const std::string& expression,
                                      const Value& expected) {
    const std::string name = fmt::format("assay_expect_{:016x}", hash_of(type.spelling + to_json(expected)));
    text_ += fmt::format("    {}({});\n", name, expression);
    if (!needs_.helper_names.insert(name).second) return {};
    CheckWriter writer(unit_, {}, file_name_, needs_);
    writer.may_be_partial_ = may_be_partial_;
    TRY(writer.check_record(type, "it", expected, ""));
    needs_.helpers +=
        fmt::format("template <class T> static void {}(T &it)\n{{\n{}}}\n\n", name, writer.text());
    return {};
}

Result<> CheckWriter::check_derived(const std::string& expression, Value expected, const std::string& path) {
    const auto position = std::ranges::find(expected.names, channel::dynamic_type) - expected.names.begin();
    const std::string name = expected.items[static_cast<std::size_t>(position)].bytes;
    expected.names.erase(expected.names.begin() + position);
    expected.items.erase(expected.items.begin() + position);
    const auto known = std::ranges::find_if(
        types_, [&](const Type& type) { return type.kind == TypeKind::Record && type.spelling == name; });
    if (known == types_.end() || !known->base || known->is_hidden) return {};
    require(fmt::format("typeid({}) == typeid({})", expression, known->spelling));
    return check_record(*known, fmt::format("static_cast<const {} &>({})", known->spelling, expression),
                        expected, path);
}

Result<> CheckWriter::check_container(const Type& type, const std::string& expression, const Value& expected,
                                      const std::string& path) {
    const Type& element = types_[type.element];
    if (expected.find(mark::set) != nullptr && !type.is(Container::Optional)) return {};
    if (type.is(Container::Optional)) {
        require((expected.is(ValueKind::Null) ? "!" : "") + expression + ".has_value()");
        return expected.is(ValueKind::Null) ? Result<>{}
                                            : check(type.element, "(*" + expression + ")", expected,
                                                    element_path(path, element, 0, 0));
    }
    if (!expected.is_block()) return misfit(expected, type);
    if (depends_on_compilation(expected.bytes, file_name_)) return {};
    const std::size_t terminator =
        type.is(Container::String) || type.is(Container::StringView) ? std::min(expected.padding, 1U) : 0;
    require(fmt::format("{}.size() == {}", expression, expected.element_count() - terminator));
    if (expected.is(ValueKind::Bytes) && expected.element_count() != terminator)
        require(fmt::format("assay_holds({}.data(), {}, {}, {})", expression, c_literal(expected.bytes),
                            expected.bytes.size(), expected.padding - terminator));
    for (std::size_t index = 0; index < expected.items.size() && !type.is(Container::Hashed); ++index) {
        const std::string part = type.is(Container::Vector)
                                     ? fmt::format("{}[{}]", expression, index)
                                     : fmt::format("assay_element({}, {})", expression, index);
        TRY(check(type.element, part, expected.items[index], element_path(path, element, index, 0)));
    }
    return {};
}

}  // namespace assay
