#include "export/inputs.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "export/checks.h"
#include "program/stub_text.h"

namespace assay {

Strings InputWriter::prepare(const Call& call) {
    Strings arguments;
    const Function& subject = unit_.functions[call.function];
    needs_.calls_main = needs_.calls_main || subject.name == "main";
    // All that is given outright is in place before the first call, as it is in a worker.
    for (const bool with_calls : {false, true}) {
        for (std::size_t index = 0; index < call.inputs.size(); ++index) {
            const Input& input = call.inputs[index];
            const Value& value = call.values.items[index];
            if (with_calls != (input.role == Role::Parameter || has_steps(value))) continue;
            if (input.role == Role::Parameter)
                arguments.push_back(argument(subject, types_[input.type], value));
            if (input.role == Role::Global) set_global(unit_.globals[input.index].member, value);
            if (input.role == Role::Answers) add_answers(input, value);
            if (input.role == Role::StandardInput && value.is_block()) {
                add("assay_stdin = " + pointer(types_[input.type], value, "") + ";");
                if (unit_.language == Language::Cpp)
                    add(fmt::format("std::cin.rdbuf(&(ASSAY_KEEP(std::stringbuf(std::string({}, {})))));",
                                    c_literal(value.bytes), value.bytes.size()));
            }
            if (input.role != Role::Before) continue;
            for (const Value& step : value.items) {
                const Function& function = unit_.functions[static_cast<std::size_t>(step.integer)];
                add(keep(function,
                         step.items.size() < function.parameters.size() ? this->call(function, arguments)
                                                                        : step_call(step, ""),
                         ""));
            }
        }
    }
    return arguments;
}

void InputWriter::declare(const std::string& declaration, std::size_t block) {
    declarations_ += fmt::format("    {}; /* {} */\n", declaration, c_comment_text(blocks_[block].path));
}

std::size_t InputWriter::block_of(const Value& value) const {
    return static_cast<std::size_t>(std::ranges::find(blocks_, &value, &InputBlock::content) -
                                    blocks_.begin());
}

std::string InputWriter::pointer(const Type& type, const Value& value, const std::string& object) {
    const Type& element = types_[type.element];
    if (value.is(ValueKind::Null)) return "0";
    if (value.is(ValueKind::Reference))
        return fmt::format("(void *)((char *){} + {})", block_variable(value.block),
                           value.integer * element.stride());
    if (value.is(ValueKind::Integer) && element.kind != TypeKind::Function)
        return fmt::format("(void *){}", value.integer);
    if (value.is(ValueKind::Integer)) {
        if (value.integer < 0) return "(void *)" + stub_function(callback_index(value));
        const std::string cast =
            unit_.language == Language::Cpp ? "(assay_type<" + element.spelling + "> *)" : "";
        return "(void *)" + cast + unit_.functions[callback_index(value)].callee;
    }
    const std::size_t block = block_of(value);
    if (value.is(ValueKind::Steps)) {
        add_steps(block);
    } else if (element.kind == TypeKind::Stream && element.stream == Stream::File) {
        declare(fmt::format("void *{} = assay_file({}, {})", block_variable(block), c_literal(value.bytes),
                            value.bytes.size()),
                block);
    } else {
        add_block(block, object);
    }
    return block_variable(block);
}

std::string InputWriter::step_call(const Value& step, const std::string& self) {
    const Function& function = unit_.functions[static_cast<std::size_t>(step.integer)];
    needs_.calls_main = needs_.calls_main || function.name == "main";
    Strings arguments;
    for (std::size_t index = 0; index < step.items.size(); ++index) {
        const Type& type = types_[function.parameters[index].type];
        const Value& value = step.items[index];
        arguments.push_back(value.is(ValueKind::Self) ? pointer_argument(function, type, self)
                                                      : argument(function, type, value));
    }
    return call(function, arguments);
}

void InputWriter::add_steps(std::size_t block) {
    const Type& type = types_[blocks_[block].pointer];
    const std::vector<Value>& steps = blocks_[block].content->items;
    const std::string variable = block_variable(block);
    for (const Value& step : steps) {
        const bool is_first = &step == &steps.front();
        if (!step.is(ValueKind::Step)) {
            declare_object(block, &types_[type.element]);
            fill_object(block, step);
            continue;
        }
        const Function& function = unit_.functions[static_cast<std::size_t>(step.integer)];
        const Effect effect = effect_of(unit_, type, step, is_first);
        const Type& storage = types_[effect == Effect::Constructs ? function.result : type.element];
        if (is_first)
            declare_object(
                block, effect == Effect::Initialises || effect == Effect::Constructs ? &storage : nullptr);
        const std::string made = step_call(step, (effect == Effect::Stores ? "&" : "") + variable);
        const bool gives_object =
            effect == Effect::Returns || effect == Effect::Constructs || effect == Effect::Replaces;
        add(gives_object ? take_object(block, function, made) : keep(function, made, ""));
    }
    add("ASSAY_CHECK(assay_hold(" + variable + ") != 0);");
}

/// The types of answers have no names in C, so their bits are set one part at a time.
void InputWriter::add_answers(const Input& input, const Value& answers) {
    const std::string run = fmt::format("&assay_answers[{}]", input.index);
    put(types_[input.type], answers, run, 0, 0, input.name);
}

void InputWriter::put(const Type& type, const Value& value, const std::string& start, std::size_t bit,
                      unsigned width, const std::string& name) {
    const auto set = [&](std::size_t at, std::size_t bits, const std::string& number) {
        add(fmt::format("assay_put({}, {}, {}, (unsigned long){}); /* {} */", start, at, bits, number,
                        c_comment_text(name)));
    };
    if (type.kind == TypeKind::Real && value.real == 0 && !std::signbit(value.real)) return;
    if (type.kind == TypeKind::Real) {
        const std::uint64_t bits = type.size == sizeof(float)
                                       ? std::bit_cast<std::uint32_t>(static_cast<float>(value.real))
                                       : std::bit_cast<std::uint64_t>(static_cast<double>(value.real));
        return set(bit, 8 * type.size, fmt::format("{:#x}UL", bits));
    }
    if (type.is_integral() && value.integer != 0)
        set(bit, width != 0 ? width : 8 * type.size, fmt::format("{}UL", value.integer));
    for (std::size_t index = 0; type.kind == TypeKind::Record && index < type.fields.size(); ++index) {
        const Member& field = type.fields[index];
        put(types_[field.type], value.items[index], start, bit + field.bit_offset, field.bit_width,
            name + "." + field.name);
    }
    if (type.kind == TypeKind::Pointer && !value.is(ValueKind::Null))
        return set(bit, 64, pointer(type, value, "(*(" + type.spelling + " *)0)"));
    if ((type.kind != TypeKind::Container && type.kind != TypeKind::Array) || value.element_count() == 0)
        return;
    const Type& element = types_[type.element];
    std::string first = start;
    if (type.kind == TypeKind::Container) {
        first = fmt::format("assay_answer_{}", ++answer_blocks_);
        declarations_ +=
            fmt::format("    void *{} = assay_block({}, {}, {});\n", first,
                        value.element_count() * element.size, c_literal(value.bytes), value.bytes.size());
        set(bit, 64, first);
        set(bit + 64, 64, std::to_string(value.element_count()));
        bit = 0;
    } else if (!is_blank(value) && !value.bytes.empty()) {
        add(fmt::format("__builtin_memcpy((char *){} + {}, {}, {});", start, bit / 8, c_literal(value.bytes),
                        value.bytes.size()));
    }
    for (std::size_t index = 0; index < value.items.size(); ++index)
        put(element, value.items[index], first, bit + (8 * index * element.size), 0,
            fmt::format("{}[{}]", name, index));
}

}  // namespace assay
