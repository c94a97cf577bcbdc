#include "run/runner.h"

#include <fmt/core.h>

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
    std::vector<std::optional<Judgement>> judgements;
    bool is_done = false;
};

std::vector<Share> divide(const std::vector<Group*>& groups, unsigned jobs) {
    constexpr std::size_t largest_share = 5000;
    std::size_t total = 0;
    for (const Group* group : groups) total += group->size();
    const std::size_t size = std::clamp<std::size_t>((total + jobs - 1) / jobs, 1, largest_share);
    std::vector<Share> shares;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        const std::size_t step = groups[group]->is_sequence() ? groups[group]->size() : size;
        for (std::size_t first = 0; first < groups[group]->size(); first += step) {
            shares.push_back({group, first, std::min(first + step, groups[group]->size())});
        }
    }
    return shares;
}

void run_share(const Group& group, Share& share, const RunOptions& options) {
    std::vector<std::size_t> runnable;
    for (std::size_t test = share.first; test < share.end; ++test) {
        share.judgements.push_back(group.judge_unrunnable(test));
        if (!share.judgements.back()) runnable.push_back(test);
    }
    std::vector<Record> records(runnable.size());
    for (unsigned repeat = 0; repeat < options.repeat && !runnable.empty(); ++repeat) {
        const auto judge = [&](std::size_t index, const Observation& observation) {
            records[index].add(group.judge(runnable[index], observation));
        };
        supervise(group.batch(runnable, repeat), options.timeout, judge, interrupted);
    }
    for (std::size_t index = 0; index < runnable.size(); ++index) {
        if (records[index].runs == options.repeat)
            share.judgements[runnable[index] - share.first] = records[index].conclude();
    }
}

}  // namespace

void run_groups(const std::vector<Group*>& groups, const RunOptions& options, const RunListener& listener) {
    std::vector<Result<>> builds(groups.size());
    // One group of each build goes first, or every thread would wait for the same compiler.
    std::vector<std::size_t> order;
    std::vector<std::size_t> followers;
    std::set<std::string> names;
    for (std::size_t index = 0; index < groups.size(); ++index) {
        (names.insert(groups[index]->build_name()).second ? order : followers).push_back(index);
    }
    append(order, followers);
    in_parallel(groups.size(), options.jobs, [&](std::size_t turn) {
        if (!interrupted()) builds[order[turn]] = groups[order[turn]]->build();
    });
    if (interrupted()) return;
    std::set<std::string> reported_errors;
    for (const Result<>& build : builds) {
        if (!build && reported_errors.insert(to_text(build.error())).second)
            listener.build_failed(build.error());
    }

    std::vector<Share> shares = divide(groups, options.jobs);
    std::mutex reporting;
    std::size_t reported = 0;
    in_parallel(shares.size(), options.jobs, [&](std::size_t index) {
        Share& share = shares[index];
        if (const Result<>& build = builds[share.group]) {
            run_share(*groups[share.group], share, options);
        } else {
            share.judgements.assign(share.end - share.first,
                                    Judgement{Verdict::Error, {build.error().message}, true});
        }
        const std::lock_guard lock(reporting);
        share.is_done = true;
        for (; reported < shares.size() && shares[reported].is_done; ++reported) {
            Share& next = shares[reported];
            std::size_t test = next.first;
            for (auto& judgement : std::exchange(next.judgements, {})) {
                if (judgement) listener.judged(*groups[next.group], test, std::move(*judgement));
                ++test;
            }
        }
    });
}

}  // namespace assay
