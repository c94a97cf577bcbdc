// A test whose command needs a shell, or that has pasted scripts.

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include <charconv>
#include <csignal>
#include <cstring>

#include "runtime_texts.h"
#include "suite/enactment.h"

namespace assay {
namespace {

constexpr std::array fatal_signals = {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV, SIGSYS};

/// Of a command whose status is lost, as in a pipeline, the shell says only this.
std::optional<int> signal_announced_in(std::string_view log) {
    for (const std::string_view line : split(log, '\n')) {
        for (const int signal : fatal_signals) {
            if (line.substr(0, line.find(" (core dumped)")) == sigdescr_np(signal) && signal != SIGKILL)
                return signal;
        }
    }
    return std::nullopt;
}

}  // namespace

bool Enactment::is_found_alike_by_shell(const std::string& name) const {
    const bool has_own_path =
        state_.exports.contains("PATH") || production_.suite.environments.at(index_).contains("PATH");
    return !has_own_path && !is_among(name, "echo printf test [ kill pwd") &&
           !state_.functions.contains(name);
}

std::string Enactment::shell_command() const {
    std::string text = test_.driver;
    if (text.empty()) {
        const SuiteProgram& program = production_.program;
        const std::string& name = program.words.front();
        const bool can_move = test_.has_pasted_scripts() || !state_.folder.empty();
        text = can_move && name.contains('/') ? "\"$assay_program\"" : shell_word(name);
        if (!name.contains('/') && !is_found_alike_by_shell(name)) text = shell_word(program.file.native());
        for (std::size_t index = 1; index < program.words.size(); ++index)
            text += " " + shell_word(program.words[index]);
    }
    text += " " + relocated(test_.parameters);
    if (!test_.input.empty()) text += " < " + shell_word(root_) + "/inputs/" + name_for_shell(test_.input);
    text += is_private() ? " > " + shell_word(in_outputs(test_.output_name(index_))) : " >&3 3>&-";
    return production_.merges_errors ? text + " 2>&1" : text;
}

Enactment::Step Enactment::run_in_shell() {
    const PastedScripts& pasted = production_.suite.pasted;
    const std::string scripts = shell_word(root_ + "/scripts");
    std::string moves;
    for (const Move& move : test_.has_pasted_scripts() ? test_.moves : std::vector<Move>{}) {
        moves += fmt::format("mv -f -- {0} {1} 2>/dev/null || mv -f -- {2}/{0} {1} 2>/dev/null\n",
                             name_for_shell(move.from), shell_word(in_outputs(move.to)), scripts);
    }
    const std::string before = relocated(pasted.text_of(test_.pasted_before));
    const std::string after = relocated(pasted.text_of(test_.pasted_after));
    const std::string users_text = before + test_.driver + " " + test_.parameters + "\n" + after;
    const bool can_change_state = test_.has_pasted_scripts() || !test_.driver.empty() ||
                                  test_.parameters.find_first_of(";&") != std::string::npos;
    const bool is_left_running = test_.is_in_background && !test_.has_pasted_scripts();
    const std::string script = fill_template(
        runtime::suite_test_sh_in,
        {{"PRELUDE", state_.prelude()},
         {"BEFORE", before},
         {"SCRIPTS", scripts},
         {"NAME", shell_word(production_.program.words.front())},
         {"FILE", shell_word(production_.program.file.native())},
         {"COMMAND", shell_command() + (test_.is_in_background && !is_left_running ? " &" : "")},
         {"MOVES", moves},
         {"AFTER", after},
         {"EPILOGUE", can_change_state && !is_left_running ? state_.epilogue(users_text) : ""}});
    if (!test_.input.empty() && !test_.input.contains('$') && before.empty())
        TRY(open_file(root_ + "/inputs/" + name_as_word(test_.input).text, O_RDONLY));

    Command command = command_for({"sh", "-c", script});
    command.program = "/bin/sh";
    report_ = Descriptor(memfd_create("report", MFD_CLOEXEC));
    Result<Process> shell = Process::start(
        command,
        {errors_.sink(), errors_.sink(), is_private() ? no_input() : output_.number(), report_.number()});
    if (shell && is_left_running) {
        background_.emplace(std::move(*shell));
        return {};
    }
    TRY(finish(std::move(shell), test_.has_pasted_scripts()));
    const std::string report = read_from(report_.number());
    state_.absorb(users_text, std::string_view(report).substr(report.find('\n') + 1), command.environment,
                  index_);
    state_.note_definitions(before + after);
    if (state_.folder == root_ + "/scripts") state_.folder.clear();
    if (test_.is_in_background) background_.emplace(std::move(lingering_.back()));
    return {};
}

std::expected<Status, Observation> Enactment::status_in_shell(std::string_view log) const {
    const std::string report = read_from(report_.number());
    int code = 0;
    const bool has_run =
        std::from_chars(report.data(), report.data() + report.size(), code).ec == std::errc{};
    const bool is_missing = (code == 127 && log.ends_with("not found\n")) ||
                            (code == 2 && log.starts_with("sh: ") && log.contains(": cannot "));
    if (!has_run || is_missing) return broken("the shell could not run it");
    // A shell gives a death by signal N as 128 + N, which a program can also exit with.
    if (contains(fatal_signals, code - 128)) return Status{.signal = code - 128};
    return Status{code, signal_announced_in(log).value_or(0)};
}

}  // namespace assay
