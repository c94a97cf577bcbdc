#include "program/preconditions.h"

#include <fmt/core.h>

#include "build/cache.h"
#include "support/hash.h"

namespace assay {
namespace {

std::string predicate_name(const Function& function) {
    return fmt::format("assay_requires_{:016x}", hash_of(function.key));
}

std::string predicate_for(const Unit& unit, const Function& function, const Rules& rules) {
    std::string body;
    for (const FunctionRule& rule : rules) {
        for (const std::string& condition : rule.applies_to(function) ? rule.preconditions : Strings{})
            body += fmt::format("#line {} {}\n    if (!({})) return 0;\n", rule.place.line,
                                c_literal(rule.place.file), replace_all(condition, "\n", " "));
    }
    if (body.empty() || !function.is_defined || !function.obstacle.empty()) return {};
    Strings parameters;
    for (const Member& parameter : function.parameters) {
        const Type& type = unit.types[parameter.type];
        const bool is_object = type.passing == Passing::Moved && !type.spelling.ends_with('&');
        parameters.push_back(fmt::format("__typeof__({}) {}{}",
                                         type.spelling.substr(0, type.spelling.find_last_not_of('&') + 1),
                                         type.spelling.ends_with('&') || is_object ? "&" : "",
                                         parameter.name == "this" ? "self" : parameter.name));
    }
    const std::string home = function.home.empty() ? "" : "using namespace " + function.home + ";";
    return fmt::format("static int {}({}) {{ {}\n{}    return 1;\n}}\n", predicate_name(function),
                       parameters.empty() ? "void" : join(parameters, ", "), home, body);
}

}  // namespace

Result<std::optional<std::string>> text_with_preconditions(const Source& source) {
    std::string predicates;
    for (const Function& function : source.unit().functions)
        predicates += predicate_for(source.unit(), function, *source.rules);
    if (predicates.empty() || !source.file.snapshot.empty()) return std::nullopt;
    Flags flags = source.flags;
    append(flags.preprocessing, {"-include", source.file.path,
                                 "-fmacro-prefix-map=" + source.file.path.parent_path().string() + "/="});
    const fs::path file = TRY(cached_copy(predicates, ".requires"));
    if (Result<> checked = source.compiler->check(file, flags); !checked)
        return std::unexpected(
            Diagnostic{.message = "a precondition for " + shown_path(source.file.path) + " does not compile",
                       .detail = checked.error().detail});
    return TRY(source.compiler->preprocess(file, flags));
}

void attach_preconditions(Unit& unit) {
    for (Function& function : unit.functions) {
        function.precondition = unit.find_function(predicate_name(function));
        if (!function.precondition) continue;
        function.references.push_back(unit.functions[*function.precondition].key);
        unit.functions[*function.precondition].is_subject = false;
    }
}

}  // namespace assay
