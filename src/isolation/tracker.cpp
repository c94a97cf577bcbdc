#include "isolation/tracker.h"

#include <sys/stat.h>

namespace assay {
namespace {

bool would_change(PathUse use, bool exists) {
    switch (use) {
    case PathUse::Make: return !exists;
    case PathUse::Change:
    case PathUse::Remove:
    case PathUse::MoveAway: return exists;
    case PathUse::Write:
    case PathUse::Overwrite: return true;
    default: return false;
    }
}

}  // namespace

void Tracker::begin() {
    if (manner_ == Manner::Speculating) findings_.footprint.version = mirror_->catch_up();
}

Findings Tracker::finish() {
    if (manner_ == Manner::Speculating) {
        for (const std::string& arrival : std::exchange(arrivals_, {})) {
            for (std::string& path : mirror_->paths_below(arrival)) written_.insert(std::move(path));
        }
        findings_.footprint.changes = mirror_->take(std::exchange(written_, {}));
    }
    if (mirror_ != nullptr && !mirror_->trouble().empty()) refuse(mirror_->trouble());
    has_stopped_ = false;
    return std::exchange(findings_, {});
}

bool Tracker::allows(const std::vector<Access>& accesses) {
    std::set<bool> sides;
    for (const Access& access : accesses) {
        if (const std::optional<Target> target = has_stopped_ ? std::nullopt : judge(access))
            sides.insert(target->is_private);
    }
    // Nothing can be renamed into a mount or out of it.
    if (sides.size() == 2 && !has_stopped_ && manner_ == Manner::Speculating &&
        places_.sight == Sight::Covered)
        need(Sight::Bare);
    return !has_stopped_;
}

void Tracker::need(Manner manner) {
    if (manner <= manner_) return;
    findings_.needed_manner = manner;
    has_stopped_ = true;
}

void Tracker::need(Sight sight) {
    findings_.needed_manner = manner_;
    findings_.needed_sight = sight;
    has_stopped_ = true;
}

void Tracker::need_one_lane() {
    findings_.needed_manner = manner_;
    findings_.needs_one_lane = true;
    has_stopped_ = true;
}

void Tracker::need_cover(const std::string& path) {
    if (places_.sight == Sight::Bare && manner_ == Manner::Speculating && is_within(path, places_.root))
        return need(Sight::Pinned);
    refuse("it uses " + path +
           " by that full name, which leads to the real file and not to the run's private copy; name it from "
           "the working folder, as in ../inputs/...");
}

void Tracker::refuse(std::string cause) {
    findings_.refusal = std::move(cause);
    has_stopped_ = true;
}

std::optional<Tracker::Target> Tracker::judge(const Access& access) {
    if (access.use == PathUse::Share || access.use == PathUse::Unknown) {
        need(access.use == PathUse::Share || manner_ == Manner::InOrder ? Manner::InOrder
                                                                        : Manner::Unwatched);
        return std::nullopt;
    }
    const bool only_reads = access.use == PathUse::Look || access.use == PathUse::List;
    const bool is_of_the_system = is_installed(access.path) && !is_within(access.path, places_.root) &&
                                  !is_within(access.path, places_.scratch);
    if (only_reads && (mirror_ == nullptr || is_of_the_system)) return std::nullopt;
    const std::optional<Target> target = resolve(access);
    if (target) judge_target(access, *target);
    return target;
}

void Tracker::judge_target(const Access& access, const Target& target) {
    const bool changes = would_change(access.use, target.type != 0);
    if (manner_ == Manner::Reading) return changes ? need(Manner::Speculating) : void();
    if (!target.is_private && is_within(target.path, places_.scratch) &&
        (changes || access.use == PathUse::List))
        return refuse("it reaches into " + places_.scratch +
                      ", which Assay is working in; give the program a folder of its own");
    const auto is_in = [&](const char* folder) { return is_within(target.path, places_.root + folder); };
    const bool is_the_suites =
        is_within(target.path, places_.inputs) || is_in("/inputs") || is_in("/outputs") || is_in("/scripts");
    const bool can_be_covered =
        places_.sight == Sight::Bare && manner_ == Manner::Speculating && is_the_suites;
    if (changes && !target.is_private && (can_be_covered || is_within(target.path, places_.inputs)))
        return need_cover(target.path);
    if (manner_ == Manner::InOrder) {
        if (mirror_ != nullptr && target.is_private) fill_for(access, target, changes);
        return changes ? follow_real_change(target) : void();
    }
    const bool writes = changes && access.use != PathUse::Remove && access.use != PathUse::MoveAway;
    if (writes && access.is_given_whole && places_.sight == Sight::Covered && is_in("") && !is_the_suites)
        return need(Sight::Bare);
    target.is_private ? track_private(access, target, changes) : track_real(access, target, changes);
}

/// The path itself has been brought on the way.
void Tracker::fill_for(const Access& access, const Target& target, bool changes) {
    if (target.type == S_IFDIR && !has_arrived(target.path)) {
        const bool needs_names = access.use == PathUse::List || access.use == PathUse::Remove;
        if (needs_names || is_within(target.path, places_.root))
            mirror_->bring_names(target.path, !needs_names);
        if (changes && (access.use == PathUse::MoveAway || access.is_arrival))
            mirror_->bring_tree(target.path, [this](const std::string& path) { return has_arrived(path); });
    }
    if (changes && access.is_arrival) arrivals_.insert(target.path);
}

/// Without a cover, the copy of a file that is changed by its full name would go stale.
void Tracker::follow_real_change(const Target& target) {
    if (target.is_private && really_changed_.contains(target.path)) return need_cover(target.path);
    if (target.is_private || !is_within(target.path, places_.root) || target.type == S_IFDIR) return;
    std::error_code error;
    const std::string copy = places_.mirror + target.path;
    if (fs::canonical(parent_of(copy), error) != parent_of(copy) ||
        !really_changed_.insert(target.path).second)
        return;
    fs::remove(copy, error);
    fs::create_symlink(target.path, copy, error);
}

std::string Tracker::physical(const std::string& place) const {
    return places_.is_covered() && is_within(place, places_.root) ? places_.mirror + place : place;
}

/// Then it is all there, and the ledger knows nothing of it.
bool Tracker::has_arrived(const std::string& path) const {
    for (std::string part = path; !part.empty() && !arrivals_.empty(); part = parent_of(part)) {
        if (arrivals_.contains(part)) return true;
    }
    return false;
}

Tracker::Target Tracker::visit(const std::string& named) {
    const std::string place = physical(named);
    Target target{.is_private = !places_.mirror.empty() && is_within(place, places_.mirror)};
    target.path = place.substr(target.is_private ? places_.mirror.size() : 0);
    if (target.is_private && mirror_ != nullptr && !has_arrived(target.path)) mirror_->bring(target.path);
    struct stat status{};
    if (lstat(place.empty() ? "/" : place.c_str(), &status) == 0) target.type = status.st_mode & S_IFMT;
    // The files of a mirror have one name each.
    if (target.is_private && target.type == S_IFREG && mirror_ != nullptr &&
        is_within(target.path, places_.inputs))
        target.has_other_names = lstat(target.path.c_str(), &status) == 0 && status.st_nlink > 1;
    return target;
}

/// Walks the path as the kernel is about to, since each step can be a file that has yet to be brought.
std::optional<Tracker::Target> Tracker::resolve(const Access& access) {
    constexpr int most_links = 40;
    const bool starts_private = !places_.mirror.empty() && is_within(access.path, places_.mirror);
    std::string place = starts_private ? places_.mirror : "";
    std::string rest = access.path.substr(place.size());
    for (int links = 0; links < most_links;) {
        rest.erase(0, rest.find_first_not_of('/'));
        const std::string name = rest.substr(0, rest.find('/'));
        rest.erase(0, name.size());
        if (name.empty()) return visit(place);
        if (name == "..") place = parent_of(place);
        if (name == "." || name == "..") continue;
        place += "/" + name;
        if (is_special(place) || place == places_.side) return std::nullopt;
        if (manner_ == Manner::Speculating && parent_of(place) == places_.scratch &&
            place != places_.mirror && place.size() == places_.mirror.size()) {
            findings_.needed_mirror = place;
            need(Manner::InOrder);
            return std::nullopt;
        }
        const Target step = visit(place);
        const bool is_last = rest.find_first_not_of('/') == std::string::npos;
        if (is_last && (step.type != S_IFLNK || (!access.follows_link && rest.empty()))) return step;
        note_read(step);
        if (step.type == S_IFLNK) {
            std::error_code error;
            rest.insert(0, fs::read_symlink(physical(place), error));
            place = rest.starts_with('/') ? "" : parent_of(place);
            ++links;
        } else if (step.type != S_IFDIR) {
            break;
        }
    }
    return std::nullopt;
}

void Tracker::note_read(const Target& target) {
    if (manner_ != Manner::Speculating) return;
    if (!written_.contains(target.path)) findings_.footprint.reads.insert(target.path);
    if (ledger_.is_claimed_by_other(target.path, false, findings_.footprint.claims)) need_one_lane();
}

void Tracker::track_private(const Access& access, const Target& target, bool changes) {
    Footprint& footprint = findings_.footprint;
    if (footprint.claims.contains(target.path)) return need_cover(target.path);
    if (places_.sight == Sight::Bare && target.type == S_IFREG && is_within(target.path, places_.root) &&
        ledger_.is_made_for_real(target.path)) {
        findings_.shared_file = target.path;
        return need(Sight::Pinned);
    }
    if (target.has_other_names) return need(Manner::InOrder);
    if (access.use == PathUse::Overwrite && (target.type == 0 || target.type == S_IFREG)) {
        footprint.overwritten.insert(target.path);
    } else {
        note_read(target);
    }
    fill_for(access, target, changes);
    const bool is_listed = access.use == PathUse::List || access.use == PathUse::Remove;
    if (target.type == S_IFDIR) footprint.reads.insert(target.path + (is_listed ? "/" : "//"));
    if (changes && target.type == S_IFDIR && (access.use == PathUse::MoveAway || access.is_arrival)) {
        footprint.reads.insert(target.path + "/");
        for (const std::string& path : mirror_->paths_below(target.path)) {
            note_read({path});
            footprint.reads.insert(path + "/");
            written_.insert(path);
        }
    }
    if (changes) written_.insert(target.path);
}

void Tracker::track_real(const Access& access, const Target& target, bool changes) {
    Footprint& footprint = findings_.footprint;
    if (target.type != S_IFDIR &&
        (written_.contains(target.path) || ledger_.is_changed_in_private(target.path))) {
        return need_cover(target.path);
    }
    note_read(target);
    if (access.use == PathUse::List) {
        footprint.reads.insert(target.path + "/");
        if (ledger_.is_claimed_by_other(target.path, true, footprint.claims)) need_one_lane();
    }
    if (!changes || has_stopped_ || footprint.claims.contains(target.path)) return;
    // Making a new file is the one change outside the mirror that can be taken back.
    if (target.type != 0 || is_installed(target.path)) return need(Manner::InOrder);
    ledger_.claim(target.path);
    footprint.claims.insert(target.path);
}

}  // namespace assay
