#pragma once

#include <map>
#include <optional>
#include <vector>

#include "build/flags.h"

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

/// What the command line, `assay.toml` and `compile_commands.json` say. Every path in it is absolute.
class Settings {
public:
    /// Looks for `assay.toml` in the working folder and above it.
    static Result<Settings> load(const std::optional<Strings>& command_line_flags);

    /// Nothing if no setting covers the source, so that what its table remembers applies.
    std::optional<Strings> flags_for(const fs::path& source) const;
    /// Where tests are looked for when the command line names no path.
    const std::vector<fs::path>& test_paths() const { return test_paths_; }
    bool has_own_test_paths() const { return has_own_test_paths_; }
    const std::vector<SuiteSettings>& suites() const { return suites_; }
    const SuiteSettings* find_suite(const fs::path& universe) const;

private:
    Result<> read_configuration(const fs::path& file);

    std::optional<Strings> flags_;
    std::map<fs::path, Strings> flags_by_source_;
    std::vector<fs::path> test_paths_;
    std::vector<SuiteSettings> suites_;
    bool has_own_test_paths_ = false;
};

/// The flags of each source in a `compile_commands.json`. Of two entries for one file the first counts.
Result<std::map<fs::path, Strings>> read_compile_commands(const fs::path& file);

}  // namespace assay
