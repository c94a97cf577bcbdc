#include "spec/judging.h"

#include <fmt/core.h>

#include "run/supervisor.h"
#include "spec/records.h"

namespace assay {
namespace {

using Kind = SpecEvent::Kind;

/// Long texts are shown around where they part.
std::string shown(std::string_view value, std::string_view other) {
    constexpr std::size_t width = 200;
    if (!value.starts_with('t')) return std::string(value.substr(1));
    const auto change = static_cast<std::size_t>(std::ranges::mismatch(value, other).in1 - value.begin());
    const std::size_t start = change > width / 2 ? change - (width / 2) : 1;
    return (start > 1 ? "..." : "") + visible_string(value.substr(start, width)) +
           (start + width < value.size() ? "..." : "");
}

std::string reason_for(const SpecEvent& event, const Claim& claim) {
    const std::string subject = on_one_line(claim.subject);
    if (event.kind == Kind::Ending) return fmt::format("EXECUTE {}; expected: {}", event.first, event.second);
    if (event.kind == Kind::Shell)
        return fmt::format("{} ended with status {}{}{}", subject, event.first,
                           event.second.empty() ? "" : ": ", on_one_line(event.second.substr(0, 500)));
    if (event.kind == Kind::Value)
        return fmt::format("{} is {}, and has no expectation yet; assay learn fills it in", subject,
                           shown(event.first, ""));
    if (event.first.empty())
        return claim.expected.empty() ? subject + " is false"
                                      : subject + " differs from " + on_one_line(claim.expected);
    const std::string expected = shown(event.second, event.first);
    const bool is_literal = expected == claim.expected || claim.expected.starts_with('"') ||
                            claim.expected.starts_with("EXACTLY");
    return fmt::format("{} is {}, expected {}{}", subject, shown(event.first, event.second), expected,
                       is_literal ? "" : " (" + on_one_line(claim.expected) + ")");
}

}  // namespace

std::string on_one_line(std::string_view text) {
    std::string line;
    for (const char byte : trimmed(text)) {
        const bool is_blank = std::isspace(static_cast<unsigned char>(byte)) != 0;
        if (!is_blank || !line.ends_with(' ')) line += is_blank ? ' ' : byte;
    }
    return line;
}

Judgement judge_claims(const std::vector<Claim>& claims, const Observation& observation) {
    Judgement judgement{.printed = observation.printed + observation.log};
    bool is_finished = false;
    bool has_failure = false;
    for (const SpecEvent& event : events_in(observation.values)) {
        const auto index = static_cast<std::size_t>(event.number);
        if (event.kind == Kind::Finish) is_finished = index >= claims.size();
        if (event.kind == Kind::Finish || event.kind == Kind::Printed || event.kind == Kind::Death) continue;
        has_failure = has_failure || event.kind != Kind::Value;
        if (event.kind == Kind::Exception) {
            judgement.reasons.push_back("uncaught exception: " + on_one_line(event.first));
        } else if (event.kind == Kind::Missing) {
            judgement.reasons.push_back(
                fmt::format("it calls {}, which is defined nowhere; give it a STUB or a LINK", event.first));
        } else if (index < claims.size()) {
            judgement.reasons.push_back(to_text(Place{claims[index].place.file, claims[index].place.line}) +
                                        ": " + reason_for(event, claims[index]));
        }
    }
    if (!observation.completed()) {
        judgement.verdict = verdict_of(observation.ending);
        judgement.reasons.push_back((observation.ending == Ending::Crashed ? "crashed: " : "") +
                                    observation.detail);
        judgement.is_shared = observation.ending == Ending::Invalid;
        append(judgement.reasons, excerpt_of_errors(observation.log));
    } else if (has_failure || !is_finished) {
        judgement.verdict = Verdict::Failed;
        if (!has_failure) judgement.reasons.emplace_back("the test ended before all of its checks were made");
    } else if (!judgement.reasons.empty()) {
        judgement.verdict = Verdict::Error;
    }
    return judgement;
}

}  // namespace assay
