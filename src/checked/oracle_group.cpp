#include "checked/oracle_group.h"

#include <fmt/core.h>

#include <csignal>
#include <random>

#include "cc/protocol.h"
#include "run/scratch.h"
#include "run/watch.h"
#include "support/archive.h"
#include "support/hash.h"
#include "support/interrupt.h"
#include "trace/trace_file.h"

namespace assay {
namespace {

constexpr std::uint32_t largest_seed = 0x7fffffff;

}  // namespace

std::uint64_t steps_for(Seconds timeout) {
    constexpr double steps_per_second = 30e6;
    return static_cast<std::uint64_t>(std::clamp(timeout.count(), 1.0, 1e6) * steps_per_second);
}

OracleGroup::OracleGroup(std::size_t size, fs::path file, OracleOptions options)
    : Group(size), file_(std::move(file)), options_(std::move(options)) {
    if (!options_.seed) options_.seed = 1 + (std::random_device()() % (largest_seed / 2));
}

Result<> OracleGroup::build() {
    if (!options_.kept_run.empty()) kept_ = TRY(Evidence::load(options_.kept_run));
    return {};
}

/// Gives the time limit that applied.
Seconds OracleGroup::observe_run(std::size_t test, Evidence& evidence, Seconds timeout,
                                 const Strings& environment) const {
    std::error_code error;
    Result<Launch> planned = launch(test, evidence);
    if (evidence.folder.empty() || !fs::create_directory(evidence.work(), error))
        planned = fail("cannot make a temporary folder; check TMPDIR");
    if (!planned) {
        evidence.observation = {.ending = Ending::Invalid, .detail = planned.error().message};
        return timeout;
    }
    append(planned->command.environment, environment);
    timeout = planned->timeout.value_or(timeout);
    evidence.observation = observe_process(planned->command, planned->input, timeout);
    return timeout;
}

/// A report names the first repeat that failed, and they end in any order.
bool OracleGroup::is_worth_keeping(std::size_t test, unsigned repeat) {
    const std::lock_guard lock(guard_);
    unsigned& first = first_kept_repeats_.emplace(test, repeat).first->second;
    first = std::min(first, repeat);
    return first == repeat;
}

Judgement OracleGroup::run_and_judge(std::size_t test, unsigned repeat, Seconds timeout) {
    if (kept_) return rule(test, *kept_, timeout).judgement;
    if (const std::lock_guard lock(guard_);
        final_judgements_.contains(test) && repeat > first_kept_repeats_[test])
        return final_judgements_.at(test);
    const ScratchFolder scratch;
    Evidence evidence{scratch.path(), static_cast<std::uint32_t>((std::uint64_t{*options_.seed} + repeat) %
                                                                 (std::uint64_t{largest_seed} + 1))};
    timeout = observe_run(test, evidence, timeout);
    auto [judgement, is_final] = rule(test, evidence, timeout);
    judgement.seed = evidence.seed;
    if (!counts_as_failed(judgement.verdict) || interrupted()) return judgement;
    if (is_worth_keeping(test, repeat) && evidence.observation.ending != Ending::Invalid) {
        const Result<fs::path> kept = evidence.keep(file_.filename().native() + "-" +
                                                    digest({shown_path(file_), id(test)}).substr(0, 6));
        if (kept) judgement.advice = advice(test, evidence, *kept);
        if (!kept) judgement.advice = {"its outputs could not be kept: " + kept.error().message};
    }
    if (const std::lock_guard lock(guard_); is_final) final_judgements_.emplace(test, judgement);
    return judgement;
}

void OracleGroup::execute(const std::vector<std::size_t>& tests, unsigned repeat, const RunOptions& options,
                          const Observer& observe) {
    for (std::size_t turn = 0; turn < tests.size(); ++turn) {
        const Judgement judgement = run_and_judge(tests[turn], repeat, options.timeout);
        if (!interrupted()) observe(turn, {.values = pack(judgement)});
    }
}

Judgement OracleGroup::judge(std::size_t /*test*/, const Observation& observation) const {
    return unpack<Judgement>(observation.values).value();
}

Result<Tracing> OracleGroup::trace(std::vector<std::size_t> tests, const RunOptions& options) {
    const ScratchFolder side;
    TRY(side.check());
    BranchRegister branches;
    TraceFile trace(side.path() / "trace", branches);
    std::vector<Observation> observations;
    for (const std::size_t test : tests) {
        const ScratchFolder scratch;
        Evidence evidence{scratch.path(), *options_.seed};
        observe_run(test, evidence, options.timeout, {ASSAY_TRACE_VARIABLE + trace.path().native()});
        observations.push_back({.ending = evidence.observation.ending, .goals = trace.take()});
    }
    if (branches.branches().empty()) observations.clear();
    return Tracing{branches.branches(), [observations](const Observer& observe) {
                       for (std::size_t turn = 0; turn < observations.size(); ++turn)
                           observe(turn, observations[turn]);
                   }};
}

Result<Status> OracleGroup::debug(std::size_t test) {
    if (const std::optional<Judgement> obstacle = judge_unrunnable(test))
        return fail(join(obstacle->reasons, "\n"));
    const ScratchFolder scratch;
    TRY(scratch.check());
    const Evidence evidence{scratch.path(), *options_.seed};
    std::error_code error;
    fs::create_directory(evidence.work(), error);
    Launch planned = TRY(launch(test, evidence));
    TRY(replace_file(scratch.path() / "input", planned.input, Durability::Disposable));
    Strings& words = planned.command.arguments;
    std::string start = "starti";
    for (std::size_t index = 1; index < words.size(); ++index) start += " " + shell_word(words[index]);
    words = {"gdb", "-quiet", "-ex", start + " < " + shell_word((scratch.path() / "input").native()),
             words.front()};
    Process debugger = TRY(Process::start_interactive(planned.command, {}));
    std::ignore = std::signal(SIGINT, SIG_IGN);  // Ctrl-C is for gdb.
    return debugger.wait();
}

}  // namespace assay
