#include <fmt/core.h>

#include <array>
#include <set>

#include "export/checks.h"
#include "export/inputs.h"
#include "export/literals.h"
#include "model/numbers.h"
#include "program/harness.h"

namespace assay {
namespace {

/// Values are default objects, and then assignments to their parts.
class CppInputWriter : public InputWriter {
public:
    using InputWriter::InputWriter;

    std::string call(const Function& function, const Strings& arguments) override {
        if (!function.home.empty() && homes_.insert(function.home).second)
            add(std::string(trimmed(using_home(function))));
        return cpp_call(unit_, function, arguments);
    }

    std::string keep(const Function& function, const std::string& call,
                     const std::string& variable) override {
        const Type& result = types_[function.result];
        const bool is_held = result.is_reference() || result.is_number();
        if (result.kind == TypeKind::Void || (variable.empty() && is_held)) return call + ";";
        return (variable.empty() ? "(void)&(" : "auto &&" + variable + " = (") +
               (is_held ? call : "ASSAY_KEEP(" + call + ")") + ");";
    }

    std::string typed_block(std::size_t block) const override { return block_variable(block); }

private:
    static std::string name_of(const Type& type) {
        return type.kind == TypeKind::Void ? "char" : "assay_type<" + type.spelling + ">";
    }

    static std::string number(const Type& type, const Value& value, const std::string& object) {
        if (type.spelling == "int" || type.kind == TypeKind::Real) return c_number(type, value);
        if (type.kind == TypeKind::Bool) return value.integer != 0 ? "true" : "false";
        const std::string name =
            type.spelling.contains('{') ? "assay_type<decltype(" + object + ")>" : type.spelling;
        const bool is_named = type.kind == TypeKind::Enum && stored_number(type, value).is_text();
        return is_named ? name + "::" + c_number(type, value)
                        : fmt::format("static_cast<{}>({})", name, c_number(type, value));
    }

    std::string argument(const Function& function, const Type& type, const Value& value) override {
        if (type.is_number()) return number(type, value, "");
        if (type.kind == TypeKind::Pointer) return pointer_argument(function, type, pointer(type, value, ""));
        const std::string variable = fmt::format("assay_value_{}", ++variables_);
        add(fmt::format("auto &{} = *assay_make<{}>(1);", variable, type.spelling));
        assign(type, value, variable);
        return fmt::format("static_cast<{} &&>({})", type.spelling, variable);
    }

    std::string pointer_argument(const Function& function, const Type& type,
                                 const std::string& pointer) override {
        if (!type.is_reference()) return owner_of(type, pointer);
        // Only an overload or a template cares whether it is const.
        const bool is_plain =
            type.passing == Passing::Reference && function.name.find_first_of("(<") == std::string::npos &&
            !function.name.contains("operator") && types_[type.element].kind == TypeKind::Record;
        return is_plain ? "(*" + pointer + ")" : fmt::format("assay_held<{}>({})", type.spelling, pointer);
    }

    static std::string owner_of(const Type& type, const std::string& pointer) {
        if (type.passing == Passing::Iterator)
            return fmt::format("{0}(({0}::pointer){1})", name_of(type), pointer);
        if (type.passing != Passing::Unique && type.passing != Passing::Shared)
            return fmt::format("({}){}", name_of(type), pointer);
        if (pointer == "0") return name_of(type) + "()";
        return fmt::format("{}({}{})", name_of(type), pointer,
                           type.passing == Passing::Shared ? ", assay_leave_alone" : "");
    }

    void set_global(const Member& global, const Value& value) override {
        assign(types_[global.type], value, global.name);
    }

    void assign(const Type& type, const Value& value, const std::string& object) {
        if (type.is_number()) return add(object + " = " + number(type, value, object) + ";");
        if (type.kind == TypeKind::Pointer)
            return add(object + " = " + owner_of(type, pointer(type, value, object)) + ";");
        if (type.kind == TypeKind::Container) return assign_container(type, value, object);
        if (type.kind == TypeKind::Array && !types_[type.element].is_class &&
            !has_part(types_, type, TypeKind::Container))
            add(fmt::format("__builtin_memset((void *)&{0}, 0, sizeof {0});", object));
        if (type.kind == TypeKind::Array) return assign_elements(type, value, object);
        const bool is_terse = type.is_large_record() && !type.spelling.contains('{');
        if (is_terse) add("assay_clear(" + object + ");");
        if (is_terse) define_clearing(type);
        for (std::size_t index = 0; index < type.fields.size(); ++index) {
            const Type& field = types_[type.fields[index].type];
            if (!is_terse || !is_empty(types_, field, value.items[index]))
                assign(field, value.items[index], object + "." + type.fields[index].name);
        }
    }

    /// A default object need not be all zeros, and to say so in each row would take too long to compile.
    void define_clearing(const Type& type) {
        const std::string head = "static void assay_clear(" + type.spelling + " &it)\n{\n";
        if (!needs_.helper_names.insert(head).second) return;
        CppInputWriter writer(unit_, blocks_, needs_);
        for (const Member& field : type.fields)
            writer.assign(types_[field.type], empty_value(types_, types_[field.type]), "it." + field.name);
        needs_.helpers += head + writer.text() + "}\n\n";
    }

