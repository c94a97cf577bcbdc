#include "export/row_code.h"

#include <fmt/core.h>

#include "export/checks.h"
#include "export/literals.h"
#include "model/comparison.h"
#include "model/json.h"
#include "model/numbers.h"
#include "program/harness.h"

namespace assay {
namespace {

class RowWriter {
public:
    RowWriter(const TableGroup& group, Call call, Value expected)
        : program_(group.workshop().program()),
          types_(program_.unit().types),
          function_(program_.unit().functions[group.function()]),
          globals_(program_.reach(group.function()).globals),
          call_(std::move(call)),
          expected_(std::move(expected)),
          blocks_(blocks_of(types_, call_)),
          block_types_(blocks_.size()),
          checks_(types_, blocks_, program_.subject().file.path.filename()) {}

    Result<std::string> body() && {
        Strings arguments;
        int error_number = 0;
        for (std::size_t index = 0; index < call_.inputs.size(); ++index) {
            const Input& input = call_.inputs[index];
            const Value& value = call_.values.items[index];
            if (input.role == Role::Parameter) arguments.push_back(argument(input.type, value));
            if (input.role == Role::Global) set_global(program_.unit().globals[input.index].member, value);
            if (input.role == Role::ErrorNumber) error_number = static_cast<int>(value.integer);
        }
        TRY(write_checks(error_number));
        const bool has_result = types_[function_.result].kind != TypeKind::Void;
        return fmt::format(
            "{0}{1}    __typeof__({2}) *volatile assay_function = {2};\n    *assay_errno() = {3};\n    "
            "{4}assay_function({5});\n{6}{7}",
            allocations_, preparations_, function_.name, error_number,
            has_result ? "__auto_type assay_result = " : "", join(arguments, ", "), checks_.text(),
            has_result && !types_[function_.result].is_number()
                ? "    assay_block(sizeof assay_result, &assay_result, sizeof assay_result);\n"
                : "");
    }

private:
    /// The name of the type of `object`, an expression that is never evaluated.
    static std::string type_name(const Type& type, const std::string& object) {
        return type.spelling.find_first_of("{([") == std::string::npos ? type.spelling
                                                                       : "__typeof__(" + object + ")";
    }

    std::string argument(TypeId id, const Value& value) {
        const Type& type = types_[id];
        const std::string name = declarable_type(type);
        const std::string text = initialiser(id, value, "(*(" + name + " *)0)");
        // A function in the old style converts no argument.
        const bool needs_no_cast = value.is_block() ? type.kind == TypeKind::Pointer || type.is_complex
                                                    : type.spelling == "int" || type.kind == TypeKind::Real;
        return needs_no_cast ? text : "(" + name + ")" + text;
    }

    void set_global(const Member& global, const Value& value) {
        const std::string text = initialiser(global.type, value, global.name);
        const Type& type = types_[global.type];
        preparations_ += (type.kind == TypeKind::Record || type.kind == TypeKind::Array) && !type.is_complex
                             ? fmt::format(
                                   "    __builtin_memcpy((void *)&{0}, (const void *)&(__typeof__({0})){1}, "
                                   "sizeof {0});\n",
                                   global.name, text)
                             : fmt::format("    {} = {};\n", global.name, text);
    }

    std::string initialiser(TypeId id, const Value& value, const std::string& object) {
        const Type& type = types_[id];
        if (type.is_number()) return c_number(type, value);
        if (value.is(ValueKind::Null)) return "0";
        if (value.is(ValueKind::Reference)) {
            return fmt::format("(void *)((char *){} + {})", block_variable(value.block),
                               value.integer * types_[type.element].stride());
        }
        if (type.kind == TypeKind::Pointer) return add_block(type, value, object);
        if (type.kind == TypeKind::Array) return elements(type, value, object);
        Strings fields;
        for (std::size_t index = 0; index < type.fields.size(); ++index) {
            const Member& field = type.fields[index];
            fields.push_back("." + field.name + " = " +
                             initialiser(field.type, value.items[index], object + "." + field.name));
        }
        return "{" + join(fields, ", ") + "}";
    }

    std::string elements(const Type& type, const Value& value, const std::string& object) {
        if (value.is(ValueKind::Bytes)) return "{" + c_literal(value.bytes) + "}";
        Strings items;
        for (const Value& item : value.items)
            items.push_back(initialiser(type.element, item, object + "[0]"));
        if (type.is_complex) items.resize(2, c_number(types_[type.element], Value::of_real(0)));
        return type.is_complex ? "__builtin_complex(" + join(items, ", ") + ")"
                               : "{" + join(items, ", ") + "}";
    }

