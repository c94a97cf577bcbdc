#pragma once

#include <map>
#include <set>
#include <vector>

#include "run/runner.h"
#include "table/table_group.h"

// Changing expectations, for `learn` and `review`.
namespace assay {

/// How a row stands against today's code.
struct Standing {
    enum class Kind : std::uint8_t {
        Passes,
        Differs,   ///< `outputs` are true, and can be stored.
        Obsolete,  ///< It no longer fits the function.
        Unsound,   ///< It crashes, hangs or varies, or could not be built.
    };

    Kind kind = Kind::Passes;
    TableGroup* group = nullptr;
    std::size_t test = 0;
    Judgement judgement;
    std::string outputs;
};

std::vector<Standing> examine(const std::vector<TableGroup*>& groups, const RunOptions& options,
                              const std::function<void(const Diagnostic&)>& build_failed);

/// Changes to tables, which reach their files together.
class Revision {
public:
    void accept(const Standing& standing);
    void validate(const Standing& standing);
    void prune(const Standing& standing);

    /// The new content of each; empty for a table that has lost all its rows.
    Result<std::map<fs::path, std::string>> changed_files() const;

private:
    Row& touch(const Standing& standing);

    std::map<fs::path, Table*> tables_;
    std::set<const Row*> pruned_;
};

}  // namespace assay
