#include "discover/selection.h"

#include <map>
#include <span>

namespace assay {
namespace {

class Selection {
public:
    Selection(const Unit& unit, FunctionWork& work) : unit_(unit), work_(work) {
        for (const TracedRow& row : work.old_rows) take(row);
    }

    /// Adds the offered rows that reach one of the function's wanted goals for which `is_open` holds.
    void add(const auto& is_open) {
        for (const TracedRow& row : work_.offered) {
            std::vector<Goal> gained;
            std::ranges::copy_if(row.shown, std::back_inserter(gained), [&](Goal goal) {
                return work_.wanted.contains(goal) && counts_[goal] == 0 && is_open(goal);
            });
            const auto has_same_inputs = [&](const TracedRow* other) {
                return other->row.inputs == row.row.inputs;
            };
            if (gained.empty() || std::ranges::any_of(rows_, has_same_inputs)) continue;
            // It then stands for the goals of callees that it passes too, so no other row is taken for those.
            std::ranges::copy_if(row.shown, std::inserter(needed_, needed_.end()), [&](Goal goal) {
                return work_.wanted.contains(goal) && counts_[goal] == 0;
            });
            take(row);
        }
    }

    void collect(std::vector<Goal> TracedRow::* which, std::set<Goal>& goals) const {
        for (const TracedRow* row : rows_) goals.insert((row->*which).begin(), (row->*which).end());
    }

    void finish() {
        const std::vector<const TracedRow*> taken = rows_;
        for (const TracedRow* row : std::span(taken).subspan(work_.old_rows.size())) {
            if (unique_goals(*row).empty()) drop(*row);
        }
        for (const TracedRow& old : work_.old_rows) {
            if (is_replaceable(old) && std::ranges::any_of(rows_, [&](const TracedRow* row) {
                    return is_new(*row) && outdoes(*row, old);
                }))
                drop(old);
        }
        // New rows follow the order of the source.
        const auto first_new =
            std::ranges::find_if(rows_, [&](const TracedRow* row) { return is_new(*row); });
        std::ranges::stable_sort(first_new, rows_.end(), {},
                                 [&](const TracedRow* row) { return purpose_of(*row); });
        work_.table.rows.clear();
        work_.row_goals.clear();
        work_.added_rows = 0;
        for (const TracedRow* row : rows_) {
            work_.table.rows.push_back(row->row);
            work_.row_goals.push_back(row->goals);
            if (!is_new(*row)) continue;
            work_.table.rows.back().purpose = describe(purpose_of(*row));
            ++work_.added_rows;
        }
    }

private:
    void take(const TracedRow& row) {
        rows_.push_back(&row);
        for (const Goal goal : row.shown) ++counts_[goal];
    }

    void drop(const TracedRow& row) {
        std::erase(rows_, &row);
        for (const Goal goal : row.shown) --counts_[goal];
    }

    bool is_new(const TracedRow& row) const {
        return !work_.offered.empty() && &row >= work_.offered.data() && &row <= &work_.offered.back();
    }

    /// What a person wrote, checked or has yet to look at stays.
    static bool is_replaceable(const TracedRow& old) {
        return !old.row.is_validated && !old.is_failing && !old.row.purpose.empty() && old.row.note.empty() &&
               !old.goals.empty();
    }

    /// It reaches all that the other does and more, and is no harder to read.
    static bool outdoes(const TracedRow& row, const TracedRow& other) {
        return row.row.inputs.size() <= other.row.inputs.size() &&
               std::ranges::all_of(other.goals, [&](Goal goal) { return contains(row.shown, goal); });
    }

    std::vector<Goal> unique_goals(const TracedRow& row) const {
        std::vector<Goal> goals;
        std::ranges::copy_if(row.shown, std::back_inserter(goals),
                             [&](Goal goal) { return needed_.contains(goal) && counts_.at(goal) == 1; });
        return goals;
    }

    /// The last branch that only this row takes.
    Goal purpose_of(const TracedRow& row) const {
        const std::vector<Goal> goals = unique_goals(row);
        const auto rank = [&](Goal goal) {
            const Site& site = unit_.site_of(goal);
            const bool ends_loop = site.kind == SiteKind::Loop && goal == site.first_goal;
            return std::tuple(site.is_branch(goal), site.function == unit_.owner_of(work_.index), !ends_loop,
                              site.kind != SiteKind::Entry);
        };
        return *std::ranges::max_element(goals.rbegin(), goals.rend(), {}, rank);
    }

    std::string describe(Goal goal) const {
        const Site& site = unit_.site_of(goal);
        const bool is_elsewhere =
            site.function != unit_.owner_of(work_.index) && site.kind != SiteKind::Entry;
        return site.describe(goal) + (is_elsewhere ? " in " + unit_.functions[site.function].name : "");
    }

    const Unit& unit_;
    FunctionWork& work_;
    std::vector<const TracedRow*> rows_;
    std::map<Goal, unsigned> counts_;
    std::set<Goal> needed_;
};

}  // namespace

void select_rows(SourceWork& source) {
    const Unit& unit = source.unit();
    std::vector<Selection> selections;
    source.covered.clear();
    for (FunctionWork& function : source.functions) {
        if (!function.is_searched) continue;
        Selection& selection = selections.emplace_back(unit, function);
        selection.add(
            [&](Goal goal) { return unit.site_of(goal).function == unit.owner_of(function.index); });
        selection.collect(&TracedRow::shown, source.covered);
    }
    // A goal in a callee needs a row in only one of its callers.
    for (Selection& selection : selections) {
        selection.add([&](Goal goal) { return !source.covered.contains(goal); });
        selection.collect(&TracedRow::shown, source.covered);
    }
    source.covered.clear();
    for (Selection& selection : selections) {
        selection.finish();
        selection.collect(&TracedRow::goals, source.covered);
    }
}

}  // namespace assay
