// The steps of a test. Those that need a shell are in enactment_shell.cpp.

#include "suite/enactment.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "suite/output_files.h"

namespace assay {
namespace {

int flags_for(Redirection::Kind kind) {
    if (kind == Redirection::Kind::Read) return O_RDONLY;
    return O_WRONLY | O_CREAT | (kind == Redirection::Kind::Append ? O_APPEND : O_TRUNC);
}

}  // namespace

Enactment::Enactment(const Production& production, const Stage& stage, ForkServers& servers,
                     std::size_t index, ShellState state, Strings own_settings)
    : production_(production),
      stage_(stage),
      servers_(servers),
      index_(index),
      test_(production.suite.universe.test(index)),
      state_(std::move(state)),
      own_settings_(std::move(own_settings)),
      root_(stage.prefix + production.suite.root.native()),
      watch_(production.timeout, stage.should_stop),
      errors_(test_.is_in_background ? StreamCapture::Way::File : StreamCapture::Way::Pipe),
      output_(is_private() ? Descriptor() : Descriptor(memfd_create("stdout", MFD_CLOEXEC))) {
    watch_.limit(errors_);
    if (!is_private()) {
        watch_.limit(output_.number());
        return;
    }
    watch_.limit(in_outputs(test_.output_name(index_)));
    for (const Move& move : test_.moves) watch_.limit(fs::path(folder()) / move.from);
}

std::string Enactment::relocated(std::string text) const {
    const std::string& real = production_.suite.root;
    if (stage_.prefix.empty() || !text.contains(real)) return text;
    for (const char* name : {"/inputs", "/outputs", "/scripts"})
        text = replace_all(replace_all(text, root_ + name, real + name), real + name, root_ + name);
    return text;
}

Command Enactment::command_for(Strings arguments) const {
    Command command{std::move(arguments), own_settings_, folder()};
    std::map<std::string, Environments::Entry> entries = production_.suite.environments.at(index_);
    for (const auto& [name, entry] : state_.exports) {
        if (entries[name].first_test <= entry.first_test) entries[name] = entry;
    }
    entries["PWD"].text = "PWD=" + command.folder;
    for (auto& [name, entry] : entries) command.environment.push_back(relocated(std::move(entry.text)));
    return command;
}

void Enactment::run() {
    if (Step done = run_steps(); !done) failure_ = std::move(done.error());
    if (!background_) lingering_.clear();
}

Enactment::Step Enactment::run_steps() {
    if (!errors_ || (!is_private() && !output_))
        return broken("cannot make a file in memory: " + last_system_error());
    TRY(run_hooks(test_.run_before));
    TRY(run_command());
    return run_hooks(test_.run_after);
}

Enactment::Step Enactment::finish(Result<Process> process, bool keeps_children) {
    if (!process) return broken(process.error().message);
    if (auto excess = watch_.wait(process->ending())) return std::unexpected(std::move(*excess));
    keeps_children ? lingering_.push_back(std::move(*process)) : void(status_ = process->wait());
    return {};
}

Enactment::Step Enactment::run_hooks(const std::vector<Hook>& hooks) {
    for (const Hook& hook : hooks) {
        const std::string path = fmt::format("{}/{}{}", root_, hooks_folder, name_as_word(hook.name).text);
        if (access(path.c_str(), X_OK) != 0)
            return broken("cannot run the hook " + path + ": " + last_system_error());
        const std::string arguments = relocated(hook.arguments);
        const std::optional<SimpleCommand> simple = parse_simple_command(arguments);
        Strings words = {"/bin/sh", "-c", state_.prelude() + shell_word(path) + " " + arguments};
        if (simple && simple->redirections.empty() && !state_.needs_shell()) {
            words = {path};
            append(words, expand(simple->words, folder()));
        }
        const int nowhere = TRY(open_file("/dev/null", O_WRONLY));
        TRY(finish(Process::start(command_for(std::move(words)), {nowhere, nowhere}), true));
    }
    return {};
}

Enactment::Step Enactment::run_command() {
    // The script has a blank after the parameters, which a last backslash would escape.
    const std::optional<SimpleCommand> simple =
        parse_simple_command(relocated(test_.driver + " " + test_.parameters + " "));
    std::optional<Command> command = simple ? direct_command(*simple) : std::nullopt;
    TRY(command ? run_directly(*command, *simple) : run_in_shell());
    return test_.has_pasted_scripts() ? Step{} : move_files();
}

std::optional<Command> Enactment::direct_command(const SimpleCommand& simple) const {
    if (test_.has_pasted_scripts() || state_.needs_shell() || test_.input.contains('$')) return std::nullopt;
    const SuiteProgram& program = production_.program;
    Command command = command_for(test_.driver.empty() ? program.words : Strings{});
    append(command.arguments, expand(simple.words, command.folder));
    if (command.arguments.empty()) return std::nullopt;
    const std::string& name = command.arguments.front();
    if (test_.driver.empty()) {
        if (!name.contains('/') || !state_.folder.empty()) command.program = program.file;
    } else if (!name.contains('/') || name.contains('=')) {
        if (!find_program(name) || !is_found_alike_by_shell(name)) return std::nullopt;
    }
    return command;
}

std::expected<int, Observation> Enactment::open_file(const std::string& path, int flags) {
    // A pipe must not hold up this thread, which keeps the time limit.
    const Descriptor& file =
        files_.emplace_back(open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, DEFFILEMODE));
    if (!file) return broken("cannot open " + shown_path(path) + ": " + last_system_error());
    fcntl(file.number(), F_SETFL, flags);
    return file.number();
}

