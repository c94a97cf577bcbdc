#pragma once

#include <vector>

#include "support/draft.h"

namespace assay {

/// Changes to the user's files that are made together: the drafts in order, then the deletions.
struct Changes {
    std::vector<Draft> drafts;
    std::vector<fs::path> deletions;

    /// An empty text deletes the file.
    Result<> add(const fs::path& path, std::string_view text);
};

/// Makes the changes, and keeps what it takes to go back.
Result<> apply_undoably(Changes changes);

/// Puts back the files that were changed last, and names them.
Result<std::vector<fs::path>> undo_changes();

}  // namespace assay
