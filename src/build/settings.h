#pragma once

#include <optional>
#include <vector>

#include "build/compile_commands.h"

namespace assay {

/// How a universe is run and judged.
struct SuiteSettings {
    fs::path universe;
    std::string program;
    fs::path program_base;  ///< Where a relative path to the program starts.
    fs::path root;
    fs::path expected;
    std::string format;  ///< "stimpl" or "bare"; empty to go by the lines.
    bool decodes_escapes = false;
    bool merges_errors = false;
    Strings scrubbers;
    Strings ignored;        ///< "stderr" and "status".
    Place place;            ///< Of the scrubbers, if a file has them.
    Strings options_given;  ///< On the command line, for advice to repeat.

    fs::path expectations_folder() const {
        return expected.empty() ? fs::path(universe).concat(".expected") : expected;
    }
};

/// What the settings say about one source.
struct SettledFlags {
    std::optional<Strings> flags;  ///< Nothing if no setting covers it.

    /// The flags to use, given those that a table remembers. Discovery finds libraries that no setting names,
    /// so the table's stay unless the settings name one that it lacks.
    Strings value_or(const Strings& remembered) const;
};

/// What the command line, `assay.toml` and `compile_commands.json` say. Every path in it is absolute.
class Settings {
public:
    /// Looks for `assay.toml` in the working folder and above it.
    static Result<Settings> load(const std::optional<Strings>& command_line_flags);

    SettledFlags flags_for(const fs::path& source) const;
    /// Whether the command line or `assay.toml` gives any.
    bool has_own_flags() const { return flags_.has_value(); }
    /// Each `compile_commands.json` that can speak for the sources in a folder: the project's, then those in
    /// and above the folder, up to the root of the repository.
    Result<std::vector<const CompileCommands*>> compile_commands_for(const fs::path& folder) const;
    /// Where tests are looked for when the command line names no path.
    const std::vector<fs::path>& test_paths() const { return test_paths_; }
    bool has_own_test_paths() const { return has_own_test_paths_; }
    const std::vector<SuiteSettings>& suites() const { return suites_; }
    const SuiteSettings* find_suite(const fs::path& universe) const;

private:
    Result<> read_configuration(const fs::path& file);

    std::optional<Strings> flags_;
    fs::path root_;
    std::vector<fs::path> test_paths_;
    std::vector<SuiteSettings> suites_;
    bool has_own_test_paths_ = false;
};

}  // namespace assay
