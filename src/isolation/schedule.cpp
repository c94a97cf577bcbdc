#include "isolation/schedule.h"

#include "support/interrupt.h"

namespace assay {
namespace {

constexpr std::size_t widest_window = 4096;
constexpr std::size_t most_finished_bytes = std::size_t{32} << 20;
constexpr unsigned most_disturbances = 5;

std::size_t bytes_of(const Attempt& attempt) {
    const std::optional<Observation>& observation = attempt.performance.observation;
    if (!observation) return 0;
    std::size_t bytes =
        observation->printed.size() + observation->log.size() + (observation->goals.size() * sizeof(Goal));
    for (const OutputFile& file : observation->files) bytes += file.content.size();
    return bytes;
}

}  // namespace

Schedule::Schedule(const Series& series, Ledger& ledger, const Observer& observe)
    : series_(series),
      ledger_(ledger),
      observe_(observe),
      manner_(series.manner),
      next_manner_(series.manner),
      end_(series.size),
      window_(widest_window) {}

bool Schedule::is_over() const {
    return committed_ == series_.size || interrupted();
}

std::size_t Schedule::lane_count() const {
    return manner_ >= Manner::InOrder || has_one_lane_ ? 1
                                                       : std::min<std::size_t>(series_.jobs, series_.size);
}

bool Schedule::has_dependence() const {
    return manner_ >= Manner::InOrder || has_legacy_ || ledger_.has_dependence();
}

std::optional<Attempt> Schedule::take() {
    std::unique_lock lock(guard_);
    for (; committed_ < end_ && !interrupted(); change_.wait(lock)) {
        const std::size_t test = again_.empty() ? next_ : *again_.begin();
        const bool is_in_reach = test < committed_ + window_ && finished_bytes_ < most_finished_bytes;
        if (test >= end_ || (test != committed_ && !is_in_reach)) continue;
        if (again_.erase(test) == 0) ++next_;
        return Attempt{test, legacy_};
    }
    return std::nullopt;
}

void Schedule::deliver(Attempt attempt) {
    const std::lock_guard lock(guard_);
    const std::size_t test = attempt.test;
    const Findings& findings = attempt.findings;
    // An attempt that may have seen stale files asks for nothing until its turn, or timing would decide the
    // manner.
    if (findings.needed_manner && (manner_ != Manner::Speculating || findings.needs_one_lane))
        end_manner_at(test, findings);
    if (attempt.is_disturbed && ++disturbances_[test] == most_disturbances)
        end_manner_at(test, {.needed_manner = Manner::Unwatched});
    if (is_void(test) || attempt.is_disturbed || interrupted()) {
        ledger_.discard(findings.footprint);
        again_.insert(test);
    } else {
        finished_bytes_ += bytes_of(attempt);
        finished_.emplace(test, std::move(attempt));
        commit_ready();
    }
    change_.notify_all();
}

void Schedule::end_manner_at(std::size_t test, const Findings& needs) {
    if (is_void(test)) return;
    end_ = test;
    next_manner_ = *needs.needed_manner;
    next_sight_ = needs.needed_sight.value_or(sight_);
    needed_mirror_ = needs.needed_mirror;
    shared_file_ = needs.shared_file;
    has_one_lane_ = has_one_lane_ || needs.needs_one_lane;
}

bool Schedule::is_valid(const Attempt& attempt) const {
    return attempt.legacy == legacy_ && ledger_.agrees_with(attempt.findings.footprint);
}

Attempt Schedule::take_finished(std::size_t test) {
    Attempt attempt = std::move(finished_.extract(test).mapped());
    finished_bytes_ -= bytes_of(attempt);
    return attempt;
}

void Schedule::commit_ready() {
    while (committed_ < end_ && finished_.contains(committed_) && is_valid(finished_.at(committed_))) {
        if (const Findings& findings = finished_.at(committed_).findings; findings.needed_manner)
            return end_manner_at(committed_, findings);
        Attempt attempt = take_finished(committed_++);
        ledger_.commit(attempt.findings.footprint);
        auto& [observation, legacy] = attempt.performance;
        if (legacy) legacy_ = std::make_shared<const std::string>(std::move(*legacy));
        has_legacy_ = has_legacy_ || legacy;
        window_ = std::min(window_ + 1, widest_window);
        if (observation) observation->follows_changes = manner_ != Manner::Reading || has_legacy_;
        if (observation) observe_(attempt.test, std::move(*observation));
    }
    if (committed_ == end_ || !finished_.contains(committed_)) return;
    // The first is void. Those behind it that are void too need not wait for their turn to learn it.
    std::vector<std::size_t> invalid;
    for (const auto& [test, attempt] : finished_) {
        if (!is_valid(attempt)) invalid.push_back(test);
    }
    for (const std::size_t test : invalid) {
        ledger_.discard(take_finished(test).findings.footprint);
        again_.insert(test);
    }
    window_ = std::max<std::size_t>(std::min<std::size_t>(window_, std::size_t{2} * series_.jobs) / 2, 1);
}

void Schedule::change_manner() {
    while (!finished_.empty()) ledger_.discard(take_finished(finished_.begin()->first).findings.footprint);
    again_.clear();
    if (!shared_file_.empty()) ledger_.make_private(std::exchange(shared_file_, {}));
    manner_ = next_manner_;
    sight_ = next_sight_;
    next_ = committed_;
    end_ = series_.size;
    window_ = std::size_t{16} * series_.jobs;
}

}  // namespace assay
