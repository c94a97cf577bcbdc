#pragma once

#include <functional>
#include <vector>

#include "run/group.h"

namespace assay {

/// Both are called by one thread at a time, in the order of the groups and their tests.
struct RunListener {
    std::function<void(const Diagnostic&)> build_failed;
    std::function<void(Group&, std::size_t test, Judgement)> judged;
};

/// Builds and runs the groups. After an interrupt, the tests that did not finish are not judged.
void run_groups(const std::vector<Group*>& groups, const RunOptions& options, const RunListener& listener);

}  // namespace assay
