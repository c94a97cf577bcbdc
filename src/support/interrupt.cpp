#include "support/interrupt.h"

#include <atomic>
#include <csignal>

namespace assay {
namespace {

std::atomic<bool> was_interrupted;

}  // namespace

void catch_interrupts() {
    struct sigaction action{};
    action.sa_handler = [](int) { was_interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);
}

bool interrupted() {
    return was_interrupted;
}

}  // namespace assay
