#pragma once

#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <thread>

#include "isolation/access.h"
#include "support/descriptor.h"

namespace assay {

/// Makes each use of a file wait for a decision: by the thread that builds the gate, and by every process
/// that it starts. That thread cannot get rid of the gate, so it has to end with it.
class Gate {
public:
    /// Runs on a thread of its own. A call that it does not allow fails, and a child that made it is killed.
    using Keeper = std::function<bool(const std::vector<Access>&)>;

    Gate(GateScope scope, Keeper keeper);
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;
    Gate(Gate&&) = delete;
    Gate& operator=(Gate&&) = delete;
    ~Gate();

    static bool is_possible();
    /// False where the kernel or a sandbox offers no such thing.
    explicit operator bool() const { return static_cast<bool>(listener_); }

    /// While it is not watching, the keeper is not asked: the gate's own thread passes, and nobody else.
    void set_watching(bool is_watching);
    /// The gate's own thread passes, and the keeper is asked about the others.
    void set_watching_others();
    /// The keeper does not run meanwhile, so `act` may touch no file.
    void while_idle(const auto& act) {
        const std::lock_guard lock(guard_);
        act();
    }
    /// Whether a signal has broken off a waiting call since this was last asked. Its program may then have
    /// seen an error that it would not have seen otherwise.
    bool take_disturbance();

private:
    void serve();
    void answer(const seccomp_notif& call);

    Keeper keeper_;
    pid_t own_thread_;
    Descriptor listener_;
    Descriptor closing_;
    std::mutex guard_;
    bool watches_own_ = false;
    bool watches_others_ = false;
    bool is_disturbed_ = false;
    std::optional<std::uint64_t> last_call_;
    std::promise<void> started_;
    std::promise<void> installed_;
    std::jthread thread_;
};

}  // namespace assay
