#include "discover/anchors.h"

#include <sstream>

#include "support/hash.h"

namespace assay {

Anchors::Anchors(const Unit& unit) : unit_(unit), goals_(unit.functions.size()) {
    for (const Function& function : unit.functions) {
        std::uint64_t key = hash_of(function.name, hash_of(function.place.file));
        // Linked sources can each have their own copy of a header's function.
        while (!functions_.emplace(key, keys_.size()).second) ++key;
        keys_.push_back(key);
    }
    for (const Site& site : unit.sites) {
        for (Goal outcome = 0; outcome < site.goal_count(); ++outcome)
            goals_[site.function].push_back(site.first_goal + outcome);
    }
}

std::vector<GoalAnchor> Anchors::anchors_of(const std::vector<Goal>& goals) const {
    std::vector<GoalAnchor> anchors;
    for (const Goal goal : goals) {
        const std::uint32_t function = unit_.site_of(goal).function;
        const std::vector<Goal>& own = goals_[function];
        anchors.push_back(
            {keys_[function], static_cast<std::uint32_t>(std::ranges::lower_bound(own, goal) - own.begin())});
    }
    return anchors;
}

std::optional<std::vector<Goal>> Anchors::goals_of(const std::vector<GoalAnchor>& anchors) const {
    std::vector<Goal> goals;
    for (const GoalAnchor& anchor : anchors) {
        const auto function = functions_.find(anchor.function);
        if (function == functions_.end() || anchor.offset >= goals_[function->second].size())
            return std::nullopt;
        goals.push_back(goals_[function->second][anchor.offset]);
    }
    return goals;
}

LineAnchor Anchors::anchor_of(const Place& place) {
    std::uint64_t key = 0;
    std::size_t first = 1;
    for (std::size_t index = 0; index < keys_.size(); ++index) {
        const Place& start = unit_.functions[index].place;
        if (start.line < first || start.line > place.line || start.file != place.file) continue;
        key = keys_[index];
        first = start.line;
    }
    return {key, place.line - first, digest_of_lines(place.file, first, place.line)};
}

std::optional<std::size_t> Anchors::line_of(const LineAnchor& anchor, const std::string& file) {
    const auto function = functions_.find(anchor.function);
    if (anchor.text_digest.empty() || (anchor.function != 0 && function == functions_.end()))
        return std::nullopt;
    const std::size_t first = anchor.function == 0 ? 1 : unit_.functions[function->second].place.line;
    if (digest_of_lines(file, first, first + anchor.offset) != anchor.text_digest) return std::nullopt;
    return first + anchor.offset;
}

std::string Anchors::digest_of_lines(const std::string& file, std::size_t first, std::size_t last) {
    const auto [entry, is_new] = lines_.try_emplace(file);
    Strings& lines = entry->second;
    if (is_new) {
        std::istringstream stream(read_text_file(file).value_or(""));
        for (std::string line; std::getline(stream, line);) lines.push_back(line);
    }
    if (first == 0 || first > last || last > lines.size()) return {};
    std::vector<std::string_view> parts;
    for (std::size_t number = first; number <= last; ++number) parts.emplace_back(lines[number - 1]);
    return digest(parts);
}

}  // namespace assay
