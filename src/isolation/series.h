#pragma once

#include <memory>

#include "isolation/tracker.h"
#include "model/observation.h"

// Runs tests side by side, with the results that they would have one after another in a copy of their root.
namespace assay {

/// Where one thread's tests run.
struct Stage {
    std::string mirror;  ///< The prefix of the private copy. Empty while no test may write.
    std::string prefix;  ///< The same, or empty if tests find the copy under the real paths.
    fs::path side;       ///< A folder for files that are nothing to tests.
    std::function<bool()> should_stop;
};

struct Performance {
    std::optional<Observation> observation;  ///< Nothing if the test goes on in the background.
    std::optional<std::string> legacy;  ///< What it leaves to later tests beside files, if it changed that.
};

/// Runs tests on one thread. A performance may be thrown away and asked for again.
class Performer {
public:
    Performer() = default;
    Performer(const Performer&) = delete;
    Performer& operator=(const Performer&) = delete;
    Performer(Performer&&) = delete;
    Performer& operator=(Performer&&) = delete;
    virtual ~Performer() = default;

    virtual Performance perform(std::size_t test, const std::string& legacy) = 0;
    /// Observes the tests that were left in the background.
    virtual std::map<std::size_t, Observation> finish() = 0;
};

struct Series {
    std::size_t size = 0;
    fs::path root;          ///< With its links resolved.
    Strings empty_folders;  ///< Real paths, each after those that hold it.
    Manner manner = Manner::Reading;
    unsigned jobs = 1;
    std::function<std::unique_ptr<Performer>(const Stage&)> make_performer;
};

/// `observe` hears of each test once, from one thread at a time. Gives whether any test may depend on
/// another.
bool run_series(const Series& series, const Observer& observe);

}  // namespace assay
