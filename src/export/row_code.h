#pragma once

#include <string>

#include "export/row_needs.h"
#include "table/table_group.h"

namespace assay {

struct RowCode {
    std::string function;     ///< The C function that makes the call and checks it.
    std::string index_entry;  ///< Its entry in the list of rows.
};

Result<RowCode> code_for_row(const TableGroup& group, std::size_t test, RowNeeds& needs);

}  // namespace assay
