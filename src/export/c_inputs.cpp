#include <fmt/core.h>

#include "export/checks.h"
#include "export/inputs.h"
#include "export/literals.h"
#include "program/harness.h"

namespace assay {
namespace {

/// Values are initialisers, which can also set what is `const`.
class CInputWriter : public InputWriter {
public:
    using InputWriter::InputWriter;

    std::string call(const Function& function, const Strings& arguments) override {
        return fmt::format("ASSAY_CALL({})({})", function.name, join(arguments, ", "));
    }

    std::string keep(const Function& function, const std::string& call,
                     const std::string& variable) override {
        const Type& result = types_[function.result];
        if (result.kind == TypeKind::Void || (variable.empty() && result.is_number())) return call + ";";
        const std::string name = variable.empty() ? fmt::format("assay_kept_{}", ++kept_) : variable;
        return fmt::format("__auto_type {} = {};", name, call) +
               (result.is_number() ? "" : fmt::format("\n    ASSAY_HOLD({});", name));
    }

    std::string typed_block(std::size_t block) const override {
        return fmt::format("(({} *){})", block_types_[block], block_variable(block));
    }

private:
    /// The name of the type of `object`, an expression that is never evaluated.
    static std::string type_name(const Type& type, const std::string& object) {
        return type.spelling.find_first_of("{([") == std::string::npos ? type.spelling
                                                                       : "__typeof__(" + object + ")";
    }

    std::string argument(const Function& /*function*/, const Type& type, const Value& value) override {
        const std::string name = declarable_type(type);
        const std::string text = initialiser(type, value, "(*(" + name + " *)0)");
        // A function in the old style converts no argument.
        const bool needs_no_cast = value.is_block() ? type.kind == TypeKind::Pointer || type.is_complex
                                                    : type.spelling == "int" || type.kind == TypeKind::Real;
        return needs_no_cast ? text : "(" + name + ")" + text;
    }

    std::string pointer_argument(const Function& /*function*/, const Type& /*type*/,
                                 const std::string& pointer) override {
        return pointer.starts_with('&') ? "(void *)" + pointer : pointer;
    }

    void set_global(const Member& global, const Value& value) override {
        const Type& type = types_[global.type];
        const std::string text = initialiser(type, value, global.name);
        const bool is_compound =
            (type.kind == TypeKind::Record || type.kind == TypeKind::Array) && !type.is_complex;
        add(is_compound
                ? fmt::format(
                      "__builtin_memcpy((void *)&{0}, (const void *)&(__typeof__({0})){1}, sizeof {0});",
                      global.name, text)
                : fmt::format("{} = {};", global.name, text));
    }

    std::string initialiser(const Type& type, const Value& value, const std::string& object) {
        if (type.is_number()) return c_number(type, value);
        if (type.kind == TypeKind::Pointer) return pointer(type, value, object);
        if (type.kind == TypeKind::Array) return elements(type, value, object);
        Strings fields;
        for (std::size_t index = 0; index < type.fields.size(); ++index) {
            const Member& field = type.fields[index];
            fields.push_back("." + field.name + " = " +
                             initialiser(types_[field.type], value.items[index], object + "." + field.name));
        }
        return "{" + join(fields, ", ") + "}";
    }

    std::string elements(const Type& type, const Value& value, const std::string& object) {
        if (value.is(ValueKind::Bytes)) return "{" + c_literal(value.bytes) + "}";
        Strings items;
        for (const Value& item : value.items)
            items.push_back(initialiser(types_[type.element], item, object + "[0]"));
        if (type.is_complex) items.resize(2, c_number(types_[type.element], Value::of_real(0)));
        return type.is_complex ? "__builtin_complex(" + join(items, ", ") + ")"
                               : "{" + join(items, ", ") + "}";
    }

    void add_block(std::size_t block, const std::string& object) override {
        const Type& type = types_[blocks_[block].pointer];
        const Value& value = *blocks_[block].content;
        const Type& element = types_[type.element];
        const std::size_t size = value.element_count() * element.stride();
        block_types_[block] = type_name(element, object + "[0]");
        declare(fmt::format("void *{} = assay_block({}, {}, {})", block_variable(block), size,
                            value.bytes.empty() ? "0" : c_literal(value.bytes), value.bytes.size()),
                block);
        if (value.items.empty()) return;
        const std::string content = elements(type, value, typed_block(block));
        add(fmt::format("__builtin_memcpy({}, (const void *)({}[]){}, {});", block_variable(block),
                        block_types_[block], content, size));
    }

    void declare_object(std::size_t block, const Type* storage) override {
        block_types_[block] = types_[types_[blocks_[block].pointer].element].spelling;
        declare(fmt::format("void *{} = {}", block_variable(block),
                            storage != nullptr ? fmt::format("assay_block({}, 0, 0)", storage->size) : "0"),
                block);
    }

    void fill_object(std::size_t block, const Value& fields) override {
        const Type& element = types_[types_[blocks_[block].pointer].element];
        const std::string content = initialiser(element, fields, typed_block(block) + "[0]");
        add(fmt::format("__builtin_memcpy({}, (const void *)&({}){}, {});", block_variable(block),
                        block_types_[block], content, element.size));
    }

    std::string take_object(std::size_t block, const Function& function, const std::string& call) override {
        if (types_[function.result].kind == TypeKind::Pointer)
            return fmt::format("{} = (void *){};", block_variable(block), call);
        return fmt::format(
            "{{ __auto_type assay_made = {}; __builtin_memcpy({}, &assay_made, sizeof assay_made); }}", call,
            block_variable(block));
    }

    Strings block_types_ = Strings(blocks_.size());
    std::size_t kept_ = 0;
};

}  // namespace

std::unique_ptr<InputWriter> c_input_writer(const Unit& unit, const std::vector<InputBlock>& blocks,
                                            RowNeeds& needs) {
    return std::make_unique<CInputWriter>(unit, blocks, needs);
}

}  // namespace assay
