#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace assay {

/// A line of text, without its ending, and where the user wrote it.
struct Line {
    std::string text;
    Place place;
};

using Lines = std::vector<Line>;

/// Without a byte-order mark, carriage returns or a final Ctrl-Z.
Result<Lines> read_lines(const fs::path& path);

/// A path as it may have been written on Windows: with backslashes, or in another case. If there is no such
/// file, it is taken as written.
fs::path find_written_path(const fs::path& folder, std::string_view written);

/// The lines of a web as ctangle sees them: with each `@i` replaced by its file, and the changes applied.
Result<Lines> read_web(const fs::path& web, const std::optional<fs::path>& changes);

}  // namespace assay
