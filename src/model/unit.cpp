#include "model/unit.h"

#include <algorithm>

namespace assay {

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
