#include "isolation/lane.h"

#include <sys/stat.h>

#include "isolation/cover.h"
#include "isolation/gate.h"
#include "support/interrupt.h"

namespace assay {
namespace {

class Lane {
public:
    Lane(const Series& series, Manner manner, Places places, Ledger& ledger, Schedule& schedule)
        : manner_(manner), places_(std::move(places)), schedule_(schedule) {
        mkdir(places_.side.c_str(), S_IRWXU);
        if (manner != Manner::Reading && !places_.scratch.empty()) make_mirror(ledger);
        tracker_.emplace(manner, places_, ledger, fills_on_demand_ ? &*mirror_ : nullptr);
        if (manner != Manner::Unwatched) {
            gate_.emplace(fills_on_demand_ ? GateScope::Everything : GateScope::Writes,
                          [this](const std::vector<Access>& accesses) { return tracker_->allows(accesses); });
        }
        const auto should_stop = [this] {
            return interrupted() || tracker_->has_stopped() || schedule_.is_void(test_);
        };
        performer_ = series.make_performer(
            {places_.mirror, places_.is_covered() ? "" : places_.mirror, places_.side, should_stop});
    }

    void work(bool is_startable, const Observer& observe) {
        const std::string trouble = mirror_ ? mirror_->trouble() : "";
        while (std::optional<Attempt> attempt = schedule_.take()) {
            test_ = attempt->test;
            Findings& findings = attempt->findings;
            if (!trouble.empty() || places_.scratch.empty()) {
                findings.refusal = trouble.empty() ? "cannot make a temporary folder; check TMPDIR" : trouble;
            } else if (manner_ < Manner::InOrder && (!*gate_ || !is_startable)) {
                findings.needed_manner = *gate_ ? Manner::Speculating : Manner::Unwatched;
            } else {
                make(*attempt);
            }
            if (!findings.refusal.empty())
                attempt->performance = {Observation{.ending = Ending::Invalid, .detail = findings.refusal}};
            schedule_.deliver(std::move(*attempt));
        }
        std::map<std::size_t, Observation> late;
        under_cover([&] {
            if (gate_) gate_->set_watching(true);
            late = performer_->finish();
            if (gate_) gate_->set_watching(false);
        });
        for (auto& [test, observation] : late) observe(test, std::move(observation));
    }

private:
    void make_mirror(Ledger& ledger) {
        mirror_.emplace(places_.mirror, places_.root, ledger);
        if (places_.is_covered()) {
            cover_.emplace(places_.root, places_.mirror + places_.root);
            *cover_ ? mirror_->set_covering() : void(places_.sight = Sight::Blind);
        }
        const bool has_gate = manner_ == Manner::InOrder && Gate::is_possible();
        fills_on_demand_ = manner_ == Manner::Speculating || !mirror_->bring_everything(has_gate);
    }

    bool under_cover(const auto& act) {
        if (places_.is_covered() && !cover_->enter()) return false;
        act();
        if (places_.is_covered()) cover_->leave();
        return true;
    }

    void make(Attempt& attempt) {
        tracker_->begin();
        const bool has_run = under_cover([&] {
            if (gate_) gate_->set_watching(true);
            attempt.performance = performer_->perform(attempt.test, *attempt.legacy);
            // In order, tests can go on in the background.
            if (gate_) manner_ < Manner::InOrder ? gate_->set_watching(false) : gate_->set_watching_others();
        });
        if (has_run && manner_ == Manner::Speculating) {
            const Ending ending = attempt.performance.observation->ending;
            attempt.is_disturbed = gate_->take_disturbance() && ending != Ending::TimedOut &&
                                   ending != Ending::TooLarge && !tracker_->has_stopped();
        }
        const auto collect = [&] { attempt.findings = tracker_->finish(); };
        manner_ == Manner::InOrder ? gate_->while_idle(collect) : collect();
        if (!has_run) attempt.findings.refusal = "cannot enter the private copy of the root";
    }

    Manner manner_;
    Places places_;
    Schedule& schedule_;
    std::optional<Mirror> mirror_;
    bool fills_on_demand_ = false;
    std::optional<Cover> cover_;
    std::optional<Tracker> tracker_;
    std::optional<Gate> gate_;
    std::size_t test_ = 0;
    std::unique_ptr<Performer> performer_;
};

}  // namespace

void run_lane(const Series& series, const Places& places, Ledger& ledger, Schedule& schedule,
              bool is_startable, const Observer& observe) {
    Lane(series, schedule.manner(), places, ledger, schedule).work(is_startable, observe);
}

}  // namespace assay
