#include "model/site.h"

namespace assay {

Goal Site::goal_count() const {
    switch (kind) {
    case SiteKind::Entry:
    case SiteKind::Block:
    case SiteKind::Step: return 1;
    case SiteKind::Loop: return 3;
    case SiteKind::Switch: return static_cast<Goal>(cases.size()) + 1;
    default: return 2;
    }
}

bool Site::is_branch(Goal goal) const {
    return kind == SiteKind::Condition || kind == SiteKind::Block || kind == SiteKind::Switch ||
           (kind == SiteKind::Loop && goal - first_goal < 2);
}

std::size_t Site::line_of(Goal goal) const {
    return goal - first_goal < cases.size() ? cases[goal - first_goal].line : place.line;
}

std::string Site::describe(Goal goal) const {
    const Goal outcome = goal - first_goal;
    if (kind == SiteKind::Entry) return text + " is called";
    if (kind == SiteKind::Block) return text + " is entered";
    if (kind == SiteKind::Step) return "the loop is entered";
    if (kind == SiteKind::Switch) {
        return outcome < cases.size() ? "case " + cases[outcome].text : "no case matches " + text;
    }
    if (outcome == 2) return text + " is true more than once";
    return text + (outcome == 1 ? " is true" : " is false");
}

}  // namespace assay
