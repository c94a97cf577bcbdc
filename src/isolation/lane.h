#pragma once

#include "isolation/schedule.h"

namespace assay {

/// Makes attempts for as long as the schedule has any in its present manner. It uses up the calling thread.
/// `is_startable` says whether the real root has a folder for tests to start in.
void run_lane(const Series& series, const Places& places, Ledger& ledger, Schedule& schedule,
              bool is_startable, const Observer& observe);

}  // namespace assay
