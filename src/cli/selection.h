#pragma once

#include <memory>
#include <vector>

#include "cli/arguments.h"
#include "table/table_group.h"

namespace assay {

/// The tests that the command line names. What cannot be read goes to `conclusion`, and the rest is kept.
class SelectedTests {
public:
    SelectedTests(const Arguments& arguments, Conclusion& conclusion);

    std::vector<TableGroup*> tables() const;
    std::vector<Group*> groups() const;
    std::size_t size() const;

private:
    std::vector<std::unique_ptr<TableGroup>> tables_;
};

}  // namespace assay