std::expected<Enactment::Streams, Observation> Enactment::redirected(const SimpleCommand& simple) {
    using Kind = Redirection::Kind;
    Streams streams{no_input(), errors_.sink(), errors_.sink()};
    for (const auto& [descriptor, kind, file] : simple.redirections) {
        int& stream = streams.at(static_cast<std::size_t>(descriptor));
        if (kind == Kind::CopyOutput || kind == Kind::CopyErrors) {
            stream = kind == Kind::CopyOutput ? streams[1] : streams[2];
        } else {
            stream = TRY(open_file(fs::path(folder()) / file, flags_for(kind)));
            if (kind != Kind::Read) watch_.limit(stream);
        }
    }
    if (!test_.input.empty())
        streams[0] = TRY(open_file(root_ + "/inputs/" + name_as_word(test_.input).text, O_RDONLY));
    streams[1] = output_.number();
    if (is_private())
        streams[1] = TRY(open_file(in_outputs(test_.output_name(index_)), flags_for(Kind::Write)));
    if (production_.merges_errors) streams[2] = streams[1];
    return streams;
}

Enactment::Step Enactment::run_directly(const Command& command, const SimpleCommand& simple) {
    const Streams streams = TRY(redirected(simple));
    const bool can_fork = production_.program.has_fork_point && test_.driver.empty() && !is_private();
    if (ForkServer* server = can_fork ? servers_.launch(command, streams) : nullptr) {
        std::optional<Observation> excess = watch_.wait(server->ending());
        if (!excess) status_ = server->status();
        if (status_) return {};
        servers_.clear();
        return std::unexpected(
            excess.value_or(Observation{.ending = Ending::Crashed, .detail = "it ended its parent process"}));
    }
    Result<Process> process = Process::start(command, {streams[1], streams[2]}, streams[0]);
    if (!process || !test_.is_in_background) return finish(std::move(process), false);
    background_.emplace(std::move(*process));
    return {};
}

Enactment::Step Enactment::move_files() const {
    for (const Move& move : test_.moves) {
        for (const std::string& from : {folder(), root_ + "/scripts"}) {
            const Result<bool> moved =
                move_output(expand({name_as_word(relocated(move.from))}, from), from, in_outputs(move.to));
            if (!moved) return broken(moved.error().message);
            if (*moved || state_.folder.empty()) break;
        }
    }
    return {};
}

void Enactment::end_background(bool waits) {
    std::optional<Observation> excess = waits ? watch_.wait(background_->ending()) : std::nullopt;
    if (excess && excess->ending != Ending::TimedOut && !failure_) failure_ = std::move(excess);
    status_ = background_->wait_for({});
    if (!status_) report_ = Descriptor();
    background_.reset();
    lingering_.clear();
}

Observation Enactment::observe() {
    if (!failure_) failure_ = watch_.check_outputs();
    Observation observation = failure_.value_or(Observation{});
    const std::size_t kept = failure_ ? std::size_t{4096} : largest_output;
    observation.log = errors_.text(kept);
    observation.printed = is_private() ? "" : read_from(output_.number(), 0, kept);
    if (Step collected = failure_ ? Step{} : collect(observation); !collected) {
        observation.ending = collected.error().ending;
        observation.detail = collected.error().detail;
    }
    if (!is_private()) return observation;
    for (std::string* text : {&observation.printed, &observation.log, &observation.detail})
        *text = replace_all(*text, stage_.mirror, "");
    for (OutputFile& file : observation.files) file.content = replace_all(file.content, stage_.mirror, "");
    return observation;
}

Enactment::Step Enactment::collect(Observation& observation) const {
    const std::optional<Status> status = report_ ? TRY(status_in_shell(observation.log)) : status_;
    if (is_private()) {
        const std::string path = in_outputs(test_.output_name(index_));
        const Descriptor output(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
        if (!output)
            return broken("cannot read its output, " + shown_path(path) + ": " + last_system_error() +
                          (test_.parameters.contains(" #") ? "; the # starts a comment for the shell" : ""));
        observation.printed = read_from(output.number());
        for (const Move& move : test_.moves) {
            const Result<> read =
                read_output_files(in_outputs(move.to), name_as_word(move.to).text, observation.files);
            if (!read)
                return std::unexpected(
                    Observation{.ending = Ending::TooLarge, .detail = read.error().message});
        }
    }
    if (!status) return {};
    const Observation exit =
        observe_exit(*status, production_.merges_errors ? observation.printed : observation.log);
    observation.exit_code = exit.exit_code;
    return exit.completed() ? Step{} : std::unexpected(exit);
}

}  // namespace assay
