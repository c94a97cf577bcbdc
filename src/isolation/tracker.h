#pragma once

#include <atomic>
#include <optional>

#include "isolation/access.h"
#include "isolation/mirror.h"

namespace assay {

/// How tests are kept to the results of the serial script. A run only ever moves down this list.
enum class Manner : std::uint8_t {
    Reading,      ///< Side by side in the real root, until one is about to write.
    Speculating,  ///< Side by side in mirrors. A test that saw a file before an earlier one changed it runs
                  ///< again.
    InOrder,      ///< One at a time in one copy, because they share something outside it.
    Unwatched,    ///< The same, without a gate.
};

/// Where a full path into the root leads. Again, a run only moves down this list.
enum class Sight : std::uint8_t {
    Covered,  ///< To the private copy, which is mounted over the root.
    Bare,     ///< To the real file, because a test has asked to write one there, such as a log.
    Pinned,   ///< To the copy after all, because tests name one file in both ways.
    Blind,    ///< To the real file, because nothing can be mounted.
};

/// The paths that matter to one lane.
struct Places {
    std::string root;
    std::string inputs;   ///< With its links resolved.
    std::string scratch;  ///< Holds the mirrors of all lanes.
    std::string mirror;   ///< Empty if the lane works in the real root.
    std::string side;     ///< For Assay's own files, which are nothing to tests.
    Sight sight = Sight::Blind;

    bool is_covered() const { return sight == Sight::Covered || sight == Sight::Pinned; }
};

/// What a gate's keeper has learned of an attempt.
struct Findings {
    Footprint footprint;
    std::optional<Manner>
        needed_manner;          ///< The attempt was stopped, and has to be made again in this manner,
    std::string needed_mirror;  ///< and perhaps in the mirror of another lane.
    bool needs_one_lane = false;
    std::optional<Sight> needed_sight;
    std::string shared_file;  ///< An earlier test has made it as a real file, and it belongs in the copy.
    std::string refusal;      ///< It was stopped for good.
};

/// Follows the accesses of one lane's tests, brings them their files, and stops what its manner cannot take
/// back.
class Tracker {
public:
    /// `mirror` is given if it has to be filled on demand.
    Tracker(Manner manner, Places places, Ledger& ledger, Mirror* mirror)
        : manner_(manner), places_(std::move(places)), ledger_(ledger), mirror_(mirror) {}

    void begin();
    bool allows(const std::vector<Access>& accesses);
    bool has_stopped() const { return has_stopped_; }
    Findings finish();

private:
    /// Where an access ends up.
    struct Target {
        std::string path;
        bool is_private = false;
        mode_t type = 0;  ///< 0 if nothing is there.
        bool has_other_names = false;
    };

    std::optional<Target> resolve(const Access& access);
    bool has_arrived(const std::string& path) const;
    Target visit(const std::string& named);
    std::optional<Target> judge(const Access& access);
    void judge_target(const Access& access, const Target& target);
    void fill_for(const Access& access, const Target& target, bool changes);
    void track_private(const Access& access, const Target& target, bool changes);
    void track_real(const Access& access, const Target& target, bool changes);
    void note_read(const Target& target);
    void need(Manner manner);
    void need(Sight sight);
    /// It has come across a real file that another test is still using.
    void need_one_lane();
    /// A test needs the two names of a file to be one file.
    void need_cover(const std::string& path);
    void follow_real_change(const Target& target);
    std::string physical(const std::string& place) const;
    void refuse(std::string cause);

    Manner manner_;
    Places places_;
    Ledger& ledger_;
    Mirror* mirror_;
    Findings findings_;
    std::set<std::string> written_;
    std::set<std::string> arrivals_;
    std::set<std::string> really_changed_;  ///< In the root, by tests that run in order.
    std::atomic<bool> has_stopped_ = false;
};

}  // namespace assay
