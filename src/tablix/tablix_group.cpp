#include "tablix/tablix_group.h"

#include <fmt/core.h>

#include <set>

#include "checked/oracle_source.h"
#include "run/watch.h"
#include "support/xml.h"
#include "tablix/ttf_oracle.h"

namespace assay {
namespace {

constexpr std::string_view prefix = "_ttf__";
constexpr std::string_view unknown_error = "unknown error: ";
constexpr Seconds longest_oracle{10};

Judgement unknown(Strings causes) {
    causes.front().insert(0, unknown_error);
    return {Verdict::Error, std::move(causes)};
}

Strings last_lines(const Observation& observation) {
    constexpr std::size_t most = 10;
    const std::string text = observation.printed + observation.log;
    Strings lines;
    for (const std::string_view line : split(text, '\n')) {
        const bool is_banner = line.starts_with("TABLIX") || line.starts_with("Copyright");
        if (!is_banner && !trimmed(line).empty())
            lines.emplace_back(trimmed(line.substr(line.rfind('\r', line.size() - 2) + 1)).substr(0, 200));
    }
    lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(std::min(lines.size(), most)));
    return lines;
}

Judgement judge_failed_solver(const Observation& observation) {
    Judgement judgement = judge_unfinished(observation);
    if (observation.completed())
        judgement.reasons = {fmt::format("the solver ended with status {}", *observation.exit_code)};
    if (judgement.verdict == Verdict::Error || judgement.verdict == Verdict::Failed)
        return unknown(judgement.reasons);
    judgement.reasons.resize(1);
    const std::string said = observation.printed + observation.log;
    if (said.contains("Can't contact local daemon")) {
        judgement.reasons = {"pvmd is not running, and the solver needs it; start it with: pvmd &"};
    } else if (said.contains("PVM_ALLOW_ROOT")) {
        judgement.reasons = {
            "PVM refuses to run as root; start pvmd and the tests as another user, or set PVM_ALLOW_ROOT=1 "
            "for both"};
    } else {
        append(judgement.reasons, last_lines(observation));
    }
    return judgement;
}

std::set<fs::path> results_in(const fs::path& folder) {
    std::set<fs::path> results;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().filename().native().starts_with(std::string(prefix) + "result") &&
            entry.path().extension() == ".xml")
            results.insert(entry.path());
    }
    return results;
}

}  // namespace

TablixGroup::TablixGroup(const fs::path& file, Strings options)
    : OracleGroup(1, file, {}), options_(std::move(options)), text_(read_text_file(file)) {
    pugi::xml_document document;
    const Result<pugi::xml_node> root =
        text_ ? parse_xml(document, file, *text_) : std::unexpected(text_.error());
    if (!root) flaw_ = root.error();
    has_old_syntax_ = root && std::string_view(root->name()) == "school";
}

std::string TablixGroup::id(std::size_t /*test*/) const {
    return lower_case(file().extension().native()) == ".xml" ? file().stem() : file().filename();
}

std::optional<Judgement> TablixGroup::judge_unrunnable(std::size_t /*test*/) const {
    if (flaw_) return Judgement{Verdict::Crashed, lines_of(*flaw_)};
    for (const std::string& program :
         has_old_syntax_ ? Strings{solver(), "tablix_output"} : Strings{solver()}) {
        if (!find_program(program)) return Judgement{Verdict::Skipped, {program + " is not on the PATH"}};
    }
    return std::nullopt;
}

/// The solver stays in the user's folder, where the paths in its options start.
Result<OracleGroup::Launch> TablixGroup::launch(std::size_t /*test*/, const Evidence& evidence) const {
    Launch launch{{{solver(), "-o", evidence.work() / prefix}}};
    append(launch.command.arguments, options_);
    launch.command.arguments.push_back(file());
    return launch;
}

Judgement TablixGroup::ask_old_exporter(const fs::path& result, Seconds timeout) const {
    const Observation said = observe_process({{"tablix_output", "-s", file(), "ttf", result}}, "", timeout);
    Judgement judgement;
    const std::string text = said.printed + said.log;
    for (const std::string_view line : split(text, '\n')) {
        if (line.contains("test number ") && line.contains(" failed"))
            judgement.reasons.emplace_back(trimmed(line));
    }
    if (!judgement.reasons.empty()) judgement.verdict = Verdict::Failed;
    if (said.completed() && said.exit_code == 0) return judgement;
    judgement = {Verdict::Error, {"tablix_output failed" + (said.completed() ? "" : ": " + said.detail)}};
    append(judgement.reasons, last_lines(said));
    return judgement;
}

Judgement TablixGroup::judge_result(const fs::path& result, Seconds timeout) const {
    if (!text_) return unknown(lines_of(text_.error()));
    timeout = std::min(timeout, longest_oracle);
    if (has_old_syntax_) return ask_old_exporter(result, timeout);
    const Result<Timetable> timetable = Timetable::read(result);
    if (!timetable) return unknown(lines_of(timetable.error()));
    return judge_timetable(file(), *text_, *timetable, steps_for(timeout));
}

Judgement TablixGroup::judge_run(const Evidence& evidence, Seconds timeout) const {
    if (!evidence.observation.completed() || evidence.observation.exit_code != 0)
        return judge_failed_solver(evidence.observation);
    const std::set<fs::path> results = results_in(evidence.work());
    if (results.empty()) return unknown({"the solver ended with status 0, and wrote no result"});
    for (const fs::path& result : results) {
        Judgement judgement = judge_result(result, timeout);
        if (judgement.verdict == Verdict::Passed) continue;
        for (std::string& reason : judgement.reasons)
            reason = replace_all(reason, evidence.work().native() + "/", "");
        judgement.reasons.push_back("in " + result.filename().native());
        return judgement;
    }
    return {};
}

OracleGroup::Ruling TablixGroup::rule(std::size_t /*test*/, const Evidence& evidence, Seconds timeout) const {
    return {judge_run(evidence, timeout), true};
}

Strings TablixGroup::advice(std::size_t /*test*/, const Evidence& /*evidence*/, const fs::path& kept) const {
    const fs::path folder = Evidence{kept}.work();
    if (results_in(folder).empty()) return {"what the solver printed is in " + shown_path(kept)};
    return {fmt::format("judge again: assay tablix2_test --judge {} {}/{}result*.xml",
                        shell_word(shown_path(file())), shell_word(shown_path(folder)), prefix)};
}

std::string_view tablix_verdict(const Judgement& judgement, bool has_old_syntax) {
    switch (judgement.verdict == Verdict::Flaky ? judgement.repeats.first_verdict : judgement.verdict) {
    case Verdict::Passed: return has_old_syntax ? "passed (old syntax)" : "passed";
    case Verdict::Skipped: return "skipped";
    case Verdict::Failed: return "FAILED (ttf test failed)";
    case Verdict::Error:
        return judgement.reasons.front().starts_with(unknown_error)
                   ? "FAILED (unknown error)"
                   : "FAILED (most likely scheme syntax error)";
    default: return "FAILED (tablix crashed)";
    }
}

}  // namespace assay
