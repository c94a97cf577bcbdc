#include "export/row_code.h"

#include <fmt/core.h>

#include "export/checks.h"
#include "export/inputs.h"
#include "export/literals.h"
#include "model/comparison.h"
#include "model/json.h"
#include "model/numbers.h"
#include "program/harness.h"
#include "support/hash.h"

namespace assay {
namespace {

bool has_raw_pointer(const Types& types, const Type& type, const Value& value) {
    if (type.kind == TypeKind::Pointer) return true;
    for (std::size_t index = 0; index < value.items.size(); ++index) {
        if (has_raw_pointer(types,
                            types[type.kind == TypeKind::Record ? type.fields[index].type : type.element],
                            value.items[index]))
            return true;
    }
    return false;
}

/// A table's file has a name that no other of the source's has.
std::string identifier_of(const Table& table) {
    std::string name = table.path.filename();
    name.resize(name.size() - table_extension.size());
    const auto is_odd = [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; };
    if (std::ranges::none_of(table.function, is_odd)) return table.function;
    std::ranges::replace_if(name, is_odd, '_');
    return fmt::format("{}_{:04x}", name, hash_of(table.function) & 0xffff);
}

class RowWriter {
public:
    RowWriter(const TableGroup& group, Call call, Value expected, RowNeeds& needs)
        : program_(group.workshop().program()),
          unit_(program_.unit()),
          types_(unit_.types),
          function_(unit_.functions[group.function()]),
          globals_(program_.reach(group.function()).globals),
          call_(std::move(call)),
          expected_(std::move(expected)),
          blocks_(blocks_of(unit_, call_)),
          needs_(needs),
          inputs_((unit_.language == Language::C ? c_input_writer : cpp_input_writer)(unit_, blocks_, needs)),
          checks_(unit_, blocks_, program_.subject().file.path.filename(), needs) {}

    Result<std::string> body() && {
        const std::string call = inputs_->call(function_, inputs_->prepare(call_));
        has_steps_ = has_steps(call_.values);
        Strings lines;
        if (has_steps_) lines.emplace_back("assay_forget_printed();");
        if (needs_.has_outside) lines.emplace_back("assay_is_recording = 1;");
        if (const Integer failing = number_given(Role::FailingAllocation); failing != 0) {
            needs_.fails_allocations = true;
            lines.push_back(fmt::format("assay_failing_allocation = {};", failing));
        }
        lines.push_back(fmt::format("*assay_errno() = {};", number_given(Role::ErrorNumber)));
        const Value* thrown = expectation(channel::thrown);
        lines.push_back(thrown != nullptr ? expecting_exception(call, *thrown)
                                          : inputs_->keep(function_, call, "assay_result"));
        TRY(write_checks(thrown == nullptr));
        return (program_.uses_file_streams() ? "    assay_take_over_file_streams();\n" : "") +
               inputs_->text() + copies_ + "    " + join(lines, "\n    ") + "\n" + checks_.text();
    }

private:
    Integer number_given(Role role) const {
        const auto input = std::ranges::find(call_.inputs, role, &Input::role);
        return input != call_.inputs.end()
                   ? call_.values.items[static_cast<std::size_t>(input - call_.inputs.begin())].integer
                   : 0;
    }

    const Value* expectation(std::string_view name) { return expected_.find(known_.emplace_back(name)); }

    std::string expecting_exception(const std::string& call, const Value& thrown) const {
        const bool is_checked =
            thrown.is_text() &&
            !depends_on_compilation(thrown.bytes, program_.subject().file.path.filename().native());
        return fmt::format(
            "try {{\n        (void)({});\n        ASSAY_CHECK(!\"an exception\");\n    }} catch (...) {{\n   "
            "     "
            "{}\n    }}",
            call, is_checked ? "ASSAY_CHECK(assay_thrown() == " + c_literal(thrown.bytes) + ");" : "");
    }