    void assign_elements(const Type& type, const Value& value, const std::string& first) {
        if (!value.bytes.empty())
            add(fmt::format("__builtin_memcpy((void *)&{}[0], {}, {});", first, c_literal(value.bytes),
                            value.bytes.size()));
        for (std::size_t index = 0; index < value.items.size(); ++index) {
            const std::string part = type.is_complex ? (index == 0 ? "__real__ " : "__imag__ ") + first
                                                     : fmt::format("{}[{}]", first, index);
            assign(types_[type.element], value.items[index], type.is_single ? "(*" + first + ")" : part);
        }
    }

    void assign_container(const Type& type, const Value& value, const std::string& object) {
        const Type& element = types_[type.element];
        const std::size_t count = value.element_count();
        if (type.is(Container::String))
            return add(fmt::format("{} = std::string({}, {});", object, c_literal(value.bytes), count));
        add(fmt::format("{} = {}();", object, name_of(type)));
        if (count == 0 && !type.is(Container::StringView)) return;
        if (type.is(Container::Optional)) {
            add(object + ".emplace();");
            return assign(element, value.items.front(), "(*" + object + ")");
        }
        if (type.is(Container::Vector)) {
            add(fmt::format("{}.resize({});", object, count));
            return assign_elements(type, value, object);
        }
        if (type.is(Container::StringView) || type.is(Container::Span)) {
            const std::string storage = fmt::format("assay_value_{}", ++variables_);
            add(fmt::format("auto *{} = assay_make<{}>({});", storage, element.spelling, count));
            assign_elements(type, value, storage);
            return add(fmt::format("{} = {}({}, {});", object, name_of(type), storage, count));
        }
        for (const Value* item : held_elements(type, value)) {
            const bool is_map = type.is(Container::Map);
            const Type& key_type = is_map ? types_[element.fields.front().type] : element;
            const std::string key = fmt::format("assay_value_{}", ++variables_);
            add(fmt::format("{} {}{{}};", key_type.spelling, key));
            assign(key_type, is_map ? item->items.front() : *item, key);
            add(is_map ? fmt::format("{}[{}];", object, key) : fmt::format("{}.insert({});", object, key));
            if (is_map)
                assign(types_[element.fields.back().type], item->items.back(),
                       fmt::format("{}[{}]", object, key));
        }
    }

    void add_block(std::size_t block, const std::string& /*object*/) override {
        constexpr std::array<std::string_view, 4> streams = {"", "istringstream", "ostringstream",
                                                             "stringstream"};
        const Type& type = types_[blocks_[block].pointer];
        const Value& value = *blocks_[block].content;
        const Type& element = types_[type.element];
        const std::string variable = block_variable(block);
        if (element.kind == TypeKind::Stream) {
            return declare(
                fmt::format("auto *{} = &(ASSAY_KEEP(std::{}(std::string({}, {}){})))", variable,
                            streams.at(static_cast<std::size_t>(element.stream)), c_literal(value.bytes),
                            value.bytes.size(), element.stream == Stream::Output ? ", std::ios::ate" : ""),
                block);
        }
        // Nothing of a row is destroyed, so only what the source may delete has to come from `new`.
        const bool is_new = comes_from_new(unit_, type, value) && !type.is_reference();
        declare(fmt::format("auto *{} = assay_make<{}>({}{})", variable,
                            element.kind == TypeKind::Void ? "char" : element.spelling, value.element_count(),
                            is_new ? ", true" : ""),
                block);
        assign_elements(type, value, variable);
    }

    void declare_object(std::size_t block, const Type* storage) override {
        const std::string element = types_[types_[blocks_[block].pointer].element].spelling;
        const bool is_spelled_out = !blocks_[block].content->items.front().is(ValueKind::Step);
        const std::string room = storage != nullptr
                                     ? fmt::format("({} *)assay_{}<{}>(1, true)", element,
                                                   is_spelled_out ? "make" : "room", storage->spelling)
                                     : "nullptr";
        declare(fmt::format("{} *{} = {}", element, block_variable(block), room), block);
    }

    void fill_object(std::size_t block, const Value& fields) override {
        assign(types_[types_[blocks_[block].pointer].element], fields, "(*" + block_variable(block) + ")");
    }

    std::string take_object(std::size_t block, const Function& function, const std::string& call) override {
        const Type& result = types_[function.result];
        const std::string variable = block_variable(block);
        if (result.kind == TypeKind::Pointer)
            return fmt::format("{0} = (decltype({0})){1}{2};", variable, call,
                               result.passing == Passing::Unique ? ".release()" : "");
        return fmt::format(
            "::new (assay_place{{{}}}) {};", variable,
            function.calling == Calling::Constructor ? call : name_of(result) + "(" + call + ")");
    }

    std::set<std::string> homes_;
    std::size_t variables_ = 0;
};

}  // namespace

std::unique_ptr<InputWriter> cpp_input_writer(const Unit& unit, const std::vector<InputBlock>& blocks,
                                              RowNeeds& needs) {
    return std::make_unique<CppInputWriter>(unit, blocks, needs);
}

}  // namespace assay
