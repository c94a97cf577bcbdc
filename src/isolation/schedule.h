#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>

#include "isolation/series.h"

namespace assay {

struct Attempt {
    std::size_t test = 0;
    std::shared_ptr<const std::string> legacy;  ///< What it started from.
    Performance performance;
    Findings findings;
    bool is_disturbed = false;
};

/// Hands out tests to lanes, and commits their attempts in the order of the tests.
class Schedule {
public:
    Schedule(const Series& series, Ledger& ledger, const Observer& observe);

    bool is_over() const;
    Manner manner() const { return manner_; }
    std::size_t lane_count() const;
    Sight sight() const { return sight_; }
    const std::string& needed_mirror() const { return needed_mirror_; }
    bool has_dependence() const;

    /// Nothing once all that can be done in this manner is done.
    std::optional<Attempt> take();
    bool is_void(std::size_t test) const { return test >= end_; }
    void deliver(Attempt attempt);
    /// When all lanes have stopped.
    void change_manner();

private:
    void end_manner_at(std::size_t test, const Findings& needs);
    bool is_valid(const Attempt& attempt) const;
    void commit_ready();
    Attempt take_finished(std::size_t test);

    const Series& series_;
    Ledger& ledger_;
    const Observer& observe_;
    std::mutex guard_;
    std::condition_variable change_;

    Manner manner_;
    Manner next_manner_;
    Sight sight_ = Sight::Covered;
    Sight next_sight_ = Sight::Covered;
    std::string needed_mirror_;
    std::string shared_file_;
    std::size_t committed_ = 0;
    std::size_t next_ = 0;
    std::atomic<std::size_t> end_;  ///< The first test that needs the next manner.
    std::size_t window_ = 0;        ///< How far ahead of the first uncommitted test another may start.
    std::set<std::size_t> again_;
    std::map<std::size_t, Attempt> finished_;
    std::size_t finished_bytes_ = 0;
    std::map<std::size_t, unsigned> disturbances_;
    std::shared_ptr<const std::string> legacy_ = std::make_shared<const std::string>();
    bool has_legacy_ = false;
    bool has_one_lane_ = false;
};

}  // namespace assay
