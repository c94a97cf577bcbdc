#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "model/lifecycle.h"
#include "program/outside.h"
#include "program/source.h"
#include "program/stub_plan.h"
#include "support/memo.h"

namespace assay {

/// Everything that a call of one function can get to.
struct Reach {
    std::vector<bool> functions;         ///< By a function's index in `Program::unit()`.
    std::vector<std::uint32_t> globals;  ///< Those that the source under test can name, and change.
    std::set<std::string>
        variables;  ///< Those of all sources that can change, and the functions with static ones.
    std::set<std::string> read;
    std::set<std::string> written;
    std::set<std::string> outside;  ///< The symbols that no source defines.
    bool reads_errno = false;
    bool compares_memory =
        false;  ///< It uses `strcmp` or its like, of whose result only the sign is defined.
};

/// A symbol that no source defines.
struct OutsideSymbol {
    Treatment treatment = Treatment::Allowed;
    std::string name;
    std::size_t size = 0;       ///< Of a variable.
    bool is_undefined = false;  ///< No library has it either.
};

/// A source under test, together with the sources that it calls into.
class Program {
public:
    static Result<Program> load(const Recipe& recipe);

    const Source& subject() const { return *sources_.front(); }
    const std::vector<std::shared_ptr<const Source>>& sources() const { return sources_; }
    /// The subject's unit, followed by the sites and the names of the functions of the other sources.
    const Unit& unit() const { return unit_; }
    /// What the goals of `sources()[source]` are shifted by in `unit()`.
    Goal first_goal(std::size_t source) const { return first_goals_[source]; }
    /// By the linker's name for each symbol that no source defines.
    const std::map<std::string, OutsideSymbol>& outside() const { return outside_; }
    const std::string& libraries_stamp() const { return libraries_stamp_; }

    /// In the order of the unit's.
    const std::vector<StandInPlan>& stubs() const { return stubs_; }
    /// The names of those that stand in for functions which this one can come to call.
    Strings stubs_of(std::uint32_t function) const;
    bool uses_files() const;
    bool uses_file_streams() const;
    /// Of the objects that the subject's functions take.
    const Lifecycles& lifecycles() const { return lifecycles_; }

    /// The source that defines what has this key.
    std::optional<std::size_t> exporter_of(const std::string& name) const;
    const Reach& reach(std::uint32_t function) const;
    /// Changes with any code, type or variable that a search of the function depends on, but not with lines.
    std::string fingerprint(std::uint32_t function) const;
    /// Why the function cannot be called; empty if it can.
    std::string obstacle(std::uint32_t function) const;

private:
    void merge_units();
    void link_declared_functions();

    // program_outside.cpp
    Result<> classify_externals();
    void stand_in_for(const Unit& unit, const External& external, OutsideSymbol& use);
    void add_callback(const Member& member);
    void add_stub(StandIn stub, const Prototype& signature, bool is_of_c_library);
    /// Copies a type of another source's into `unit_`.
    TypeId import_type(const Unit& from, TypeId id, std::map<TypeId, TypeId>& imported);

    void follow(std::size_t source, const std::string& name,
                std::set<std::pair<std::size_t, std::string>>& seen, Reach& reach) const;

    std::vector<std::shared_ptr<const Source>> sources_;
    Unit unit_;
    std::vector<Goal> first_goals_;
    std::vector<std::uint32_t> first_functions_;
    std::map<std::string, OutsideSymbol> outside_;
    std::vector<StandInPlan> stubs_;
    Lifecycles lifecycles_;
    std::shared_ptr<Memo<std::uint32_t, Reach>> reaches_ = std::make_shared<Memo<std::uint32_t, Reach>>();
    std::string libraries_stamp_;
};

/// The functions of other sources that make the objects which this unit's functions take.
std::vector<std::uint32_t> declared_makers(const Unit& unit);

}  // namespace assay
