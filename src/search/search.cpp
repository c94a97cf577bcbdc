// The worker's job of searching for the inputs of one function, and when it stops.

#include <ctime>

#include "run/worker_link.h"
#include "search/explorer.h"
#include "search/harvest.h"
#include "support/archive.h"
#include "support/interrupt.h"

namespace assay {
namespace {

// In steps.
constexpr double least_patience = 60e6;
constexpr double most_patience = 300e6;  ///< Progress in callees alone keeps a search going no longer.
constexpr double patience_for_findings = 600e3;
constexpr std::uint64_t full_shrinking = 2'000'000;
constexpr std::uint64_t hurried_shrinking = 200'000;

constexpr Seconds between_reports{0.2};

double processor_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// How many steps may pass without progress.
double patience(const SearchRequest& request, Trials& trials) {
    const Archive& archive = trials.archive();
    // With every goal reached, the search goes on a little to look for crashes.
    if (archive.open_wanted() == 0) return request.patience * patience_for_findings;
    const double steps =
        request.patience * std::max(least_patience, static_cast<double>(trials.cost_at_progress()));
    const bool is_hopeless = std::ranges::none_of(archive.entries(), &Entry::is_sound);
    if (archive.open_wanted_branches() == 0 || is_hopeless) return steps / 16;
    // A branch that only calls which crash have taken mostly leads to a failed assertion.
    return archive.unreached_wanted_branches() == 0 ? steps / 4 : steps;
}

bool is_finished(const SearchRequest& request, Trials& trials) {
    if (trials.archive().taken_branches() >= request.enough_branches) return true;
    if (trials.is_spent() || (trials.space().inputs().empty() && trials.archive().entries().size() == 1 &&
                              trials.archive().entries().front().is_sound))
        return true;
    if (static_cast<double>(trials.cost() - trials.cost_at_wanted_progress()) >
        request.patience * most_patience)
        return true;
    if (static_cast<double>(trials.cost() - trials.cost_at_progress()) < patience(request, trials))
        return false;
    return trials.archive().open_wanted() == 0 || !trials.allow_more_steps();
}

}  // namespace

Result<> serve_search() {
    const std::optional<SearchRequest> request = unpack<SearchRequest>(receive_request());
    if (!request) return fail("the request is damaged");
    catch_interrupts();
    Executor executor(request->subject);
    TRY(executor.start(Purpose::Search, 0));
    const InputSpace space(executor);
    Trials trials(executor, space, request->wanted, request->most_tries);
    Explorer explorer(trials, request->seed);

    const Clock::time_point start = Clock::now();
    Clock::time_point last_report = start;
    Clock::time_point last_harvest = start;
    const double seconds_before = processor_seconds();
    SearchReport report;
    explorer.begin(request->rows);
    for (const Loan& loan : request->loans) explorer.borrow(loan);
    while (report.state == SearchState::Running) {
        const Clock::time_point now = Clock::now();
        if (interrupted() || Seconds(now - start).count() >= request->seconds)
            report.state = SearchState::CutShort;
        if (is_finished(*request, trials)) report.state = SearchState::Finished;
        const bool is_last = report.state != SearchState::Running;
        if (is_last || now - last_report >= between_reports) {
            report.tries = trials.tries();
            report.seconds = processor_seconds() - seconds_before;
            report.branches = trials.archive().taken_branches();
            report.inputs = trials.archive().gainful_entries();
            if (is_last || now - last_harvest >= Seconds(request->seconds_between_harvests)) {
                report.harvest = gather_harvest(
                    trials, report.state == SearchState::Finished ? full_shrinking : hurried_shrinking);
                last_harvest = Clock::now();
            }
            send_message(pack(report));
            report.harvest.reset();
            last_report = now;
        }
        if (!is_last) explorer.advance();
    }
    return {};
}

}  // namespace assay
