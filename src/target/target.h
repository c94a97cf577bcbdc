#pragma once

#include "program/workshop.h"
#include "table/table.h"
#include "trace/kept.h"

namespace assay {

/// A program with hand-written tests, as `assay cc` built it. Its sources need not be there any more.
class Target {
public:
    /// From here on, the compilers of this process are those that built it.
    static Result<Target> open(const fs::path& program);

    /// In the order of their definitions.
    const Strings& tests() const { return tests_; }
    Result<> check_name(const std::string& test) const;

    /// The test's table, with no rows if it has none yet. It is in `folder`, or where `assay discover` puts
    /// it.
    Result<Table> table_of(const std::string& test, const fs::path& folder) const;
    /// The same, but a table without rows is an error.
    Result<Table> rows_of(const std::string& test, const fs::path& folder) const;

    /// Enough to know the types of the test's inputs.
    Result<Recipe> source_alone(const std::string& test) const;
    /// With all the code that the test runs with. Fails if a stub would stand in for a part of the program.
    Result<Workshop*> workshop_of(const std::string& test) const;

private:
    Result<> add_libraries();
    Result<> check_libraries() const;
    Result<Recipe> recipe_of(const std::string& test, bool looks_among_tests) const;
    const KeptSource& source_of(const std::string& test) const;

    fs::path program_;
    std::vector<KeptSource> sources_;
    KeptLink link_;
    Strings tests_;
};

}  // namespace assay
