#include "program/harness.h"

#include <fmt/core.h>

#include <span>

#include "runtime_texts.h"
#include "support/hash.h"

namespace assay {
namespace {

constexpr std::string_view caller_marker = "<assay caller ";

/// A hand-written test fetches its own.
std::span<const Member> passed_parameters(const Function& function) {
    return std::span(function.parameters).first(function.is_hand_written ? 0 : function.parameters.size());
}

std::string c_caller(const Unit& unit, const Function& function, std::size_t index) {
    Strings arguments;
    for (const Member& parameter : passed_parameters(function)) {
        const Type& type = unit.types[parameter.type];
        arguments.push_back(fmt::format("*({} *)assay_arguments[{}]",
                                        type.kind == TypeKind::Pointer ? "void *" : declarable_type(type),
                                        arguments.size()));
    }
    const bool has_result = unit.types[function.result].kind != TypeKind::Void;
    return fill_template(
        runtime::caller_c_in,
        {{"INDEX", std::to_string(index)},
         {"NAME", function.callee},
         {"ARGUMENTS", join(arguments, ", ")},
         {"KEEP_RESULT", has_result ? "__auto_type assay_value = " : ""},
         {"COPY_RESULT",
          has_result ? "__builtin_memcpy(assay_result, &assay_value, sizeof assay_value);" : ""}});
}

std::string cpp_caller(const Unit& unit, const Function& function, std::size_t index) {
    // A precondition must leave the arguments for the call that follows it.
    const bool may_move = !function.name.starts_with("assay_requires_");
    Strings arguments;
    for (const Member& parameter : passed_parameters(function)) {
        const Type& type = unit.types[parameter.type];
        arguments.push_back(fmt::format(
            "assay_{}<{}>(assay_arguments[{}])", type.is_reference() ? "referred" : "held",
            may_move || type.is_reference() ? type.spelling : "assay_type<" + type.spelling + "> &",
            arguments.size()));
    }
    const Type& result = unit.types[function.result];
    std::string statement = cpp_call(unit, function, arguments);
    if (result.is_reference()) {
        statement = "*static_cast<void **>(assay_result) = assay_address(" + statement + ")";
    } else if (function.calling == Calling::Constructor) {
        statement = "::new (assay_place{assay_result}) " + statement;
    } else if (result.kind != TypeKind::Void) {
        statement =
            fmt::format("::new (assay_place{{assay_result}}) assay_type<decltype({0})>({0})", statement);
    }
    return fill_template(
        runtime::caller_cpp_in,
        {{"INDEX", std::to_string(index)}, {"USING", using_home(function)}, {"STATEMENT", statement}});
}

/// Values are laid out as libclang says, so the compiler has to agree with it.
std::string layout_check(const Unit& unit, const std::string& object, const Type& type) {
    if (type.size == 0 || type.kind == TypeKind::Void) return {};
    return fmt::format("{}(sizeof({}) == {}, \"libclang and the compiler disagree on a size\");\n",
                       unit.language == Language::C ? "_Static_assert" : "static_assert", object, type.size);
}

std::string layout_checks(const Unit& unit, const Function& function) {
    std::string checks;
    for (const Member& parameter : function.parameters) {
        const Type& outer = unit.types[parameter.type];
        const Type& type = outer.kind == TypeKind::Pointer ? unit.types[outer.element] : outer;
        if (type.kind != TypeKind::Record && type.kind != TypeKind::Enum) continue;
        if (!type.spelling.contains('{')) checks += layout_check(unit, type.spelling, type);
    }
    return checks;
}

/// The subject's functions, and those that their rows may call first.
std::set<std::uint32_t> called_functions(const Program& program) {
    const Unit& unit = program.unit();
    std::set<std::uint32_t> called;
    for (std::uint32_t index = 0; index < program.subject().unit().functions.size(); ++index) {
        if (unit.functions[index].is_subject && program.obstacle(index).empty()) called.insert(index);
    }
    for (const auto& [handle, operations] : program.lifecycles()) {
        for (const Operation& operation : operations) called.insert(operation.function);
    }
    for (const std::uint32_t index : std::set(called))
        called.insert(unit.functions[index].precondition.value_or(index));
    return called;
}

}  // namespace

std::string declarable_type(const Type& type) {
    if (!type.spelling.contains('{'))
        return type.spelling.find_first_of("([") == std::string::npos ? type.spelling
                                                                      : "__typeof__(" + type.spelling + ")";
    if (type.kind == TypeKind::Enum) return type.size > sizeof(int) ? "long" : "int";
    return {};
}

std::string harness_obstacle(const Unit& unit, const Function& function) {
    if (!function.obstacle.empty()) return function.obstacle;
    if (function.name == "main" && function.parameters.size() != 2) return "it is the program's entry point";
    const Type& result = unit.types[function.result];
    const bool is_cpp = unit.language == Language::Cpp;
    if (result.kind == TypeKind::Stream || (result.kind == TypeKind::Opaque && (!is_cpp || result.size == 0)))
        return "it returns " + result.spelling;
    if (is_cpp && function.callee.contains('{')) return "it belongs to a type that has no name";
    for (const Member& parameter : function.parameters) {
        const Type& type = unit.types[parameter.type];
        if (!can_be_written(unit.types, type) ||
            (is_cpp ? type.spelling.contains('{') : declarable_type(type).empty()))
            return fmt::format("Assay cannot make a value of type {} for {}", parameter.declared_type,
                               parameter.name);
    }
    return {};
}

std::string using_home(const Function& function) {
    return function.home.empty() ? "" : "using namespace " + function.home + "; ";
}

std::string cpp_call(const Unit& unit, const Function& function, Strings arguments) {
    std::string callee = function.calling == Calling::Constructor
                             ? "assay_type<" + unit.types[function.result].spelling + ">"
                             : function.callee;
    if (function.calling == Calling::Method || function.calling == Calling::Destructor) {
        callee = arguments.front() + "." + callee;
        arguments.erase(arguments.begin());
    }
    return callee + "(" + join(arguments, ", ") + ")";
}

std::string harness_for(const Program& program, const std::set<std::uint32_t>& left_out) {
    const Unit& unit = program.unit();
    const bool is_cpp = unit.language == Language::Cpp;
    std::string callers = is_cpp ? std::string(runtime::calling_hpp_in) : "";
    std::string checks;
    std::string addresses;
    for (const std::uint32_t index : called_functions(program)) {
        if (left_out.contains(index)) continue;
        const Function& function = unit.functions[index];
        callers += is_cpp ? cpp_caller(unit, function, index) : c_caller(unit, function, index);
        callers += layout_checks(unit, function);
        addresses += fmt::format("    assay_callers[{0}] = (void *)assay_call_{0};\n", index);
    }
    for (std::uint32_t index = 0; index < program.subject().unit().functions.size(); ++index) {
        const Function& function = unit.functions[index];
        if (!function.is_address_taken ||
            (is_cpp && (!function.obstacle.empty() || left_out.contains(index))))
            continue;
        const std::string cast = is_cpp ? "(assay_type<" + unit.types[function.type].spelling + "> *)" : "";
        addresses += fmt::format("# 1 \"{0}{1}>\"\n    assay_functions[{1}] = (void *){2}{3};\n",
                                 caller_marker, index, cast, function.callee);
    }
    addresses += "# 1 \"<assay harness>\"\n";
    for (std::size_t index = 0; index < unit.globals.size(); ++index) {
        const Global& global = unit.globals[index];
        if (global.is_const) continue;
        checks += layout_check(unit, global.member.name, unit.types[global.member.type]);
        addresses += fmt::format("    assay_globals[{}] = (void *)&{};\n", index, global.member.name);
    }
    for (std::size_t index = 0; index < program.sources().size(); ++index)
        checks += fmt::format("{}const unsigned {} = {};\n", is_cpp ? "extern \"C\" " : "",
                              first_goal_symbol(*program.sources()[index]), program.first_goal(index));
    return fill_template(runtime::harness_c_in,
                         {{"LAYOUT_CHECKS", checks}, {"CALLERS", callers}, {"ADDRESSES", addresses}});
}

std::set<std::uint32_t> callers_blamed_in(std::string_view message) {
    std::set<std::uint32_t> blamed;
    for (const std::string_view line : split(message, '\n')) {
        if (line.starts_with(caller_marker) && !line.contains("disagree on a size"))
            blamed.insert(
                static_cast<std::uint32_t>(std::strtoul(line.data() + caller_marker.size(), nullptr, 10)));
    }
    return blamed;
}

std::string inline_definitions(const Unit& unit) {
    std::string declarations = "\n";
    for (const Function& function : unit.functions) {
        if (function.is_inline_only && function.is_defined && unit.language == Language::C)
            declarations += fmt::format("extern __typeof__({0}) {0};\n", function.callee);
    }
    return declarations;
}

std::string first_goal_symbol(const Source& source) {
    return fmt::format("assay_first_goal_{:016x}", hash_of(source.file.path.native()));
}

}  // namespace assay
