#include "run/runner.h"

#include <map>
#include <mutex>
#include <set>

#include "support/interrupt.h"
#include "support/parallel.h"

namespace assay {
namespace {

/// The repeats of one test, which may end in any order.
struct Record {
    Judgement telling;  ///< The first that failed, else the last.

    void add(unsigned repeat, Judgement judgement) {
        Repeats repeats = telling.repeats;
        ++repeats.runs;
        ++repeats.by_verdict.at(static_cast<std::size_t>(judgement.verdict));
        const bool has_passed = judgement.verdict == Verdict::Passed;
        if (has_passed) ++repeats.passes;
        if (telling.verdict == Verdict::Passed || (!has_passed && repeat < repeats.first_failure)) {
            repeats.first_failure = repeat;
            repeats.first_verdict = judgement.verdict;
            telling = std::move(judgement);
        }
        telling.repeats = repeats;
    }

    Judgement conclude() {
        if (telling.repeats.passes != 0 && telling.verdict != Verdict::Passed)
            telling.verdict = Verdict::Flaky;
        return std::move(telling);
    }
};

/// Neighbouring tests of one group, and some of their repeats: the unit of scheduling.
struct Share {
    std::size_t group = 0;
    std::size_t first = 0;
    std::size_t end = 0;
    unsigned first_repeat = 0;
    unsigned end_repeat = 0;
};

std::vector<Share> divide(const std::vector<Group*>& groups, const RunOptions& options) {
    constexpr std::size_t largest_share = 5000;
    constexpr unsigned most_shares_of_a_test = 1000;
    std::size_t total = 0;
    for (const Group* group : groups) total += group->size();
    const std::size_t size =
        std::clamp<std::size_t>((total + options.jobs - 1) / options.jobs, 1, largest_share);
    std::vector<Share> shares;
    for (std::size_t index = 0; index < groups.size(); ++index) {
        const Group& group = *groups[index];
        const bool is_separate = group.scheduling() == Scheduling::Separate;
        const std::size_t whole = is_separate ? 1 : group.size();
        const std::size_t step = group.scheduling() == Scheduling::Independent ? size : whole;
        for (std::size_t first = 0; first < group.size(); first += step) {
            const unsigned repeats = group.repeats(first, options.repeat);
            const unsigned stride = is_separate ? 1 + (repeats / most_shares_of_a_test) : repeats;
            for (unsigned repeat = 0; repeat < repeats; repeat += stride)
                shares.push_back({index, first, std::min(first + step, group.size()), repeat,
                                  std::min(repeat + stride, repeats)});
        }
    }
    return shares;
}

/// Takes judgements in any order, and passes each on as soon as those before it have gone.
class Queue {
public:
    Queue(const std::vector<Group*>& groups, const RunListener& listener)
        : groups_(groups), listener_(listener) {
        skip_ended_groups();
    }

    /// `repeats` is how many the test has in all.
    void add(std::size_t group, std::size_t test, unsigned repeat, unsigned repeats, Judgement judgement) {
        const std::lock_guard lock(guard_);
        const Position position{group, test};
        Record& record = records_[position];
        record.add(repeat, std::move(judgement));
        if (record.telling.repeats.runs < repeats) return;
        waiting_.emplace(position, records_.extract(position).mapped().conclude());
        while (!waiting_.empty() && waiting_.begin()->first == next_) pass_on_first();
    }

    /// After an interrupt there are gaps. A test that has failed once has failed, however many repeats are
    /// left.
    void flush() {
        for (auto& [position, record] : records_) {
            if (record.telling.verdict != Verdict::Passed) waiting_.emplace(position, record.conclude());
        }
        while (!waiting_.empty()) pass_on_first();
    }

private:
    using Position = std::pair<std::size_t, std::size_t>;

    void pass_on_first() {
        auto first = waiting_.extract(waiting_.begin());
        const auto [group, test] = first.key();
        listener_.judged(*groups_[group], test, std::move(first.mapped()));
        next_ = {group, test + 1};
        skip_ended_groups();
    }

    void skip_ended_groups() {
        while (next_.first < groups_.size() && next_.second == groups_[next_.first]->size())
            next_ = {next_.first + 1, 0};
    }

    const std::vector<Group*>& groups_;
    const RunListener& listener_;
    std::mutex guard_;
    std::map<Position, Record> records_;
    std::map<Position, Judgement> waiting_;
    Position next_;
};

void run_share(Group& group, const Share& share, const Result<>& build, const RunOptions& options,
               Queue& queue) {
    std::vector<std::size_t> runnable;
    for (std::size_t test = share.first; test < share.end; ++test) {
        std::optional<Judgement> judgement =
            build ? group.judge_unrunnable(test) : Judgement{Verdict::Error, {build.error().message}, true};
        if (!judgement) runnable.push_back(test);
        if (judgement && share.first_repeat == 0) queue.add(share.group, test, 0, 1, std::move(*judgement));
    }
    const unsigned repeats = group.repeats(share.first, options.repeat);
    for (unsigned repeat = share.first_repeat;
         repeat < share.end_repeat && !runnable.empty() && !interrupted(); ++repeat) {
        group.execute(runnable, repeat, options, [&](std::size_t index, const Observation& observation) {
            queue.add(share.group, runnable[index], repeat, repeats,
                      group.judge(runnable[index], observation));
        });
    }
}

std::vector<Result<>> build_all(const std::vector<Group*>& groups, unsigned jobs) {
    std::vector<Result<>> builds(groups.size());
    // One group of each build goes first, or every thread would wait for the same compiler.
    std::vector<std::size_t> order;
    std::vector<std::size_t> followers;
    std::set<std::string> names;
    for (std::size_t index = 0; index < groups.size(); ++index) {
        (names.insert(groups[index]->build_name()).second ? order : followers).push_back(index);
    }
    append(order, followers);
    in_parallel(groups.size(), jobs, [&](std::size_t turn) {
        if (!interrupted()) builds[order[turn]] = groups[order[turn]]->build();
    });
    return builds;
}

}  // namespace

void run_groups(const std::vector<Group*>& groups, const RunOptions& options, const RunListener& listener) {
    const std::vector<Result<>> builds = build_all(groups, options.jobs);
    if (interrupted()) return;
    std::set<std::string> reported_errors;
    for (const Result<>& build : builds) {
        if (!build && reported_errors.insert(to_text(build.error())).second)
            listener.build_failed(build.error());
    }

    const std::vector<Share> shares = divide(groups, options);
    const auto runs_alone = [&](std::size_t index) {
        return groups[shares[index].group]->scheduling() == Scheduling::Own;
    };
    Queue queue(groups, listener);
    for (std::size_t first = 0, end = 1; first < shares.size(); first = end++) {
        while (!runs_alone(first) && end < shares.size() && !runs_alone(end)) ++end;
        in_parallel(end - first, options.jobs, [&](std::size_t turn) {
            const Share& share = shares[first + turn];
            run_share(*groups[share.group], share, builds[share.group], options, queue);
        });
    }
    queue.flush();
}

}  // namespace assay
