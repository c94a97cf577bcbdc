#include <unistd.h>

#include <cstdio>

#include "build/cache.h"
#include "cli/adapters.h"
#include "cli/arguments.h"
#include "search/protocol.h"
#include "support/interrupt.h"
#include "target/row_server.h"
#include "worker/replay.h"

namespace assay {
namespace {

/// Ends without running what the code under test may have left to be done at exit.
[[noreturn]] void work(std::string_view job) {
    const Result<> done = job == search_job ? serve_search() : serve_replay();
    if (!done) write_all(STDERR_FILENO, done.error().message);
    _exit(done ? EXIT_SUCCESS : EXIT_FAILURE);
}

ExitStatus dispatch(const Strings& words) {
    if (words.size() == 2 && words.front() == "__worker") work(words.back());
    if (words.size() == 2 && words.front() == "__rows") {
        serve_rows(words.back());
        return ExitStatus::Success;
    }
    for (const Adapter& adapter : adapters) {
        if (!words.empty() && words.front() == adapter.name)
            return adapter.command({words.begin() + 1, words.end()});
    }
    const auto parsed = parse_arguments(words);
    if (const auto* status = std::get_if<ExitStatus>(&parsed)) return *status;
    const auto& arguments = std::get<Arguments>(parsed);
    trim_cache();
    catch_interrupts();
    return arguments.command(arguments);
}

ExitStatus run(Strings words) {
    // Linked under the name of a tool that it replaces, it is that command.
    words.front() = fs::path(words.front()).filename();
    if (!is_among(words.front(), "testman mts tablix2_test cocotestengine")) words.erase(words.begin());
    const ExitStatus status = dispatch(words);
    if (std::fflush(stdout) == 0) return status;
    return give_up({"cannot write the output: " + last_system_error()});
}

}  // namespace
}  // namespace assay

int main(int count, char** words) {
    try {
        return static_cast<int>(assay::run({words, words + count}));
    } catch (const std::exception& error) {
        return static_cast<int>(assay::give_up({error.what()}));
    }
}
