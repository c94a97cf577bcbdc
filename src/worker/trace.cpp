#include "worker/trace.h"

#include <bit>

#include "worker/containment.h"

extern "C" {
#include <array>
#include <utility>

#include "probes.h"
}

namespace assay {

Trace current_trace;

namespace {

constexpr std::uint32_t most_logged_hits = 24;

std::vector<Site> shifted_sites;
std::vector<std::array<std::uint64_t, 2>> noted_operands;  ///< By goal.
std::array<std::optional<std::string_view>, 2> noted_texts;

}  // namespace

void Trace::prepare(const Unit& unit) {
    own_goals = unit.goal_count();
    shifted_sites = unit.sites;
    for (Site& site : shifted_sites) site.first_goal += own_goals;
    for (const std::vector<Site>* list : {&unit.sites, &std::as_const(shifted_sites)}) {
        for (const Site& site : *list) sites.insert(sites.end(), site.goal_count(), &site);
    }
    hits.resize(sites.size());
    noted_operands.resize(own_goals);
    // A probe must not allocate: that would be put down to the code.
    reached.reserve(sites.size());
    log.events.reserve(sites.size() * most_logged_hits);
}

std::vector<Goal> Trace::reached_by_call() const {
    std::vector<Goal> goals;
    std::ranges::copy_if(reached, std::back_inserter(goals), [&](Goal goal) { return goal < own_goals; });
    return goals;
}

void Trace::reset(std::uint64_t limit) {
    for (const Goal goal : reached) hits[goal] = 0;
    reached.clear();
    log.events.clear();
    log.texts.clear();
    noted_texts = {};
    steps = 0;
    step_limit = limit;
}

void Trace::conclude() {
    const std::size_t count = reached.size();
    for (std::size_t index = 0; index < count; ++index) {
        const Goal goal = reached[index];
        if (hits[goal] < 2 || sites[goal]->kind != SiteKind::Loop || goal != sites[goal]->first_goal + 1)
            continue;
        hits[goal + 1] = 1;
        reached.push_back(goal + 1);
    }
}

namespace {

[[gnu::always_inline]] inline std::uint32_t hit(Goal goal) {
    const std::uint32_t before = current_trace.hits[goal]++;
    current_trace.last = goal;
    if (before == 0) current_trace.reached.push_back(goal);
    if (++current_trace.steps > current_trace.step_limit) leave(Ending::TimedOut, "does not end", nullptr);
    return before;
}

[[gnu::always_inline]] inline void log_event(const Event& event) {
    std::vector<Event>& events = current_trace.log.events;
    // There is always room, and saying so keeps a call out of every probe.
    if (events.size() == events.capacity()) __builtin_unreachable();
    events.push_back(event);
}

[[gnu::always_inline]] inline int decide(Goal site, int result, std::uint64_t left, std::uint64_t right) {
    site += current_trace.shift;
    const Goal goal = site + static_cast<Goal>(result);
    if (hit(goal) < most_logged_hits) {
        const std::uint32_t visit = current_trace.hits[site] + current_trace.hits[site + 1] - 1;
        log_event({site, goal, visit, left, right});
    }
    return result;
}

}  // namespace

extern "C" {

int assay_step(unsigned goal) {
    hit(goal + current_trace.shift);
    return 1;
}

[[gnu::flatten]] int assay_test(unsigned goal, unsigned long value) {
    return decide(goal, value != 0 ? 1 : 0, value, 0);
}

[[gnu::flatten]] int assay_compare(unsigned goal, int result, unsigned long left, unsigned long right) {
    return decide(goal, result, left, right);
}

[[gnu::flatten]] int assay_compare_reals(unsigned goal, int result, double left, double right) {
    return decide(goal, result, std::bit_cast<std::uint64_t>(left), std::bit_cast<std::uint64_t>(right));
}

int assay_number_operand(unsigned goal, int side, unsigned long value) {
    noted_operands[goal].at(static_cast<std::size_t>(side)) = value;
    return 0;
}

int assay_text_operand(unsigned /*goal*/, int side, const char* text, unsigned long size) {
    noted_texts.at(static_cast<std::size_t>(side)) = {text, size};
    return 0;
}

int assay_conclude(unsigned goal, int result) {
    const auto [left, right] = std::exchange(noted_texts, {});
    if (!left || !right) return decide(goal, result, noted_operands[goal][0], noted_operands[goal][1]);
    note_texts(*left, *right);
    return decide(goal, result, *left == *right ? 0 : 1, 0);
}

[[gnu::flatten]] unsigned long assay_switch(unsigned goal, unsigned long value) {
    goal += current_trace.shift;
    const std::vector<Case>& cases = current_trace.sites[goal]->cases;
    const auto chosen = std::ranges::find_if(cases, [&](const Case& option) {
        const auto low = static_cast<std::uint64_t>(option.low);
        return value - low <= static_cast<std::uint64_t>(option.high) - low;
    });
    const Goal taken = goal + static_cast<Goal>(chosen - cases.begin());
    if (hit(taken) < most_logged_hits) {
        std::uint32_t visits = 0;
        for (std::size_t outcome = 0; outcome <= cases.size(); ++outcome)
            visits += current_trace.hits[goal + outcome];
        log_event({goal, taken, visits - 1, value, 0});
    }
    return value;
}

}  // extern "C"

}  // namespace assay
