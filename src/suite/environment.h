#pragma once

#include "suite/universe.h"

namespace assay {

/// The values that a universe's `setenv` lines give, worked out once.
class Environments {
public:
    /// Commands in a value run in `folder`.
    static Result<Environments> evaluate(const Universe& universe, const fs::path& folder);

    struct Entry {
        std::size_t first_test = 0;
        std::string text;     ///< `NAME=value`, or `NAME` if it is unset.
        std::string written;  ///< The same before the shell has worked it out, and so alike on every machine.

        void serialize(auto& archive) { archive(first_test, text); }
        bool operator==(const Entry&) const = default;
    };

    /// By name.
    std::map<std::string, Entry> at(std::size_t test) const;

private:
    std::map<std::string, std::vector<Entry>> histories_;
};

/// What the script's one shell would remember from test to test.
struct ShellState {
    std::string folder;  ///< Empty for `scripts`.
    std::string mask;    ///< Empty for the one that Assay has.
    std::map<std::string, Environments::Entry> exports;
    std::map<std::string, std::string> variables;
    std::map<std::string, std::string> functions;
    Strings habits;  ///< The commands so far that set limits, options and aliases.

    bool needs_shell() const { return !mask.empty() || !habits.empty(); }
    /// The commands that give a new shell all of this but the folder and the exports.
    std::string prelude() const;
    /// The commands that write the state on descriptor 4 once `script` has run.
    std::string epilogue(std::string_view script) const;
    /// Takes over what the epilogue wrote. `environment` holds the changes that the shell was started with.
    void absorb(std::string_view script, std::string_view written, const Strings& environment,
                std::size_t test);
    /// Takes over what no shell can be asked for, from the text of a pasted script.
    void note_definitions(std::string_view pasted);
    /// Replaces the prefix of a private copy wherever it stands.
    void move(std::string_view from, std::string_view to);

    void serialize(auto& archive) { archive(folder, mask, exports, variables, functions, habits); }
    bool operator==(const ShellState&) const = default;
};

}  // namespace assay
