#include "discover/searcher.h"

#include <csignal>

#include "run/worker_link.h"
#include "support/archive.h"
#include "support/interrupt.h"

namespace assay {

Result<SearchEnd> run_search(Command worker, SearchRequest request,
                             const std::function<void(const SearchReport&)>& receive) {
    constexpr unsigned most_workers = 4;
    constexpr Seconds longest_silence{120};
    worker.arguments.emplace_back(search_job);
    for (unsigned count = 0; count < most_workers && !interrupted(); ++count) {
        const Clock::time_point start = Clock::now();
        WorkerLink link = TRY(WorkerLink::start(worker, pack(request)));
        SearchReport last;
        const auto take = [&](std::string_view message) {
            last = unpack<SearchReport>(message).value_or(SearchReport{});
            receive(last);
        };
        bool is_stopping = false;
        std::optional<Status> status;
        while (!status && link.silence() < longest_silence) {
            if (interrupted() && !std::exchange(is_stopping, true)) link.send_signal(SIGTERM);
            status = link.poll(take);
        }
        if (last.state != SearchState::Running) return SearchEnd{};
        if (!status) return SearchEnd{SearchFault::Silent, "the search stopped answering"};
        if (status->signal == 0)
            return SearchEnd{SearchFault::NotLoaded,
                             "the code could not be loaded: " +
                                 std::string(trimmed(link.log().substr(0, link.log().find('\n'))))};
        // The same tries would do the same damage, and fewer are less likely to.
        ++request.seed;
        request.most_tries = std::min<std::uint64_t>(request.most_tries, 100'000 >> (4 * count));
        request.seconds -= Seconds(Clock::now() - start).count();
    }
    if (interrupted()) return SearchEnd{};
    return SearchEnd{SearchFault::Damaged, "the code damaged the process that searched it"};
}

}  // namespace assay
