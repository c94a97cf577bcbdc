#include "program/stub_text.h"

#include <fmt/core.h>

#include <array>
#include <bit>

#include "runtime_texts.h"

namespace assay {
namespace {

class StubWriter {
public:
    StubWriter(const Types& types, const StandInPlan& plan, std::size_t index)
        : types_(types), plan_(plan), index_(index) {}

    std::string text() {
        Strings parameters;
        for (std::size_t index = 0; index < plan_.arguments.size(); ++index)
            parameters.push_back(c_type(type_of(index)) + " " + argument(index));
        if (plan_.signature.is_variadic && !parameters.empty()) parameters.emplace_back("...");
        const std::string result = c_type(types_[plan_.signature.result]);
        return structs_ + fill_template(runtime::stub_c_in,
                                        {{"RESULT", result},
                                         {"INDEX", std::to_string(index_)},
                                         {"PARAMETERS", parameters.empty() ? "void" : join(parameters, ", ")},
                                         {"LABEL", plan_.stub.symbol.empty() ? stub_function(index_)
                                                                             : "__wrap_" + plan_.stub.symbol},
                                         {"GUARD", guard()},
                                         {"SIZE", std::to_string(plan_.answer_size)},
                                         {"RECORDING", recording()},
                                         {"ANSWERING", answering(result)}});
    }

private:
    const Type& type_of(std::size_t index) const { return types_[plan_.signature.parameters[index].type]; }
    static std::string argument(std::size_t index) { return fmt::format("assay_{}", index); }

    std::string c_type(const Type& type) {
        if (type.kind == TypeKind::Void) return "void";
        if (type.kind == TypeKind::Pointer) return "void *";
        if (type.kind == TypeKind::Real) return type.spelling;
        if (type.kind != TypeKind::Record) {
            constexpr std::array<std::string_view, 4> names = {"char", "short", "int", "long"};
            return (type.is_signed ? "signed " : "unsigned ") +
                   std::string(names.at(static_cast<std::size_t>(std::countr_zero(type.size))));
        }
        const std::string name = fmt::format("struct assay_value_{}_{}", index_, type.size);
        if (!structs_.contains(name + " "))
            structs_ += fmt::format("{} {{ char assay_bytes[{}]; }};\n", name, type.size);
        return name;
    }

    /// What a few functions of the C library do before anything else.
    std::string guard() const {
        const std::string& symbol = plan_.stub.symbol;
        if (symbol == "write")
            return "    if (assay_0 == 1 || assay_0 == 2) return assay_print(assay_0, assay_1, assay_2);\n";
        if (symbol == "error") return "    if (assay_0 != 0) assay_leave(\"exit\");\n";
        return symbol == "fclose" ? "    assay_feof(assay_0);\n" : "";
    }

    static std::string say_number(const Type& type, const std::string& value) {
        if (type.kind == TypeKind::Real)
            return fmt::format(R"(assay_say("%.{}g", (double){});)", type.size == sizeof(float) ? 9 : 17,
                               value);
        return fmt::format(R"(assay_say("%l{}", ({}long){});)", type.is_signed ? "d" : "u",
                           type.is_signed ? "" : "unsigned ", value);
    }

    std::string say_object(const Type& type, const std::string& address, std::size_t offset) {
        constexpr std::size_t most_shown = 16;
        if (type.is_number() && type.size <= sizeof(long))
            return say_number(type, fmt::format("*({} *)((char *){} + {})", c_type(type), address, offset));
        Strings parts;
        for (const Member& field : type.fields) {
            if (field.bit_width == 0)
                parts.push_back(say_object(types_[field.type], address, offset + (field.bit_offset / 8)));
        }
        for (std::size_t index = 0;
             type.kind == TypeKind::Array && type.count <= most_shown && index < type.count; ++index)
            parts.push_back(
                say_object(types_[type.element], address, offset + (index * types_[type.element].size)));
        return parts.empty()
                   ? R"(assay_say("_");)"
                   : R"(assay_say("{"); )" + join(parts, R"( assay_say(", "); )") + R"( assay_say("}");)";
    }

