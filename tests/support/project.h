#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

using nlohmann::json;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

struct Ran {
    int status = 0;
    std::string output;  ///< Both streams.
};

/// A user's project in a scratch folder, with the real binary on the path and the compiler in `$CC`.
class Project : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    Ran shell(const std::string& command) const;
    /// The output of a command that must end with `status`.
    std::string expect(int status, const std::string& command) const;

    void write(const std::string& file, const std::string& content) const;
    std::string read(const std::string& file) const;
    bool exists(const std::string& file) const;
    /// `from` must be in the file.
    void replace(const std::string& file, const std::string& from, const std::string& to) const;
    /// Copies a file, or what is in a folder, of Assay's own tree into the project.
    void copy(const std::string& path) const;

    static std::string table(const std::string& source, const std::string& function);
    json rows(const std::string& source, const std::string& function) const;
    /// Writes `tests/f.rows.json` for the function `f` of `f.c`. The rows start on line 2.
    void write_table(const std::string& signature, const std::string& parameters,
                     const std::string& rows) const;
    /// The verdicts of `assay run`, separated by spaces.
    std::string verdicts(const std::string& options = "") const;
    /// Exports the tables, builds them under ASan and UBSan, and runs them.
    Ran run_exported(const std::string& stem, const std::string& flags = "") const;

    /// Writes a file that can be run.
    void write_program(const std::string& file, const std::string& content) const;
    /// The folder that `ASSAY_CORPUS` names; empty if there is none.
    static std::string corpus();

    const std::filesystem::path& folder() const { return folder_; }

private:
    std::filesystem::path folder_;
};
