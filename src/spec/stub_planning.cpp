#include <fmt/core.h>

#include "spec/stub_target.h"
#include "spec/stubs.h"

namespace assay {
namespace {

std::string describe(const Callable& callable) {
    Strings types;
    for (const Callable::Parameter& parameter : callable.parameters) types.push_back(parameter.written_type);
    return fmt::format("{} {}({}){}", callable.result, callable.name, join(types, ", "),
                       callable.is_const ? " const" : "");
}

bool has_types(const Callable& callable, const StubTarget& target) {
    const auto is_same = [](const Callable::Parameter& real, const StubTarget::Parameter& given) {
        return without_blanks(given.type) == without_blanks(real.written_type) ||
               without_blanks(given.type) == without_blanks(real.type);
    };
    return callable.is_const == target.is_const &&
           std::ranges::equal(callable.parameters, *target.parameters, is_same);
}

using Found = std::vector<std::vector<Callable>>;

/// The one function that the target can mean. Declarations in several parts are one function if their symbol
/// is.
Result<Callable> choose(const StubTarget& target, const Found& found) {
    std::vector<Callable> candidates;
    for (const std::vector<Callable>& callables : found) {
        for (const Callable& callable : callables) {
            if (callable.name != target.name && !callable.name.ends_with("::" + target.name)) continue;
            const auto known = std::ranges::find(candidates, callable.symbol, &Callable::symbol);
            if (known == candidates.end())
                candidates.push_back(callable);
            else if (!known->has_prototype || (callable.body && !known->body))
                *known = callable;
        }
    }
    if (candidates.empty() && target.name.starts_with("std::")) {
        StubTarget plain = target;
        plain.name.erase(0, target.name.find_last_of(':') + 1);
        return choose(plain, found);
    }
    if (candidates.empty())
        return fail("no SOURCE declares a function of that name; a macro cannot be stubbed");
    const auto narrow = [&](const auto& is_kept) {
        if (std::ranges::any_of(candidates, is_kept)) std::erase_if(candidates, std::not_fn(is_kept));
    };
    narrow([&](const Callable& callable) { return callable.name == target.name; });
    narrow([](const Callable& callable) { return callable.obstacle.empty(); });
    const auto has_count = [&](const Callable& callable) {
        return !callable.has_prototype || callable.parameters.size() == target.parameters->size();
    };
    Strings all;
    for (const Callable& callable : candidates) all.push_back('"' + describe(callable) + '"');
    if (target.parameters && candidates.size() > 1)
        std::erase_if(candidates, [&](const Callable& callable) { return !has_types(callable, target); });
    if (candidates.size() != 1 ||
        (target.parameters && candidates.front().obstacle.empty() && !has_count(candidates.front()))) {
        return fail("write it as " + join(all, " or "));
    }
    if (!candidates.front().obstacle.empty()) return fail(candidates.front().obstacle);
    return candidates.front();
}

/// A declaration in the old style says nothing of parameters, so the stub has to.
Result<> complete(Callable& callable, const StubTarget& target) {
    if (callable.has_prototype) return {};
    if (!target.parameters)
        return fail(
            fmt::format("its parameters are not declared; write them, as in STUB \"{} {}(TYPE NAME)\"",
                        callable.result, callable.name));
    for (const StubTarget::Parameter& parameter : *target.parameters)
        callable.parameters.push_back({parameter.name, parameter.type, parameter.type, parameter.type});
    callable.is_variadic = target.is_variadic;
    return {};
}

Result<StubPlan> plan_one(const StubTarget& target, const Found& found, const std::vector<Part>& parts) {
    StubPlan plan{.callable = TRY(choose(target, found))};
    TRY(complete(plan.callable, target));
    const Callable& chosen = plan.callable;
    bool is_in_source = false;
    bool is_in_link = false;
    std::vector<Callable::Reference> references;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const auto own = std::ranges::find(found[part], chosen.symbol, &Callable::symbol);
        plan.by_part.push_back(own != found[part].end() ? std::optional(*own) : std::nullopt);
        if (own == found[part].end()) continue;
        (parts[part].is_source ? is_in_source : is_in_link) |= own->body.has_value();
        if (parts[part].is_source) append(references, own->references);
        plan.callable.needs_its_name = chosen.needs_its_name || own->needs_its_name;
        const std::size_t line = own->body ? parts[part].text.find_last_of(";}", *own->body) + 1 : 0;
        if (own->body && parts[part].text.substr(line, *own->body - line).contains("constexpr"))
            return fail("it is constexpr");
    }
    const bool is_member = !chosen.class_name.empty();
    if ((is_member || chosen.needs_its_name) && !plan.by_part.front())
        return fail("the first SOURCE does not declare it; add a HEADER that does");
    if (chosen.needs_its_name && chosen.is_from_system && !is_in_source)
        return fail(
            "it belongs to a library, and a template, an operator or a default argument hides its calls");
    if (is_member && chosen.is_variadic) return fail("it is a member with a variable number of arguments");
    if (!chosen.is_variadic && (is_in_source || (is_in_link && (is_member || chosen.needs_its_name))))
        return plan;
    plan.way = is_member || (chosen.needs_its_name && !chosen.is_variadic) ? StubPlan::Way::InItsPlace
                                                                           : StubPlan::Way::AtCallers;
    if (plan.way == StubPlan::Way::InItsPlace) return plan;
    if (references.empty()) return fail("no SOURCE calls it");
    if (chosen.is_variadic && !std::ranges::all_of(references, &Callable::Reference::is_call)) {
        return fail("it takes a variable number of arguments, and a SOURCE takes its address");
    }
    return plan;
}

/// The stubs have no heads yet, and the tests matter only for the refinements in them.
Part without_unfinished_code(Part part, bool keeps_tests) {
    const std::size_t stubs =
        std::min(part.text.find(';', part.offset_of(marker::end_of_globals)), part.text.size() - 1) + 1;
    const std::size_t size =
        keeps_tests ? part.offset_of(marker::stub_tables) + marker::stub_tables.size() - stubs : 0;
    part.text.replace(stubs, keeps_tests ? size : std::string::npos, size, ' ');
    return part;
}

}  // namespace

Result<std::vector<StubPlan>> plan_stubs(const Driver& driver, const std::vector<Part>& parts) {
    std::vector<StubPlan> plans;
    if (driver.functions.empty()) return plans;
    std::set<std::string> names;
    for (const StubbedFunction& function : driver.functions) {
        const std::string name = StubTarget::parse(function.target.text).name;
        names.insert(name.substr(name.rfind(':') + 1));
    }
    Found found;
    for (const Part& part : parts) {
        const std::vector<Stretch> code = code_under_test(part);
        found.push_back(
            find_callables(*TRY(parse_part(without_unfinished_code(part, code.size() > 1))), names, code));
    }
    for (const StubbedFunction& function : driver.functions) {
        const StubTarget target = StubTarget::parse(function.target.text);
        Result<StubPlan> plan = plan_one(target, found, parts);
        const auto is_same = [&](const StubPlan& other) {
            return other.callable.symbol == plan->callable.symbol;
        };
        if (plan && std::ranges::any_of(plans, is_same))
            plan = fail("another STUB names the same function differently; write both alike");
        if (!plan) {
            return std::unexpected(
                Diagnostic{.message = "cannot stub " + target.name + ": " + plan.error().message,
                           .place = function.target.place,
                           .cause = Cause::Build});
        }
        plans.push_back(std::move(*plan));
    }
    return plans;
}

}  // namespace assay
