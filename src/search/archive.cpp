#include "search/archive.h"

#include <bit>
#include <cmath>

#include "search/distance.h"

namespace assay {
namespace {

constexpr std::size_t most_words = 2000;

bool is_essential(const Site& site, Goal goal) {
    return site.is_branch(goal) || site.kind == SiteKind::Entry;
}

}  // namespace

Archive::Archive(const Trace& trace, const std::vector<Goal>& wanted, const Strings& words)
    : trace_(trace),
      is_wanted_(trace.sites.size()),
      open_wanted_(wanted.size()),
      sound_counts_(trace.sites.size()),
      other_counts_(trace.sites.size()) {
    for (const Goal goal : wanted) {
        is_wanted_[goal] = true;
        open_wanted_branches_ += is_essential(*trace.sites[goal], goal) ? 1 : 0;
    }
    dictionary_.words = words;
    unreached_wanted_branches_ = open_wanted_branches_;
    for (const Site* site : trace.sites) open_outcomes_.push_back(outcome_count(*site));
}

std::uint8_t Archive::count_class(Goal goal) const {
    // How often the calls before a row's own come to a goal would only tell long rows from short ones.
    const std::uint32_t hits = goal < trace_.own_goals ? trace_.hits[goal] : 1;
    const unsigned rank = hits <= 3 ? hits - 1 : std::min(6U, static_cast<unsigned>(std::bit_width(hits)));
    return static_cast<std::uint8_t>(1U << rank);
}

bool Archive::is_novel(bool is_sound, bool is_lively, bool is_invented) const {
    const int merits = (is_lively ? lively_bit : 0) | (is_invented ? 0 : genuine_bit);
    return std::ranges::any_of(trace_.reached, [&](Goal goal) {
        return is_sound ? (~sound_counts_[goal] & (count_class(goal) | merits)) != 0 : !was_reached(goal);
    });
}

void Archive::add(Entry entry) {
    collect_words();
    const std::size_t open_before = open_wanted_;
    for (const Goal goal : trace_.reached) {
        if (!was_reached(goal) && is_wanted(goal) && is_essential(*trace_.sites[goal], goal))
            --unreached_wanted_branches_;
        if (entry.is_sound && !is_covered(goal)) cover(goal);
        if (entry.is_sound)
            sound_counts_[goal] |=
                static_cast<std::uint16_t>(count_class(goal) | (entry.is_invented ? 0 : genuine_bit));
        if (!entry.is_sound) other_counts_[goal] |= count_class(goal);
        if (entry.is_lively) sound_counts_[goal] |= lively_bit;
    }
    gainful_entries_ += open_wanted_ != open_before ? 1 : 0;
    entry.goals = trace_.reached;
    entries_.push_back(std::move(entry));
}

void Archive::cover(Goal goal) {
    const Site& site = *trace_.sites[goal];
    if (goal - site.first_goal < outcome_count(site)) --open_outcomes_[site.first_goal];
    approaches_.erase(goal);
    if (!is_wanted_[goal]) return;
    --open_wanted_;
    taken_branches_ += site.is_branch(goal) ? 1 : 0;
    open_wanted_branches_ -= is_essential(site, goal) ? 1 : 0;
}

void Archive::collect_words() {
    for (const Event& event : trace_.log.events) {
        const Site& site = *trace_.sites[event.site];
        if (event.visit != 0 || site.operands == Operands::Pointer || was_reached(event.goal)) continue;
        for (Goal goal = event.site; goal < event.site + outcome_count(site); ++goal) {
            const long double number = distance_to(site, goal, event).right;
            if (std::isfinite(number) && !contains(dictionary_.numbers, number))
                dictionary_.numbers.push_back(number);
        }
    }
    for (const TextEvent& event : trace_.log.texts) {
        if (known_words_.size() == most_words || event.right.empty() ||
            !known_words_.insert(event.right).second)
            continue;
        dictionary_.words.push_back(event.right);
    }
}

void Archive::measure(const Value& point) {
    for (const Event& event : trace_.log.events) {
        if (open_outcomes_[event.site] == 0) continue;
        const Site& site = *trace_.sites[event.site];
        for (Goal goal = event.site; goal < event.site + outcome_count(site); ++goal) {
            if (is_covered(goal) || goal == event.goal) continue;
            const long double gap = std::abs(distance_to(site, goal, event).gap());
            if (!std::isfinite(gap)) continue;
            Approach& approach = approaches_[goal];
            if (gap < approach.gap) approach = {gap, point, event.visit, approach.attempts};
        }
    }
}

}  // namespace assay