    std::string add_block(const Type& pointer, const Value& value, const std::string& object) {
        const Type& element = types_[pointer.element];
        const auto index = static_cast<std::size_t>(std::ranges::find(blocks_, &value, &InputBlock::content) -
                                                    blocks_.begin());
        const std::string variable = block_variable(index);
        const std::size_t size = value.element_count() * element.stride();
        block_types_[index] = type_name(element, object + "[0]");
        allocations_ += fmt::format("    void *{} = assay_block({}, {}, {}); /* {} */\n", variable, size,
                                    value.bytes.empty() ? "0" : c_literal(value.bytes), value.bytes.size(),
                                    c_comment_text(blocks_[index].path));
        if (value.items.empty()) return variable;
        const std::string content = elements(pointer, value, object);
        preparations_ += fmt::format("    __builtin_memcpy({}, (const void *)({}[]){}, {});\n", variable,
                                     block_types_[index], content, size);
        return variable;
    }

    Result<> write_checks(int error_number) {
        Strings known = {std::string(channel::standard_output), std::string(channel::standard_error)};
        const auto expectation = [&](std::string_view name) {
            return expected_.find(known.emplace_back(name));
        };
        const Value* error = expectation(channel::error_number);
        if (error == nullptr || error->find(mark::any) == nullptr) {
            checks_.require(fmt::format("*assay_errno() == {}", error != nullptr
                                                                    ? TRY(typed_error_number(*error)).integer
                                                                    : error_number));
        }
        if (types_[function_.result].kind != TypeKind::Void) {
            const Value* result = expectation(channel::result);
            if (result == nullptr) return fail("the row has no expectation for the result");
            TRY(checks_.check(function_.result, "assay_result", *result, known.back()));
        }
        for (std::size_t index = 0; index < blocks_.size(); ++index) {
            const InputBlock& block = blocks_[index];
            const Value* content = expectation(std::string(channel::block_prefix) + block.path);
            const std::string pointer = fmt::format("(({} *){})", block_types_[index], block_variable(index));
            if (content != nullptr) {
                TRY(checks_.check(block.pointer, pointer, *content, known.back()));
            } else if (!types_[block.pointer].points_to_const) {
                preparations_ += checks_.check_unchanged(block_variable(index), types_[block.pointer].element,
                                                         block.content->element_count());
            }
        }
        for (const std::uint32_t index : globals_) {
            const Member& global = program_.unit().globals[index].member;
            const Value* value = expectation(std::string(channel::global_prefix) + global.name);
            if (value != nullptr) TRY(checks_.check(global.type, global.name, *value, known.back()));
            if (value == nullptr) preparations_ += checks_.check_unchanged("&" + global.name, global.type, 1);
        }
        for (const std::string& name : expected_.names) {
            if (!contains(known, name)) return fail("the function has no output " + name);
        }
        return {};
    }

    const Program& program_;
    const Types& types_;
    const Function& function_;
    std::vector<std::uint32_t> globals_;
    Call call_;
    Value expected_;
    std::vector<InputBlock> blocks_;
    Strings block_types_;
    CheckWriter checks_;
    std::string allocations_;
    std::string preparations_;
};

Result<RowCode> write_row(const TableGroup& group, std::size_t test) {
    const Row& row = group.row(test);
    const Table& table = group.table();
    const Unit& unit = group.workshop().program().unit();
    if (row.outputs.empty()) return fail("the row has no expectation yet; assay learn gives it one");
    const Value expected = TRY(parse_value(row.outputs));
    if (!has_checked_part(expected)) return fail("the row checks nothing");
    Call call = TRY(typed_call(unit, unit.functions[group.function()], table.parameters, row.inputs));
    const std::string body = TRY(RowWriter(group, std::move(call), expected).body());

    Strings printed;
    Strings sizes;
    for (const std::string_view stream : {channel::standard_output, channel::standard_error}) {
        const Value* given = expected.find(stream);
        const Value text = given != nullptr ? *given : Value::of_text("");
        const bool is_checked =
            text.is(ValueKind::Bytes) && text.padding != 0 &&
            !depends_on_compilation(text.bytes, table.recipe.front().path.filename().native());
        printed.push_back(is_checked ? c_literal(text.bytes + std::string(text.padding - 1, '\0')) : "0");
        sizes.push_back(std::to_string(is_checked ? text.element_count() - 1 : 0));
    }
    const std::string title = fmt::format("{}, row {}", table.function, group.index_of(test) + 1);
    const std::string name = fmt::format("assay_test_{}_{:08x}", table.function, row.key);
    return RowCode{
        fmt::format("/* {} */\nstatic void {}(void)\n{{\n{}}}\n\n",
                    c_comment_text(title + (row.purpose.empty() ? "" : ": " + row.purpose)), name, body),
        fmt::format("    {{{}, {}, {{{}}}, {{{}}}}},\n", c_literal(title), name, join(printed, ", "),
                    join(sizes, ", "))};
}

}  // namespace

Result<RowCode> code_for_row(const TableGroup& group, std::size_t test) {
    Result<RowCode> code = write_row(group, test);
    return code ? code : fail(code.error().message, {group.table().path, group.row(test).line});
}

}  // namespace assay
