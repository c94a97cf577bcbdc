#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/site.h"

// Probes are placed in preprocessed text, but people know a condition by how they wrote it.
namespace assay {

/// Preprocessed code on one short line.
std::string tidy_code(std::string_view code);

/// Puts the user's own words, macros unexpanded, in place of each site's text where they can be matched up.
void restore_written_text(std::vector<Site>& sites);

}  // namespace assay
