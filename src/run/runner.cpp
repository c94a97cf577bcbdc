#include "run/runner.h"

#include <fmt/core.h>

#include <map>
#include <mutex>
#include <set>

#include "support/interrupt.h"
#include "support/parallel.h"

namespace assay {
namespace {

/// The repeats of one test.
struct Record {
    unsigned runs = 0;
    unsigned passes = 0;
    Judgement telling;  ///< The first that failed, else the last.

    void add(Judgement judgement) {
        ++runs;
        if (judgement.verdict == Verdict::Passed) ++passes;
        if (telling.verdict == Verdict::Passed) telling = std::move(judgement);
    }

    Judgement conclude() {
        if (passes != 0 && passes != runs) {
            telling.verdict = Verdict::Flaky;
            telling.reasons.push_back(fmt::format("passed {} of {} runs", passes, runs));
        }
        return std::move(telling);
    }
};

/// Neighbouring tests of one group: the unit of scheduling.
struct Share {
    std::size_t group = 0;
    std::size_t first = 0;
    std::size_t end = 0;
};

std::vector<Share> divide(const std::vector<Group*>& groups, unsigned jobs) {
    constexpr std::size_t largest_share = 5000;
    std::size_t total = 0;
    for (const Group* group : groups) total += group->size();
    const std::size_t size = std::clamp<std::size_t>((total + jobs - 1) / jobs, 1, largest_share);
    std::vector<Share> shares;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        const bool is_divisible = groups[group]->scheduling() == Scheduling::Independent;
        const std::size_t step = is_divisible ? size : groups[group]->size();
        for (std::size_t first = 0; first < groups[group]->size(); first += step) {
            shares.push_back({group, first, std::min(first + step, groups[group]->size())});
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

    void add(std::size_t group, std::size_t test, Judgement judgement) {
        const std::lock_guard lock(guard_);
        waiting_.emplace(Position{group, test}, std::move(judgement));
        while (!waiting_.empty() && waiting_.begin()->first == next_) pass_on_first();
    }

    /// After an interrupt there are gaps.
    void flush() {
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
    std::map<Position, Judgement> waiting_;
    Position next_;
};

void run_share(Group& group, const Share& share, const Result<>& build, const RunOptions& options,
               Queue& queue) {
    std::vector<std::size_t> runnable;
    for (std::size_t test = share.first; test < share.end; ++test) {
        std::optional<Judgement> judgement =
            build ? group.judge_unrunnable(test) : Judgement{Verdict::Error, {build.error().message}, true};
        judgement ? queue.add(share.group, test, std::move(*judgement)) : runnable.push_back(test);
    }
    std::vector<Record> records(runnable.size());
    for (unsigned repeat = 0; repeat < options.repeat && !runnable.empty() && !interrupted(); ++repeat) {
        group.execute(runnable, repeat, options, [&](std::size_t index, const Observation& observation) {
            Record& record = records[index];
            record.add(group.judge(runnable[index], observation));
            if (record.runs == options.repeat) queue.add(share.group, runnable[index], record.conclude());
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

    const std::vector<Share> shares = divide(groups, options.jobs);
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