    /// What the row does not name must stay as it was.
    Result<> check_unchanged(std::size_t index, const std::string& name) {
        const InputBlock& block = blocks_[index];
        const Type& pointer = types_[block.pointer];
        const Type& element = types_[pointer.element];
        const bool is_spent = (pointer.passing >= Passing::Moved && pointer.passing <= Passing::Shared) ||
                              (function_.calling == Calling::Destructor && index == 0);
        if (pointer.points_to_const || is_spent) return {};
        if (element.kind == TypeKind::Stream || has_part(types_, element, TypeKind::Container)) {
            const auto has_pointer = [&](const Value& item) {
                return has_raw_pointer(types_, element, item);
            };
            if (has_steps_ || std::ranges::any_of(block.content->items, has_pointer) ||
                element.is_large_record())
                return {};
            return checks_.check_block(block, inputs_->typed_block(index),
                                       stored_part(unit_, call_, block.pointer, *block.content), name);
        }
        // A call before the row's own may have freed it, or moved what it points at.
        const bool is_made = block.content->is(ValueKind::Steps);
        if (is_made
                ? element.kind == TypeKind::Record && !has_part(types_, element, TypeKind::Pointer)
                : !block.path.contains('#') && (!has_steps_ || !has_part(types_, element, TypeKind::Pointer)))
            copies_ += checks_.check_unchanged(block_variable(index), pointer.element,
                                               is_made ? 1 : block.content->element_count());
        return {};
    }

    Result<> write_checks(bool returns) {
        const Value* error = expectation(channel::error_number);
        if (error == nullptr || error->find(mark::any) == nullptr)
            checks_.require(fmt::format("*assay_errno() == {}", error != nullptr
                                                                    ? TRY(typed_error_number(*error)).integer
                                                                    : number_given(Role::ErrorNumber)));
        if (returns && types_[function_.result].kind != TypeKind::Void) {
            const Value* result = expectation(channel::result);
            if (result == nullptr) return fail("the row has no expectation for the result");
            TRY(checks_.check(function_.result, "assay_result", *result, known_.back()));
        }
        for (std::size_t index = 0; index < blocks_.size(); ++index) {
            const Value* content = expectation(std::string(channel::block_prefix) + blocks_[index].path);
            TRY(content != nullptr ? checks_.check_block(blocks_[index], inputs_->typed_block(index),
                                                         *content, known_.back())
                                   : check_unchanged(index, known_.back()));
        }
        for (const std::uint32_t index : globals_) {
            const Member& global = unit_.globals[index].member;
            const Type& type = types_[global.type];
            const Value* value = expectation(std::string(channel::global_prefix) + global.name);
            const bool is_shallow = !has_part(types_, type, TypeKind::Container) &&
                                    (!has_steps_ || !has_part(types_, type, TypeKind::Pointer)) &&
                                    type.kind != TypeKind::Opaque;
            if (value != nullptr) TRY(checks_.check(global.type, global.name, *value, known_.back()));
            if (value == nullptr && is_shallow)
                copies_ += checks_.check_unchanged("&" + global.name, global.type, 1);
        }
        TRY(checks_.check_calls(expectation(channel::calls)));
        for (std::size_t index = 0; index < expected_.names.size(); ++index) {
            if (!contains(known_, expected_.names[index]) &&
                expected_.items[index].find(mark::any) == nullptr)
                return fail("the function has no output " + expected_.names[index]);
        }
        return {};
    }

    const Program& program_;
    const Unit& unit_;
    const Types& types_;
    const Function& function_;
    std::vector<std::uint32_t> globals_;
    Call call_;
    Value expected_;
    std::vector<InputBlock> blocks_;
    RowNeeds& needs_;
    std::unique_ptr<InputWriter> inputs_;
    CheckWriter checks_;
    Strings known_ = {std::string(channel::standard_output), std::string(channel::standard_error)};
    std::string copies_;
    bool has_steps_ = false;
};

Result<RowCode> write_row(const TableGroup& group, std::size_t test, RowNeeds& needs) {
    const Row& row = group.row(test);
    const Table& table = group.table();
    const Unit& unit = group.workshop().program().unit();
    if (row.outputs.empty()) return fail("the row has no expectation yet; assay learn gives it one");
    const Value expected = group.expectation(test);
    if (!has_checked_part(expected)) return fail("the row checks nothing");
    Call call = TRY(typed_call(unit, unit.functions[group.function()], table.parameters, row.inputs));
    const std::string body = TRY(RowWriter(group, std::move(call), expected, needs).body());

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
    const std::string name = fmt::format("assay_test_{}_{:08x}", identifier_of(table), row.key);
    return RowCode{
        fmt::format("/* {} */\nstatic void {}(void)\n{{\n{}}}\n\n",
                    c_comment_text(title + (row.purpose.empty() ? "" : ": " + row.purpose)), name, body),
        fmt::format("    {{{}, {}, {{{}}}, {{{}}}}},\n", c_literal(title), name, join(printed, ", "),
                    join(sizes, ", "))};
}

}  // namespace

Result<RowCode> code_for_row(const TableGroup& group, std::size_t test, RowNeeds& needs) {
    Result<RowCode> code = write_row(group, test, needs);
    return code ? code : fail(code.error().message, {group.table().path, group.row(test).line});
}

}  // namespace assay
