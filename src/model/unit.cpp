#include "model/unit.h"

#include <algorithm>

namespace assay {

std::string_view without_parameters(std::string_view name) {
    const std::size_t call_operator = name.find("operator()");
    return name.substr(0, name.find('(', call_operator == std::string::npos ? 0 : call_operator + 10));
}

std::string_view Function::plain_name() const {
    std::string_view plain = without_parameters(name);
    if (const std::size_t at = plain.find("operator");
        at != std::string::npos && (at == 0 || plain[at - 1] == ':'))
        return plain.substr(at);
    for (int depth = 0; plain.ends_with('>') || depth > 0; plain.remove_suffix(1))
        depth += static_cast<int>(plain.back() == '>') - static_cast<int>(plain.back() == '<');
    return plain.substr(plain.rfind(':') + 1);
}

bool Function::answers_to(std::string_view given) const {
    const std::string scoped = "::" + std::string(given);
    const std::string_view unique = without_parameters(name);
    return name == given || unique == given || plain_name() == given || unique.ends_with(scoped);
}

std::optional<std::uint32_t> Unit::find_function(std::string_view name,
                                                 const std::function<bool(const Function&)>& fits) const {
    const std::optional<std::uint32_t> exact = find_function(name);
    if (exact || language == Language::C) return exact;
    const auto found = std::ranges::find_if(functions, [&](const Function& function) {
        return without_parameters(function.name) == without_parameters(name) && fits(function);
    });
    if (found == functions.end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - functions.begin());
}

const Site& Unit::site_of(Goal goal) const {
    return *std::prev(std::ranges::upper_bound(sites, goal, {}, &Site::first_goal));
}

std::optional<std::uint32_t> Unit::find_function(std::string_view name) const {
    const auto found = std::ranges::find(functions, name, &Function::name);
    if (found == functions.end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - functions.begin());
}

std::optional<std::uint32_t> Unit::find_global(std::string_view name) const {
    const auto found =
        std::ranges::find_if(globals, [&](const Global& global) { return global.member.name == name; });
    if (found == globals.end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - globals.begin());
}

}  // namespace assay
