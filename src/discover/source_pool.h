#pragma once

#include <map>
#include <set>

#include "build/settings.h"
#include "program/source.h"

namespace assay {

/// How hard to look among the sources that `compile_commands.json` lists and nothing has needed yet.
enum class Look : std::uint8_t { NotAtAll, AtText, AtPreprocessedText };

/// The sources that can be linked: those given, those that tables remember, and those that are listed.
class SourcePool {
public:
    struct Entry {
        Result<std::shared_ptr<const Source>> source;
        bool is_needed = false;  ///< If it is broken, the user has to hear of it.
    };

    SourcePool(const Settings& settings, unsigned jobs) : settings_(settings), jobs_(jobs) {}

    /// Loads the file, unless one of its path is known.
    Entry& add(const SourceFile& file);
    /// It loads, but it cannot be built or run.
    void reject(const fs::path& path, Diagnostic cause) {
        entries_[path] = {std::unexpected(std::move(cause)), true};
    }
    const std::map<fs::path, Entry>& entries() const { return entries_; }

    /// The sources that define a name, and the broken ones that seem to.
    std::vector<fs::path> definers(const External& wanted, const fs::path& user, Look look);
    /// The sound sources in the folder of one that no build lists which define a name.
    std::vector<fs::path> definers_beside(const External& wanted, const SourceFile& user);

private:
    struct Definers {
        std::vector<fs::path> paths;
        std::size_t sources_asked = 0;  ///< The first of `order_`.
    };
    using Index = std::map<std::string, std::vector<fs::path>>;

    const Index& index_of(const CompileCommands& commands, Look look);
    std::vector<fs::path> known_definers(const External& wanted);

    const Settings& settings_;
    unsigned jobs_;
    std::map<fs::path, Entry> entries_;
    std::map<fs::path, CompileCommands> folders_;  ///< The sources in each.
    std::vector<std::pair<const fs::path, Entry>*> order_;
    std::map<std::string, Definers> definers_;
    std::map<fs::path, std::set<std::string>> names_in_broken_;
    std::map<std::pair<const CompileCommands*, Look>, Index> indexes_;
};

}  // namespace assay
