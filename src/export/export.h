#pragma once

#include <vector>

#include "table/table_group.h"

namespace assay {

struct ExportedFile {
    fs::path path;
    std::size_t rows = 0;
};

/// Writes one standalone test program for each source. If any row cannot be exported, none is written.
Result<std::vector<ExportedFile>> export_tables(const std::vector<TableGroup*>& groups,
                                                const fs::path& folder);

}  // namespace assay