    std::string say_argument(std::size_t index) {
        const Type& type = type_of(index);
        const std::string name = argument(index);
        const StubArgument& plan = plan_.arguments[index];
        switch (plan.handling) {
        case Handling::ShownText: return "assay_say_text(" + name + ");";
        case Handling::ShownBytes:
            return fmt::format("assay_say_bytes({0}, {1} > 0 ? (unsigned long){1} * {2} : 0);", name,
                               argument(*plan.size), plan.stride);
        case Handling::ShownTarget:
            return fmt::format("if ((unsigned long){0} < 256) assay_say_pointer({0}); else {{ {1} }}", name,
                               say_object(types_[type.element], name, 0));
        case Handling::Formatted:
            return fmt::format(
                "{{ __builtin_va_list assay_rest; __builtin_va_start(assay_rest, {0}); "
                "assay_say_formatted({0}, assay_rest); __builtin_va_end(assay_rest); }}",
                name);
        default: break;
        }
        if (type.kind == TypeKind::Record) return say_object(type, "&" + name, 0);
        return type.is_number() ? say_number(type, name) : "assay_say_pointer(" + name + ");";
    }

    std::string recording() {
        if (plan_.yield == Yield::Allocation) return {};
        Strings lines = {
            fmt::format(R"(assay_say("%s(", {});)", c_literal(without_parameters(plan_.stub.name)))};
        for (std::size_t index = 0; index < plan_.arguments.size(); ++index) {
            if (plan_.signature.parameters[index].name != "this")
                lines.push_back((lines.size() > 1 ? R"(assay_say(", "); )" : "") + say_argument(index));
        }
        lines.emplace_back(R"(assay_say(")\n");)");
        // Releasing memory is no output, but releasing a token is.
        if (plan_.yield == Yield::Release) {
            lines.insert(lines.begin(), fmt::format("if ((unsigned long){} - 1 < 255) {{",
                                                    argument(plan_.arguments.size() - 1)));
            lines.emplace_back("}");
        }
        return "        " + join(lines, "\n        ") + "\n";
    }

    std::string allocation() const {
        Strings sizes;
        for (std::size_t index = 0; index < plan_.arguments.size(); ++index) {
            if (type_of(index).kind == TypeKind::Integer)
                sizes.push_back("(unsigned long)" + argument(index));
        }
        const auto block = std::ranges::find_if(
            plan_.signature.parameters.rbegin(), plan_.signature.parameters.rend(),
            [&](const Member& parameter) { return types_[parameter.type].kind == TypeKind::Pointer; });
        const auto after_block = static_cast<std::size_t>(plan_.signature.parameters.rend() - block);
        if (after_block != 0 && lower_case(plan_.stub.name).contains("realloc"))
            return fmt::format("assay_reallocate({}, {})", argument(after_block - 1), sizes.back());
        return fmt::format("assay_allocate({}, {})", sizes.front(), sizes.size() > 1 ? sizes[1] : "1");
    }

    std::string result_value(const std::string& result) const {
        const std::string chosen =
            fmt::format("*({} const *)(assay_answer + {})", result, plan_.result_offset);
        const auto first = [&](auto is_wanted) {
            return static_cast<std::size_t>(std::ranges::find_if(plan_.arguments, is_wanted) -
                                            plan_.arguments.begin());
        };
        const std::size_t buffer = first([](const StubArgument& other) { return other.size.has_value(); });
        const std::string room = buffer < plan_.arguments.size()
                                     ? "(" + result + ")" + argument(*plan_.arguments[buffer].size)
                                     : "";
        switch (plan_.yield) {
        case Yield::Zero: return "0";
        case Yield::Descriptor: return "3";
        case Yield::Filled: return "(" + result + ")assay_filled";
        case Yield::Written: return fmt::format("{0} > 0 && {0} < {1} ? {0} : {1}", chosen, room);
        case Yield::Argument:
            return argument(
                first([](const StubArgument& other) { return other.handling >= Handling::Filled; }));
        case Yield::File: return fmt::format("assay_open(assay_answer + {})", plan_.result_offset);
        case Yield::Allocation: return allocation();
        default: break;
        }
        // A count of the bytes that were filled in is never more than there was room for.
        const bool is_count = !room.empty() && plan_.arguments[buffer].handling == Handling::Filled &&
                              types_[plan_.signature.result].kind == TypeKind::Integer;
        return is_count ? fmt::format("{0} < {1} ? {0} : {1}", chosen, room) : chosen;
    }

