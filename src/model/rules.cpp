#include "model/rules.h"

#include <fnmatch.h>

#include <charconv>
#include <cmath>
#include <span>

namespace assay {
namespace {

bool fits_pattern(const std::string& pattern, std::string_view text) {
    return fnmatch(pattern.c_str(), std::string(text).c_str(), FNM_NOESCAPE) == 0;
}

Strings parts_of(const std::string& path) {
    const std::string dotted = replace_all(path, "->", ".");
    Strings parts;
    for (const std::string_view part : split(dotted, '.'))
        parts.emplace_back(part.substr(part.starts_with('*') ? 1 : 0));
    return parts;
}

/// The member that a path names, and the list that it stands in.
std::pair<Member*, std::vector<Member>*> find_member(Unit& unit, Function& function,
                                                     const std::string& path) {
    std::vector<Member>* list = &function.parameters;
    Member* member = nullptr;
    for (const std::string& part : parts_of(path)) {
        if (member != nullptr) {
            Type* type = &unit.types[member->type];
            while (type->kind == TypeKind::Pointer || type->kind == TypeKind::Array ||
                   type->kind == TypeKind::Container)
                type = &unit.types[type->element];
            list = &type->fields;
        }
        const auto found = std::ranges::find(*list, part, &Member::name);
        const auto global =
            member == nullptr ? unit.find_global(part.substr(part.starts_with("::") ? 2 : 0)) : std::nullopt;
        if (found == list->end() && !global) return {};
        member = found != list->end() ? &*found : &unit.globals[*global].member;
    }
    return {member, list};
}

Result<> constrain(Unit& unit, Function& function, const FunctionRule& rule) {
    // A pattern speaks only of those of its functions that have such a parameter.
    const auto lacks = [&](const std::string& name) -> Result<> {
        if (rule.name.find_first_of("*?[") != std::string::npos || function.name.contains('(')) return {};
        Strings names;
        for (const Member& parameter : function.parameters) names.push_back(parameter.name);
        return fail(function.name + " has no input " + visible_string(name) + suggestion(name, names),
                    rule.place);
    };
    for (const auto& [path, bounds] : rule.ranges) {
        Member* member = find_member(unit, function, path).first;
        if (member == nullptr) TRY(lacks(path));
        if (member != nullptr) member->bounds = bounds;
    }
    for (const auto& [path, length] : rule.lengths) {
        const auto [member, siblings] = find_member(unit, function, path);
        if (member == nullptr) TRY(lacks(path));
        if (member == nullptr) continue;
        if (unit.types[member->type].kind != TypeKind::Pointer)
            return fail(path + " is no pointer, so it has no length", rule.place);
        member->uses.add(Use::Indexed);
        if (length == "string") member->uses.add(Use::Terminated);
        if (length == "string" ||
            std::from_chars(length.data(), length.data() + length.size(), member->declared_count).ec ==
                std::errc{})
            continue;
        if (std::ranges::count(*siblings, length, &Member::name) == 0) TRY(lacks(length));
        member->length = length;
    }
    return {};
}

void ignore(Value& value, std::span<const std::string> path, bool is_top) {
    if (path.empty()) {
        value = Value::marked(mark::any);
        return;
    }
    for (std::size_t index = 0; index < value.items.size(); ++index) {
        if (value.is(ValueKind::List)) ignore(value.items[index], path, false);
        if (value.is(ValueKind::Record) &&
            value.names[index].substr(value.names[index].find_first_not_of("*:")) ==
                path.front().substr(path.front().find_first_not_of(':')))
            ignore(value.items[index], path.subspan(1), false);
    }
    if (!is_top) return;
    // It need not stay unchanged either.
    for (const std::string& name : {path.front(), "*" + path.front(), "::" + path.front()}) {
        if (path.size() == 1 && value.find(name) == nullptr) value.add(name, Value::marked(mark::any));
    }
}

void tolerate(Value& value, const FunctionRule& rule) {
    if (value.find(mark::near) != nullptr) return;
    for (Value& item : value.items) tolerate(item, rule);
    if (!value.is(ValueKind::Real)) return;
    const long double margin =
        std::max<long double>(rule.tolerance, rule.relative_tolerance * std::abs(value.real));
    value = Value::marked(mark::near, value);
    value.add(mark::within, Value::of_real(margin));
}

}  // namespace

bool FunctionRule::applies_to(const Function& function) const {
    return function.answers_to(name) || fits_pattern(name, without_parameters(function.name)) ||
           fits_pattern(name, function.plain_name());
}

Result<> constrain(Unit& unit, const Rules& rules) {
    for (const FunctionRule& rule : rules) {
        for (Function& function : unit.functions) {
            if (rule.applies_to(function)) TRY(constrain(unit, function, rule));
        }
    }
    return {};
}

bool has_allowances(const Function& function, const Rules& rules) {
    return std::ranges::any_of(rules, [&](const FunctionRule& rule) {
        return (!rule.ignored.empty() || rule.tolerance != 0 || rule.relative_tolerance != 0) &&
               rule.applies_to(function);
    });
}

Value with_allowances(Value expected, const Function& function, const Rules& rules) {
    for (const FunctionRule& rule : rules) {
        if (!rule.applies_to(function)) continue;
        for (const std::string& path : rule.ignored) ignore(expected, parts_of(path), true);
        if (rule.tolerance != 0 || rule.relative_tolerance != 0) tolerate(expected, rule);
    }
    return expected;
}

}  // namespace assay
