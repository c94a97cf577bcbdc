#include "suite/suite_group.h"

#include <fmt/core.h>

#include "run/watch.h"
#include "suite/performance.h"
#include "suite/script.h"
#include "support/archive.h"

namespace assay {
namespace {

/// The options that it takes to name the suite again.
std::string options_for(const SuiteSettings& settings) {
    std::string text;
    for (const std::string& word : settings.options_given) text += " " + shell_word(word);
    return text;
}

}  // namespace

Result<std::unique_ptr<SuiteGroup>> SuiteGroup::open(SuiteSettings settings, bool traces) {
    Suite suite = TRY(Suite::read(settings));
    Comparer comparer = TRY(Comparer::create(settings));
    Expectations expectations = TRY(Expectations::open(settings.expectations_folder(), suite));
    if (settings.merges_errors && !expectations.is_from_a_script() && !expectations.is_empty() &&
        !expectations.has_merged_errors()) {
        return fail(
            "these were learned with standard error apart; leave out --merge-stderr, or delete them and "
            "learn again",
            {expectations.folder()});
    }
    return std::make_unique<SuiteGroup>(std::move(settings), std::move(suite), std::move(expectations),
                                        std::move(comparer), traces);
}

SuiteGroup::SuiteGroup(SuiteSettings settings, Suite suite, Expectations expectations, Comparer comparer,
                       bool traces)
    : Group(suite.universe.size()),
      settings_(std::move(settings)),
      suite_(std::move(suite)),
      expectations_(std::move(expectations)),
      comparer_(std::move(comparer)),
      shown_path_(shown_path(settings_.universe)) {
    if (traces) branches_.emplace();
}

std::string SuiteGroup::id(std::size_t test) const {
    return fmt::format("{}::t{}", shown_path_, index_of(test) + 1);
}

Description SuiteGroup::describe(std::size_t test) const {
    const std::size_t index = index_of(test);
    const std::string file = settings_.universe.filename();
    if (program_.words.empty()) return {.title = file, .place = {settings_.universe}};
    const std::string comment(trimmed(suite_.universe.test(index).comment.value_or("")));
    Description description{.title = fmt::format("{}: t{}{}", file, index + 1,
                                                 comment.empty() ? "" : " " + visible_string(comment)),
                            .place = suite_.universe.place(index),
                            .action = pasteable_command(suite_, program_.words, index)};
    if (!expectations_.is_from_a_script())
        description.advice_if_different =
            "accept: assay learn " + shell_word(id(test)) + options_for(settings_);
    return description;
}

Result<> SuiteGroup::build() {
    if (settings_.program.empty())
        return fail("name the program to test with --exe, or in a [[suite]] of assay.toml",
                    {settings_.universe});
    program_ = TRY(SuiteProgram::find(settings_.program, settings_.program_base, suite_.root));
    return {};
}

bool SuiteGroup::run(const SuiteProgram& program, const std::vector<std::size_t>& indexes,
                     const RunOptions& options, const Observer& observe, const Extras& extras) const {
    if (indexes.empty()) return false;
    Cast cast{.tests = indexes, .jobs = options.jobs, .branches = extras.branches};
    if (extras.runs_earlier_tests.value_or(!expectations_.is_independent())) {
        cast.tests.resize(indexes.back() + 1);
        std::iota(cast.tests.begin(), cast.tests.end(), 0);
    }
    cast.is_endless = [this](std::size_t index) {
        const Result<std::optional<Outputs>> expected = expectations_.of(suite_, index);
        return expected && *expected && (*expected)->status == still_running;
    };
    const bool has_dependence =
        perform({suite_, program, options.timeout, merges_errors()}, cast,
                [&](std::size_t turn, Observation observation) {
                    const auto found = std::ranges::lower_bound(indexes, cast.tests[turn]);
                    if (*found == cast.tests[turn])
                        observe(static_cast<std::size_t>(found - indexes.begin()), std::move(observation));
                });
    return !has_dependence && cast.tests.size() == suite_.universe.size();
}

std::vector<std::size_t> SuiteGroup::indexes_of(const std::vector<std::size_t>& tests) const {
    std::vector<std::size_t> indexes;
    for (const std::size_t test : tests) indexes.push_back(index_of(test));
    return indexes;
}

void SuiteGroup::execute(const std::vector<std::size_t>& tests, unsigned repeat, const RunOptions& options,
                         const Observer& observe) {
    const std::vector<std::size_t> indexes = indexes_of(tests);
    const bool traces = branches_ && repeat == 0;
    if (traces) trace_of_test_.resize(size());
    const auto keep_trace = [&](std::size_t turn, Observation observation) {
        trace_of_test_[tests[turn]] = traces_.add(
            pack(Observation{.ending = observation.ending, .goals = std::move(observation.goals)}));
        observe(turn, std::move(observation));
    };
    traces ? run(program_, indexes, options, keep_trace, {&*branches_})
           : run(program_, indexes, options, observe, {});
}

Judgement SuiteGroup::judge(std::size_t test, const Observation& observation) const {
    return observation.completed() ? judge(test, outputs_of(observation)) : judge_unfinished(observation);
}

Judgement SuiteGroup::judge(std::size_t test, const Outputs& actual) const {
    const Result<std::optional<Outputs>> expected = expectations_.of(suite_, index_of(test));
    if (!expected)
        return {.verdict = Verdict::Error,
                .reasons = {std::string(trimmed(to_text(expected.error())))},
                .is_difference = true};
    if (!*expected) {
        const std::string folder = shown_path(expectations_.folder());
        if (expectations_.is_from_a_script())
            return {Verdict::Error, {folder + " has no output of this test"}};
        if (!expectations_.is_empty())
            return {
                .verdict = Verdict::Error, .reasons = {"it has no expectation yet"}, .is_difference = true};
        return {Verdict::Error,
                {"there are no expectations in " + folder + "; store today's outputs with: assay learn " +
                 shell_word(shown_path_) + options_for(settings_)},
                true};
    }
    Strings differences = comparer_.differences(**expected, actual);
    if (differences.empty()) return {};
    return {.verdict = Verdict::Failed, .reasons = std::move(differences), .is_difference = true};
}

Result<Tracing> SuiteGroup::trace(std::vector<std::size_t> tests, const RunOptions& /*options*/) {
    for (const Result<Extent>& kept : trace_of_test_) TRY(kept);
    Tracing tracing{branches_->branches()};
    if (tracing.branches.empty())
        return fail("the program left no trace; build it with: make CC=\"assay cc gcc\"", {program_.file});
    tracing.observe = [this, tests = std::move(tests)](const Observer& observe) {
        for (std::size_t turn = 0; turn < tests.size(); ++turn)
            observe(turn, unpack<Observation>(traces_.read(*trace_of_test_[tests[turn]])).value());
    };
    return tracing;
}

Result<Status> SuiteGroup::debug(std::size_t test) {
    TRY(build());
    return fail("a test of a suite is a command; put gdb --args before the program in: " +
                describe(test).action);
}

}  // namespace assay
