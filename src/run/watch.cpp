#include "run/watch.h"

#include <fmt/core.h>

#include "run/sanitizer_report.h"

namespace assay {
namespace {

/// Interpreters say "runtime error" too, but not of a line and column in C.
bool is_from_a_sanitizer(const SanitizerReport& report, std::string_view errors) {
    if (report.place.file.empty()) return errors.contains("==ERROR: ");
    return report.place.column != 0 &&
           is_among(fs::path(report.place.file).extension().native(), ".c .h .cc .cpp .cxx .hh .hpp .tcc");
}

}  // namespace

std::optional<Observation> Watch::wait(
    const std::function<bool(std::chrono::milliseconds)>& ends_within) const {
    while (!ends_within(std::chrono::milliseconds(20))) {
        if (auto flood = check_outputs()) return flood;
        if (should_stop_()) return Observation{.ending = Ending::Invalid, .detail = "it was stopped"};
        if (Clock::now() - start_ > timeout_) {
            return Observation{.ending = Ending::TimedOut,
                               .detail = fmt::format("still running after {:g} s", timeout_.count())};
        }
    }
    return std::nullopt;
}

std::optional<Observation> Watch::check_outputs() const {
    const auto is_large_file = [](const fs::path& file) {
        std::error_code error;
        return fs::file_size(file, error) > largest_output && !error;
    };
    if (std::ranges::none_of(outputs_, [](int output) { return size_of(output) > largest_output; }) &&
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

}  // namespace assay
