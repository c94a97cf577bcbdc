#pragma once

#include <mutex>

#include "discover/work.h"
#include "support/interrupt.h"
#include "support/parallel.h"

namespace assay {

/// Like `in_parallel`, but it shows how far it is, and starts nothing after an interrupt.
inline void run_stage(std::string_view name, std::size_t count, unsigned jobs, const ShowProgress& show,
                      const std::function<void(std::size_t)>& task) {
    std::mutex guard;
    DiscoveryProgress progress{.stage = name, .total = count};
    if (count != 0) show(progress);
    in_parallel(count, jobs, [&](std::size_t index) {
        if (interrupted()) return;
        task(index);
        const std::lock_guard lock(guard);
        ++progress.finished;
        show(progress);
    });
}

}  // namespace assay
