#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "program/outside.h"
#include "program/source.h"

namespace assay {

/// Everything that a call of one function can get to.
struct Reach {
    std::vector<bool> functions;         ///< By a function's index in `Program::unit()`.
    std::vector<std::uint32_t> globals;  ///< Those that the source under test can name, and change.
    std::set<std::string> unresolved;
    bool reads_errno = false;
    bool compares_memory =
        false;  ///< It uses `strcmp` or its like, of whose result only the sign is defined.
};

/// A source under test, together with the sources that it calls into.
class Program {
public:
    static Result<Program> load(const Recipe& recipe);

    /// `subject`, then those of `others` that it needs, directly or through each other.
    static Recipe recipe_for(const Source& subject, const std::vector<std::shared_ptr<const Source>>& others);

    const Source& subject() const { return *sources_.front(); }
    const std::vector<std::shared_ptr<const Source>>& sources() const { return sources_; }
    /// The subject's unit, followed by the sites and the names of the functions of the other sources.
    const Unit& unit() const { return unit_; }
    /// What the goals of `sources()[source]` are shifted by in `unit()`.
    Goal first_goal(std::size_t source) const { return first_goals_[source]; }
    /// By the linker's name for each symbol that no source defines.
    const std::map<std::string, Treatment>& outside() const { return outside_; }
    const std::string& libraries_stamp() const { return libraries_stamp_; }

    Reach reach(std::uint32_t function) const;
    /// Changes with any code, type or variable that a search of the function depends on, but not with lines.
    std::string fingerprint(std::uint32_t function) const;
    /// Why the function cannot be called; empty if it can.
    std::string obstacle(std::uint32_t function) const;

private:
    void merge_units();
    Result<> classify_externals();
    std::optional<std::size_t> exporter_of(const std::string& name) const;
    void follow(std::size_t source, const std::string& name,
                std::set<std::pair<std::size_t, std::string>>& seen, Reach& reach) const;

    std::vector<std::shared_ptr<const Source>> sources_;
    Unit unit_;
    std::vector<Goal> first_goals_;
    std::vector<std::uint32_t> first_functions_;
    std::map<std::string, Treatment> outside_;
    std::string libraries_stamp_;
};

}  // namespace assay
