#include "program/harness.h"

#include <fmt/core.h>

#include "runtime_texts.h"
#include "support/hash.h"

namespace assay {
namespace {

std::string caller_for(const Unit& unit, const Function& function) {
    Strings arguments;
    for (const Member& parameter : function.parameters) {
        const Type& type = unit.types[parameter.type];
        arguments.push_back(fmt::format("*({} *)assay_arguments[{}]",
                                        type.kind == TypeKind::Pointer ? "void *" : declarable_type(type),
                                        arguments.size()));
    }
    const bool has_result = unit.types[function.result].kind != TypeKind::Void;
    return fill_template(
        runtime::caller_c_in,
        {{"NAME", function.name},
         {"ARGUMENTS", join(arguments, ", ")},
         {"KEEP_RESULT", has_result ? "__auto_type assay_value = " : ""},
         {"COPY_RESULT",
          has_result ? "__builtin_memcpy(assay_result, &assay_value, sizeof assay_value);" : ""}});
}

/// Values are laid out as libclang says, so the compiler has to agree with it.
std::string layout_check(const std::string& object, const Type& type) {
    if (type.size == 0 || type.kind == TypeKind::Void) return {};
    return fmt::format(
        "_Static_assert(sizeof({}) == {}, \"libclang and the compiler disagree on a size\");\n", object,
        type.size);
}

std::string layout_checks(const Unit& unit, const Function& function) {
    std::string checks;
    for (const Member& parameter : function.parameters) {
        const Type& outer = unit.types[parameter.type];
        const Type& type = outer.kind == TypeKind::Pointer ? unit.types[outer.element] : outer;
        if (type.kind != TypeKind::Record && type.kind != TypeKind::Enum) continue;
        if (!type.spelling.contains('{')) checks += layout_check(type.spelling, type);
    }
    return checks;
}

std::string stubs_for(const Program& program) {
    std::string stubs;
    for (const auto& [symbol, treatment] : program.outside()) {
        if (treatment != Treatment::Blocked && treatment != Treatment::Unresolved) continue;
        stubs += fmt::format("void __wrap_{0}(void) {{ assay_leave(\"{0}\"); }}\n", symbol);
    }
    for (std::size_t index = 0; index < program.sources().size(); ++index) {
        stubs += fmt::format("const unsigned {} = {};\n", first_goal_symbol(*program.sources()[index]),
                             program.first_goal(index));
    }
    return stubs;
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
    if (function.name == "main") return "it is the program's entry point";
    if (unit.types[function.result].kind == TypeKind::Opaque)
        return "it returns " + unit.types[function.result].spelling;
    for (const Member& parameter : function.parameters) {
        const Type& type = unit.types[parameter.type];
        if (type.kind == TypeKind::Opaque || declarable_type(type).empty()) {
            return fmt::format("Assay cannot make a value of type {} for {}", parameter.declared_type,
                               parameter.name);
        }
    }
    return {};
}

std::string harness_for(const Program& program) {
    const Unit& unit = program.unit();
    std::string callers;
    std::string checks;
    std::string addresses;
    for (std::size_t index = 0; index < program.subject().unit().functions.size(); ++index) {
        const Function& function = unit.functions[index];
        if (function.is_address_taken)
            addresses += fmt::format("    assay_functions[{}] = (void *){};\n", index, function.name);
        if (!function.is_subject || !harness_obstacle(unit, function).empty()) continue;
        callers += caller_for(unit, function);
        checks += layout_checks(unit, function);
        addresses += fmt::format("    assay_callers[{}] = (void *)assay_call_{};\n", index, function.name);
    }
    for (std::size_t index = 0; index < unit.globals.size(); ++index) {
        const Global& global = unit.globals[index];
        if (global.is_const) continue;
        checks += layout_check(global.member.name, unit.types[global.member.type]);
        addresses += fmt::format("    assay_globals[{}] = (void *)&{};\n", index, global.member.name);
    }
    return fill_template(runtime::harness_c_in, {{"STUBS", stubs_for(program)},
                                                 {"LAYOUT_CHECKS", checks},
                                                 {"CALLERS", callers},
                                                 {"ADDRESSES", addresses}});
}

std::string inline_definitions(const Unit& unit) {
    std::string declarations = "\n";
    for (const Function& function : unit.functions) {
        if (function.is_inline_only)
            declarations += fmt::format("extern __typeof__({0}) {0};\n", function.name);
    }
    return declarations;
}

std::string first_goal_symbol(const Source& source) {
    return fmt::format("assay_first_goal_{:016x}", hash_of(source.file.path.native()));
}

}  // namespace assay
