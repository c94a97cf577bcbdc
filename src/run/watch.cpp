#include "run/watch.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "run/sanitizer_report.h"
#include "support/interrupt.h"

namespace assay {
namespace {

/// Interpreters say "runtime error" too, but not of a line and column in C.
bool is_from_a_sanitizer(const SanitizerReport& report, std::string_view errors) {
    if (report.place.file.empty()) return errors.contains("==ERROR: ");
    return report.place.column != 0 &&
           is_among(fs::path(report.place.file).extension().native(), ".c .h .cc .cpp .cxx .hh .hpp .tcc");
}

}  // namespace

std::optional<Observation> Watch::wait(int ending) const {
    std::vector<pollfd> events;
    for (const StreamCapture* capture : captures_) events.push_back({capture->source(), POLLIN});
    events.push_back({ending, POLLIN});
    for (;;) {
        const bool has_news = poll(events.data(), events.size(), 20) > 0;
        const bool has_ended = has_news && events.back().revents != 0;
        for (StreamCapture* capture : captures_) capture->drain();
        if (has_ended) return std::nullopt;
        if (auto flood = check_outputs()) return flood;
        if (should_stop_()) return Observation{.ending = Ending::Invalid, .detail = "it was stopped"};
        if (Clock::now() - start_ > timeout_) {
            return Observation{.ending = Ending::TimedOut,
                               .detail = fmt::format("still running after {:g} s", timeout_.count())};
        }
    }
}

std::optional<Observation> Watch::check_outputs() const {
    const auto is_large_file = [](const fs::path& file) {
        std::error_code error;
        return fs::file_size(file, error) > largest_output && !error;
    };
    if (std::ranges::none_of(outputs_, [](int output) { return size_of(output) > largest_output; }) &&
        std::ranges::none_of(captures_, &StreamCapture::is_too_large) &&
        std::ranges::none_of(files_, is_large_file))
        return std::nullopt;
    return Observation{.ending = Ending::TooLarge, .detail = "its output is larger than the limit of 64 MiB"};
}

Observation observe_exit(const Status& status, std::string_view errors) {
    if (errors.contains("Sanitizer") || errors.contains("runtime error")) {
        const std::optional<SanitizerReport> report = parse_sanitizer_report(errors);
        if (report && is_from_a_sanitizer(*report, errors)) {
            const std::string place = report->place.file.empty() ? "" : " at " + to_text(report->place);
            return {.ending = Ending::Crashed, .detail = "a sanitizer found: " + report->summary + place};
        }
    }
    if (status.signal != 0) return {.ending = Ending::Crashed, .detail = status.describe()};
    return {.exit_code = status.code};
}

Observation observe_process(const Command& command, std::string_view input, Seconds timeout) {
    const auto run = [&]() -> Result<Observation> {
        const Descriptor given = input.empty() ? Descriptor() : TRY(Descriptor::in_memory(input));
        StreamCapture output(StreamCapture::Way::Pipe);
        StreamCapture errors(StreamCapture::Way::Pipe);
        if (!output || !errors) return fail("cannot make a pipe: " + last_system_error());
        if (given) lseek(given.number(), 0, SEEK_SET);
        Watch watch(timeout, interrupted);
        watch.limit(output);
        watch.limit(errors);
        Process process =
            TRY(Process::start(command, {output.sink(), errors.sink()}, given ? given.number() : no_input()));
        std::optional<Observation> excess = watch.wait(process.ending());
        const Status status = excess ? Status{} : process.wait();
        if (!excess) excess = watch.check_outputs();
        const std::size_t kept = excess ? std::size_t{1} << 20 : largest_output;
        std::string log = errors.text(kept);
        Observation observation = excess ? *excess : observe_exit(status, log);
        observation.log = std::move(log);
        observation.printed = output.text(kept);
        return observation;
    };
    Result<Observation> observation = run();
    return observation ? std::move(*observation)
                       : Observation{.ending = Ending::Invalid, .detail = observation.error().message};
}

Judgement judge_unfinished(const Observation& observation) {
    Judgement judgement{verdict_of(observation.ending),
                        {(observation.ending == Ending::Crashed ? "crashed: " : "") + observation.detail}};
    append(judgement.reasons, excerpt_of_errors(observation.log));
    return judgement;
}

}  // namespace assay
