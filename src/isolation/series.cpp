#include "isolation/series.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "isolation/cover.h"
#include "isolation/lane.h"
#include "run/scratch.h"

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

Places places_for(std::size_t lane, const Series& series, const Schedule& schedule, const fs::path& scratch) {
    Places places{.root = series.root, .inputs = resolved(series.root / "inputs"), .scratch = scratch};
    places.side = scratch / ("side" + std::to_string(lane));
    if (schedule.manner() == Manner::Reading || scratch.empty()) return places;
    // All have one length, which can show in what a test prints.
    places.mirror = scratch / ("lane" + std::to_string(10000 + lane));
    if (schedule.manner() >= Manner::InOrder && schedule.needed_mirror().size() == places.mirror.size())
        places.mirror = schedule.needed_mirror();
    if (!is_within(places.scratch, places.root) && Cover::is_possible()) places.sight = schedule.sight();
    return places;
}

}  // namespace

bool run_series(const Series& series, const Observer& observe) {
    const ScratchFolder scratch;
    Ledger ledger(scratch.path() / "store");
    Schedule schedule(series, ledger, observe);
    const fs::path scripts = series.root / "scripts";
    for (bool is_ledger_begun = scratch.path().empty(); !schedule.is_over(); schedule.change_manner()) {
        const Manner manner = schedule.manner();
        std::optional<StartingFolder> start;
        if (manner == Manner::Reading) {
            start.emplace(scripts);
        } else if (!std::exchange(is_ledger_begun, true)) {
            for (const std::string& folder : series.empty_folders) ledger.start_empty(folder);
            if (!path_exists(scripts)) ledger.start_empty(scripts);
        }
        std::vector<Places> places(schedule.lane_count());
        for (std::size_t lane = 0; lane < places.size(); ++lane)
            places[lane] = places_for(lane, series, schedule, scratch.path());
        std::vector<std::jthread> lanes;
        for (const Places& own : places)
            lanes.emplace_back(
                [&] { run_lane(series, own, ledger, schedule, !start || start->is_there(), observe); });
    }
    return schedule.has_dependence();
}

}  // namespace assay