    std::string answering(const std::string& result) const {
        Strings lines = {"unsigned long assay_filled = 0;"};
        const bool returns_error = plan_.stub.symbol.starts_with("pthread_");
        if (plan_.error_offset) {
            const std::string failure = result == "void *" ? "0" : "(" + result + ")-1";
            lines.push_back(fmt::format("if (assay_fails(assay_answer + {})) return {};", *plan_.error_offset,
                                        returns_error && result != "void *" ? "*assay_errno()" : failure));
        }
        for (std::size_t index = 0; index < plan_.arguments.size(); ++index) {
            const auto& [handling, size, offset, stride] = plan_.arguments[index];
            const Type& target = types_[type_of(index).element];
            const bool is_text =
                target.is_plain_char && (plan_.yield != Yield::Filled || plan_.stub.symbol == "strftime");
            if (handling == Handling::Filled)
                lines.push_back(
                    fmt::format("assay_filled = assay_fill({0}, {1} > 0 ? (unsigned long){1} * {4} : 0, "
                                "assay_answer + {2}, {3:d});",
                                argument(index), argument(*size), offset, is_text, stride));
            if (handling == Handling::Set || handling == Handling::Echoed)
                lines.push_back(
                    fmt::format("if ({0}) __builtin_memcpy({0}, assay_answer + {1}, {2});", argument(index),
                                handling == Handling::Set ? offset : plan_.result_offset, target.size));
        }
        lines.emplace_back("(void)assay_filled;");
        if (plan_.yield == Yield::Release)
            lines.push_back(fmt::format("if ((unsigned long){0} >= 256) assay_free({0});",
                                        argument(plan_.arguments.size() - 1)));
        if (result != "void") lines.push_back("return " + result_value(result) + ";");
        return "    {\n        " + join(lines, "\n        ") + "\n    }\n";
    }

    const Types& types_;
    const StandInPlan& plan_;
    std::size_t index_;
    std::string structs_;
};

}  // namespace

std::string stub_function(std::size_t stub) {
    return fmt::format("assay_stub_{}", stub);
}

std::string outside_text(const Program& program) {
    const Types& types = program.unit().types;
    std::string stubs;
    std::string addresses;
    std::size_t largest = 0;
    for (std::size_t index = 0; index < program.stubs().size(); ++index) {
        stubs += StubWriter(types, program.stubs()[index], index).text();
        addresses += "(void (*)(void))" + stub_function(index) + ", ";
        largest = std::max(largest, program.stubs()[index].answer_size);
    }
    for (const auto& [symbol, use] : program.outside()) {
        if (use.treatment == Treatment::Blocked) {
            stubs += fmt::format(
                "void assay_blocked_{0}(void) __asm__(\"__wrap_{0}\");\nvoid assay_blocked_{0}(void) {{ "
                "assay_leave({1}); }}\n",
                symbol, c_literal(use.name));
        } else if (use.treatment == Treatment::Supplied) {
            stubs += fmt::format("__asm__(\".comm {}, {}, 64\");\n", symbol, use.size);
        }
    }
    if (program.uses_file_streams()) {
        const std::vector<StandIn>& all = program.unit().stubs;
        stubs +=
            fill_template(runtime::file_streams_c_in,
                          {{"OPEN", stub_function(static_cast<std::size_t>(
                                        std::ranges::find(all, "fopen", &StandIn::name) - all.begin()))}});
    }
    if (stubs.empty() && !program.uses_files()) return {};
    stubs += "void (*assay_stubs[])(void) = {" + addresses + "0};\n";
    return fill_template(runtime::outside_c_in, {{"COUNT", std::to_string(program.stubs().size())},
                                                 {"LARGEST", std::to_string(largest)},
                                                 {"STUBS", stubs}});
}

}  // namespace assay
