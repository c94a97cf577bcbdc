#include "isolation/series.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "isolation/gate.h"
#include "isolation/schedule.h"
#include "run/scratch.h"
#include "support/interrupt.h"

namespace assay {
namespace {

/// The real folder that tests start in while none writes. If it has to be made, it goes again afterwards.
class StartingFolder {
public:
    explicit StartingFolder(fs::path path)
        : path_(std::move(path)),
          is_made_(mkdir(path_.c_str(), ACCESSPERMS) == 0),
          lock_(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
        flock(lock_.number(), LOCK_SH | LOCK_NB);
    }
    StartingFolder(const StartingFolder&) = delete;
    StartingFolder& operator=(const StartingFolder&) = delete;
    StartingFolder(StartingFolder&&) = delete;
    StartingFolder& operator=(StartingFolder&&) = delete;

    ~StartingFolder() {
        if (is_made_ && flock(lock_.number(), LOCK_EX | LOCK_NB) == 0) rmdir(path_.c_str());
    }

    bool is_there() const { return static_cast<bool>(lock_); }

private:
    fs::path path_;
    bool is_made_;
    Descriptor lock_;
};

class SeriesRun {
public:
    SeriesRun(const Series& series, const Observer& observe)
        : series_(series),
          observe_(observe),
          ledger_(scratch_.path() / "store"),
          schedule_(series, ledger_, observe) {}

    bool run() {
        for (; !schedule_.is_over(); schedule_.change_manner()) {
            const Manner manner = schedule_.manner();
            std::optional<StartingFolder> start;
            if (manner == Manner::Reading) start.emplace(series_.root / "scripts");
            is_startable_ = !start || start->is_there();
            if (manner != Manner::Reading) prepare_ledger();
            std::vector<std::jthread> lanes;
            const std::size_t count =
                manner >= Manner::InOrder ? 1 : std::min<std::size_t>(series_.jobs, series_.size);
            for (std::size_t lane = 0; lane < count; ++lane)
                lanes.emplace_back([this, lane, manner] { work(lane, manner); });
        }
        return schedule_.has_dependence();
    }

private:
    void prepare_ledger() {
        if (std::exchange(is_ledger_prepared_, true)) return;
        for (const std::string& folder : series_.empty_folders) ledger_.start_empty(folder);
        if (!path_exists(series_.root / "scripts")) ledger_.start_empty(series_.root / "scripts");
    }

    Places places_of(std::size_t lane, Manner manner) const {
        Places places{
            .root = series_.root, .inputs = resolved(series_.root / "inputs"), .scratch = scratch_.path()};
        places.side = scratch_.path() / ("side" + std::to_string(lane));
        // All have one length, which can show in what a test prints.
        const std::string own_mirror = scratch_.path() / ("lane" + std::to_string(10000 + lane));
        if (manner >= Manner::InOrder) {
            const std::string& needed = schedule_.needed_mirror();
            places.mirror = needed.size() == own_mirror.size() ? needed : own_mirror;
        } else if (manner == Manner::Speculating) {
            places.mirror = own_mirror;
        }
        return places;
    }

    void work(std::size_t lane, Manner manner) {
        const Places places = places_of(lane, manner);
        mkdir(places.side.c_str(), S_IRWXU);
        std::optional<Mirror> mirror;
        if (manner != Manner::Reading && !scratch_.path().empty())
            mirror.emplace(places.mirror, places.root, ledger_);
        if (mirror && manner >= Manner::InOrder) mirror->bring_everything();
        std::string trouble = mirror ? mirror->trouble() : "";
        if (scratch_.path().empty()) trouble = "cannot make a temporary folder; check TMPDIR";

        Tracker tracker(manner, places, ledger_,
                        mirror && manner == Manner::Speculating ? &*mirror : nullptr);
        std::optional<Gate> gate;
        if (manner != Manner::Unwatched) {
            gate.emplace(manner == Manner::Speculating ? Scope::Everything : Scope::Writes,
                         [&](const std::vector<Access>& accesses) { return tracker.allows(accesses); });
        }
        std::size_t test = 0;
        const auto should_stop = [&] {
            return interrupted() || tracker.has_stopped() || schedule_.is_void(test);
        };
        const auto performer = series_.make_performer({places.mirror, places.side, should_stop});
        while (std::optional<Attempt> attempt = schedule_.take()) {
            test = attempt->test;
            if (!trouble.empty()) {
                attempt->findings.refusal = trouble;
            } else if (manner < Manner::InOrder && (!*gate || !is_startable_)) {
                attempt->findings.needed_manner = *gate ? Manner::Speculating : Manner::Unwatched;
            } else {
                make(*attempt, manner, *performer, tracker, gate);
            }
            if (!attempt->findings.refusal.empty())
                attempt->performance = {
                    Observation{.ending = Ending::Invalid, .detail = attempt->findings.refusal}};
            schedule_.deliver(std::move(*attempt));
        }
        performer->finish(observe_);
    }

    static void make(Attempt& attempt, Manner manner, Performer& performer, Tracker& tracker,
                     std::optional<Gate>& gate) {
        tracker.begin();
        if (gate) gate->set_watching(true);
        attempt.performance = performer.perform(attempt.test, *attempt.legacy);
        // In order, tests can go on in the background.
        if (manner < Manner::InOrder) gate->set_watching(false);
        if (manner == Manner::Speculating) {
            const Ending ending = attempt.performance.observation->ending;
            attempt.is_disturbed = gate->take_disturbance() && ending != Ending::TimedOut &&
                                   ending != Ending::TooLarge && !tracker.has_stopped();
        }
        const auto collect = [&] { attempt.findings = tracker.finish(); };
        manner == Manner::InOrder ? gate->while_idle(collect) : collect();
    }

    const Series& series_;
    const Observer& observe_;
    ScratchFolder scratch_;
    Ledger ledger_;
    Schedule schedule_;
    bool is_startable_ = true;
    bool is_ledger_prepared_ = false;
};

}  // namespace

bool run_series(const Series& series, const Observer& observe) {
    return SeriesRun(series, observe).run();
}

}  // namespace assay
