#pragma once

#include "program/program.h"
#include "worker/subject.h"

namespace assay {

/// Gives a subject what only its search needs: the calls that can come first, the stubs, and what the code
/// mentions.
void add_means_of_search(const Program& program, const std::set<std::uint32_t>& uncallable, Subject& subject);

}  // namespace assay
