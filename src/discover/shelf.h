#pragma once

#include <map>
#include <set>
#include <string>

#include "table/table.h"

namespace assay {

/// The folder that holds the tables of one source, and those that are in it.
class Shelf {
public:
    /// Sources with the same name get different folders. `taken` has those given out so far, in lower case.
    static Result<Shelf> open(const fs::path& root, const fs::path& source, std::set<std::string>& taken);

    const std::map<std::string, Table>& tables() const { return tables_; }
    /// The function's table, or an empty one with a path that differs from all others by more than case.
    Table table_for(const std::string& function);

private:
    fs::path folder_;
    std::map<std::string, Table> tables_;
    std::set<std::string> file_names_;
};

}  // namespace assay
