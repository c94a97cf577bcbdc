#pragma once

#include "isolation/series.h"
#include "run/fork_server.h"
#include "run/watch.h"
#include "suite/shell_text.h"
#include "suite/suite.h"

namespace assay {

/// What the tests of one run have in common.
struct Production {
    const Suite& suite;
    const SuiteProgram& program;
    Seconds timeout;
    bool merges_errors = false;
};

/// One run of one test, step by step as its script would go.
class Enactment {
public:
    /// `own_settings` are added to the environment.
    Enactment(const Production& production, const Stage& stage, ForkServers& servers, std::size_t index,
              ShellState state, Strings own_settings);

    /// Runs the hooks and the command. A command in the background is only started.
    void run();
    bool is_in_background() const { return background_.has_value(); }
    /// Gives a command in the background the rest of its time, if `waits`. It may still be running then.
    void end_background(bool waits);
    Observation observe();
    const ShellState& state() const { return state_; }

private:
    using Step = std::expected<void, Observation>;
    using Streams = std::array<int, 3>;

    static std::unexpected<Observation> broken(std::string cause) {
        return std::unexpected(Observation{.ending = Ending::Invalid, .detail = std::move(cause)});
    }

    Step run_steps();
    Step run_hooks(const std::vector<Hook>& hooks);
    Step run_command();
    Step run_directly(const Command& command, const SimpleCommand& simple);
    Step run_in_shell();
    Step move_files() const;
    Step collect(Observation& observation) const;

    std::optional<Command> direct_command(const SimpleCommand& simple) const;
    std::string shell_command() const;
    /// False for a command of the shell's own, and if the suite has set the PATH.
    bool is_found_alike_by_shell(const std::string& name) const;
    std::expected<Status, Observation> status_in_shell(std::string_view log) const;
    Command command_for(Strings arguments) const;
    std::expected<int, Observation> open_file(const std::string& path, int flags);
    std::expected<Streams, Observation> redirected(const SimpleCommand& simple);
    Step finish(Result<Process> process, bool keeps_children);

    std::string relocated(std::string text) const;
    std::string folder() const { return state_.folder.empty() ? root_ + "/scripts" : state_.folder; }
    std::string in_outputs(const std::string& name) const {
        return root_ + "/outputs/" + name_as_word(name).text;
    }
    bool is_private() const { return !stage_.mirror.empty(); }

    const Production& production_;
    const Stage& stage_;
    ForkServers& servers_;
    std::size_t index_;
    Invocation test_;
    ShellState state_;
    Strings own_settings_;
    std::string root_;  ///< As the test sees it.
    Watch watch_;
    StreamCapture errors_;  ///< With all else that the script would leave on the terminal.
    Descriptor output_;     ///< In a private root it is a file in `outputs` instead.
    Descriptor report_;     ///< A shell's exit status and state.
    std::vector<Descriptor> files_;
    std::vector<Process> lingering_;  ///< What these have started lives until the test is over.
    std::optional<Process> background_;
    std::optional<Status> status_;
    std::optional<Observation> failure_;
};

}  // namespace assay
