#include "report/terminal.h"

#include <fmt/core.h>

#include <span>

#include "model/pass_rate.h"
#include "report/console.h"
#include "support/files.h"

namespace assay {
namespace {

constexpr std::size_t most_shown_per_file = 10;
constexpr std::size_t most_printed_lines = 5;
constexpr std::string_view indent = "      ";

std::string_view label_of(Verdict verdict) {
    switch (verdict) {
    case Verdict::Crashed: return "CRASH";
    case Verdict::Timeout: return "HANG";
    case Verdict::Flaky: return "FLAKY";
    case Verdict::Skipped: return "SKIP";
    case Verdict::Error: return "ERROR";
    default: return "FAIL";
    }
}

}  // namespace

Strings explanation_of(const Judgement& judgement) {
    Strings lines = judgement.reasons;
    if (!counts_as_failed(judgement.verdict)) return lines;
    const auto& [runs, passes, first_failure, first_verdict, by_verdict] = judgement.repeats;
    Strings run;
    if (runs > 1) run.push_back(fmt::format("in repeat {} of {}", first_failure + 1, runs));
    if (judgement.seed) run.push_back(fmt::format("with seed {}", *judgement.seed));
    if (!run.empty()) lines.push_back(join(run, ", "));
    for (const Verdict other : {Verdict::Failed, Verdict::Crashed, Verdict::Timeout, Verdict::Error}) {
        const unsigned count = by_verdict.at(static_cast<std::size_t>(other));
        if (count != 0 && other != first_verdict)
            lines.push_back(
                fmt::format("{} had another verdict: {}", counted(count, "later repeat"), name_of(other)));
    }
    if (judgement.verdict != Verdict::Flaky || runs == 0) return lines;
    const auto [low, high] = pass_rate_interval(passes, runs);
    lines.push_back(fmt::format(
        "passed {} of {} runs ({:.4g}%); with 95% confidence its pass rate is between {:.4g}% and {:.4g}%",
        passes, runs, 100.0 * passes / runs, 100 * low, 100 * high));
    return lines;
}

void print_entry(std::string_view label, const Description& description, const Strings& reasons) {
    const Tone tone = is_among(label, "LEARN NEW PRUNE ROW TEST SKIP NOTE") ? Tone::Caution : Tone::Bad;
    print_line(fmt::format("{} {:<48}  {}", toned(tone, fmt::format("{:<5}", label)), description.title,
                           toned(Tone::Quiet, to_text(description.place))));
    if (!description.action.empty()) print_line(fmt::format("{}{}", indent, description.action));
    for (const std::string& reason : reasons) print_line(fmt::format("{}{}", indent, reason));
}

void TerminalReporter::report(const Outcome& outcome) {
    const auto& [id, judgement, description] = outcome;
    if (judgement.verdict == Verdict::Passed) {
        // A remark holds for the tests after this one too.
        if (judgement.reasons.empty() || !shared_causes_.insert(description.place.file).second) return;
        print_entry("NOTE", {.title = description.title, .place = description.place},
                    {"passed, but " + judgement.reasons.front()});
        return print_line("");
    }
    if (judgement.is_shared && !shared_causes_.insert(join(judgement.reasons, "\n")).second) return;
    if (++counts_by_file_[description.place.file] > most_shown_per_file) return;
    print_entry(label_of(judgement.verdict), description, explanation_of(judgement));
    const std::vector<std::string_view> printed = split(
        judgement.verdict == Verdict::Failed || judgement.seed ? std::string_view(judgement.printed) : "",
        '\n');
    for (const std::string_view line :
         std::span(printed).last(std::min(printed.size(), most_printed_lines))) {
        print_line(fmt::format("{}printed: {}", indent, visible_string(line.substr(0, 200))));
    }
    for (const std::string& line : judgement.advice)
        print_line(fmt::format("{}{}", indent, toned(Tone::Quiet, line)));
    if (!description.advice.empty())
        print_line(fmt::format("{}{}", indent, toned(Tone::Quiet, description.advice)));
    if (judgement.is_difference)
        print_line(fmt::format("{}{}", indent, toned(Tone::Quiet, description.advice_if_different)));
    print_line("");
}

void TerminalReporter::finish() {
    for (const auto& [file, count] : counts_by_file_) {
        if (count > most_shown_per_file)
            print_line(fmt::format("and {} more in {}", count - most_shown_per_file, shown_path(file)));
    }
}

std::string log_entry(const std::string& id, const Judgement& judgement) {
    std::string entry = fmt::format("=== {}: {}\n", id, name_of(judgement.verdict));
    for (const std::string& reason : explanation_of(judgement)) entry += fmt::format("--- {}\n", reason);
    return entry + judgement.printed +
           (judgement.printed.empty() || judgement.printed.ends_with('\n') ? "" : "\n");
}

std::string summary_line(const Tally& tally) {
    const bool is_good = tally.failed == 0 && tally.passed != 0;
    return toned(is_good ? Tone::Good : Tone::Bad,
                 fmt::format("{} passed, {} failed, {} skipped", tally.passed, tally.failed, tally.skipped));
}

}  // namespace assay
