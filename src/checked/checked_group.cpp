#include "checked/checked_group.h"

#include <fmt/core.h>

#include "checked/oracle.h"
#include "run/scratch.h"
#include "run/watch.h"

namespace assay {
namespace {

Judgement broken_oracle(Strings causes) {
    causes.front().insert(0, "broken oracle: ");
    return {Verdict::Error, std::move(causes)};
}

}  // namespace

Result<std::unique_ptr<CheckedGroup>> CheckedGroup::open(const fs::path& file, OracleOptions options) {
    std::string text = TRY(read_text_file(file));
    std::vector<OracleBlock> blocks = find_blocks(file, text);
    return std::make_unique<CheckedGroup>(file, std::move(text), std::move(blocks), std::move(options));
}

CheckedGroup::CheckedGroup(const fs::path& file, std::string text, std::vector<OracleBlock> blocks,
                           OracleOptions options)
    : OracleGroup(blocks.size(), file, std::move(options)),
      text_(std::move(text)),
      blocks_(std::move(blocks)) {
    for (const OracleBlock& block : blocks_)
        plans_.push_back(block.flaw ? std::unexpected(lines_of(*block.flaw)) : read_plan(source_of(block)));
}

unsigned CheckedGroup::repeats(std::size_t test, std::optional<unsigned> asked) const {
    const auto& plan = plans_[index_of(test)];
    return plan && !judges_kept_run() ? asked.value_or(plan->repeats.value_or(1)) : 1;
}

std::string CheckedGroup::id(std::size_t test) const {
    return fmt::format("{}::block{}", shown_path(file()), index_of(test) + 1);
}

Description CheckedGroup::describe(std::size_t test) const {
    const auto& plan = plans_[index_of(test)];
    Strings words;
    for (const std::string& word : plan ? plan->command : Strings{})
        words.push_back(word.starts_with('{') && word.ends_with('}') ? word : shell_word(word));
    return {.title = file().filename().native() +
                     (blocks_.size() == 1 ? "" : fmt::format(": block {}", index_of(test) + 1)),
            .place = {file(), blocks_[index_of(test)].line},
            .action = join(words, " ")};
}

std::optional<fs::path> CheckedGroup::find(const std::string& program) const {
    const std::string name = filled(program, {});
    if (std::optional<fs::path> beside = find_program(file().parent_path() / name)) return beside;
    return name.contains('/') ? std::nullopt : find_program(name);
}

std::optional<Judgement> CheckedGroup::judge_unrunnable(std::size_t test) const {
    const auto& plan = plans_[index_of(test)];
    if (!plan) return broken_oracle(plan.error());
    for (const std::string& program : judges_kept_run() ? Strings{} : plan->required) {
        // One that is there, and cannot be run, is an error.
        if (!find(program) && !path_exists(file().parent_path() / program))
            return Judgement{Verdict::Skipped, {"it requires " + program + ", which is missing"}};
    }
    return std::nullopt;
}

/// What is put in is never searched again, since a file's name can have braces too.
std::string CheckedGroup::filled(std::string_view word, const Evidence& evidence) const {
    const std::map<std::string_view, std::string> values = {
        {"{file}", file()},
        {"{dir}", file().parent_path()},
        {"{seed}", std::to_string(evidence.seed)},
        {"{stdout}", evidence.folder / "stdout"},
        {"{stderr}", evidence.folder / "stderr"},
        {"{exit-code}", std::to_string(evidence.observation.exit_code.value_or(0))}};
    std::string text;
    while (!word.empty()) {
        const auto value = word[0] == '{' ? values.find(word.substr(0, word.find('}') + 1)) : values.end();
        text += value != values.end() ? std::string_view(value->second) : word.substr(0, 1);
        word.remove_prefix(value != values.end() ? value->first.size() : 1);
    }
    return text;
}

Result<Command> CheckedGroup::command_for(const Strings& words, const Plan& plan,
                                          const Evidence& evidence) const {
    const std::optional<fs::path> program = find(words.front());
    if (!program)
        return fail(
            fmt::format("there is no program {0} to run, beside the file or on the PATH; (requires {0}) "
                        "would skip the test",
                        visible_string(words.front())));
    Command command{
        .environment = {"ASSAY_SEED=" + std::to_string(evidence.seed), "PWD=" + evidence.work().native()},
        .folder = evidence.work()};
    for (const std::string& word : words) command.arguments.push_back(filled(word, evidence));
    command.arguments.front() = program->lexically_normal();
    for (const std::string& setting : plan.environment)
        command.environment.push_back(filled(setting, evidence));
    return command;
}

std::string CheckedGroup::text_without_blocks() const {
    std::string text;
    std::size_t at = 0;
    for (const OracleBlock& block : blocks_) {
        text += std::string_view(text_).substr(at, block.begin - at);
        at = std::min(block.end + 1, text_.size());
    }
    return text.append(text_, at);
}

Result<OracleGroup::Launch> CheckedGroup::launch(std::size_t test, const Evidence& evidence) const {
    const Plan& plan = plan_of(test);
    Launch launch{TRY(command_for(plan.command, plan, evidence)), filled(plan.input.value_or(""), evidence),
                  plan.timeout};
    if (!plan.input_file) return launch;
    const fs::path path = file().parent_path() / filled(*plan.input_file, evidence);
    Result<std::string> input = read_file(path);
    if (!input) return fail(shown_path(path) + ": " + input.error().message);
    launch.input = std::move(*input);
    return launch;
}

Judgement CheckedGroup::ask_checker(const Plan& plan, const Evidence& evidence, Seconds timeout) const {
    // It works on a copy, so that a run which is kept is as the program left it.
    const ScratchFolder scratch;
    if (const Result<> made = scratch.check(); !made) return {Verdict::Error, {made.error().message}};
    const Evidence copy{scratch.path(), evidence.seed, evidence.observation};
    std::error_code error;
    fs::copy(evidence.work(), copy.work(), fs::copy_options::recursive | fs::copy_options::copy_symlinks,
             error);
    const Result<Command> command = command_for(plan.checker, plan, copy);
    const Result<> saved =
        error ? fail("cannot copy the program's files for the checker: " + error.message()) : copy.save();
    if (!command || !saved) return broken_oracle({command ? saved.error().message : command.error().message});
    const Observation said = observe_process(*command, evidence.observation.printed, timeout);
    if (said.completed() && said.exit_code == 0) return {};
    Judgement judgement{Verdict::Failed, {"the checker refused the answer"}};
    if (!said.completed()) judgement = broken_oracle({"the checker: " + said.detail});
    if (said.completed() && said.exit_code != 1)
        judgement = broken_oracle({fmt::format(
            "the checker ended with status {}, and only 0 and 1 are verdicts", *said.exit_code)});
    constexpr std::size_t most_lines = 10;
    const std::string text = said.printed + said.log;
    const std::vector<std::string_view> lines = split(text, '\n');
    for (const std::string_view line : std::span(lines).last(std::min(lines.size(), most_lines)))
        judgement.reasons.push_back("checker: " + visible_string(line.substr(0, 200)));
    return judgement;
}

OracleGroup::Ruling CheckedGroup::rule_on_answer(std::size_t test, const Evidence& evidence,
                                                 Seconds timeout) const {
    const Plan& plan = plan_of(test);
    Opinion opinion = consult_oracle(
        source_of(blocks_[index_of(test)]), [this] { return text_without_blocks(); }, evidence,
        steps_for(timeout));
    const int status = evidence.observation.exit_code.value_or(0);
    const bool has_read_status =
        opinion.has_read_status || std::ranges::any_of(plan.checker, [](const std::string& word) {
            return word.contains("{exit-code}");
        });
    const bool has_failed_unread = status != 0 && !has_read_status;
    if (has_failed_unread)
        opinion.objections.insert(opinion.objections.begin(),
                                  fmt::format("exit status {}, which the oracle never read", status));
    Judgement judgement;
    // An oracle that trips over an answer which it has already refused is not broken. But where failure is
    // the aim, it must not pass for that.
    if (!opinion.objections.empty() && (opinion.breakage.empty() || !plan.should_fail)) {
        judgement = {Verdict::Failed, std::move(opinion.objections)};
        if (status != 0) append(judgement.reasons, excerpt_of_errors(evidence.observation.log));
    } else if (!opinion.breakage.empty()) {
        judgement = broken_oracle(std::move(opinion.breakage));
        if (evidence.observation.printed.empty() && !opinion.has_hit_limit)
            judgement.reasons.emplace_back("the program printed nothing");
    } else if (!plan.checker.empty()) {
        judgement = ask_checker(plan, evidence, timeout);
    } else if (opinion.checks == 0) {
        judgement = broken_oracle(
            {"the block checks nothing; it needs a (test ...) that is reached, or a (checker \"...\")"});
    }
    if (plan.should_fail && !has_failed_unread && judgement.verdict != Verdict::Error) {
        judgement =
            judgement.verdict == Verdict::Failed
                ? Judgement{}
                : Judgement{Verdict::Failed, {"every check held, but the block has (expect-failure)"}};
    }
    judgement.printed = std::move(opinion.displayed);
    return {std::move(judgement), opinion.has_hit_limit};
}

OracleGroup::Ruling CheckedGroup::rule(std::size_t test, const Evidence& evidence, Seconds timeout) const {
    if (!evidence.observation.completed())
        return {judge_unfinished(evidence.observation), evidence.observation.ending == Ending::Invalid};
    return rule_on_answer(test, evidence, plan_of(test).timeout.value_or(timeout));
}

Strings CheckedGroup::advice(std::size_t test, const Evidence& evidence, const fs::path& kept) const {
    const std::string command =
        "assay run " + shell_word(blocks_.size() == 1 ? shown_path(file()) : id(test));
    return {"judge again: " + command + " --judge " + shell_word(shown_path(kept)),
            fmt::format("run again: {} --seed {} --repeat 1", command, evidence.seed)};
}

}  // namespace assay
