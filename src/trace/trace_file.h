#pragma once

#include <map>
#include <mutex>

#include "model/branch.h"
#include "support/files.h"

// The traces that programs built by `assay cc` write. The format is in docs/traces.md.
namespace assay {

/// Numbers the branches of every unit that a run comes across. A header's branch has one number in all of
/// them.
class BranchRegister {
public:
    std::vector<Goal> add(const std::vector<Branch>& unit);
    const std::vector<Branch>& branches() const { return branches_; }

private:
    std::mutex guard_;
    /// With how many equal ones came before it in its unit, as when a macro is used twice on a line.
    std::map<std::pair<Branch, std::size_t>, Goal> numbers_;
    std::vector<Branch> branches_;
};

/// One trace that serves test after test.
class TraceFile {
public:
    TraceFile(fs::path path, BranchRegister& branches);

    const fs::path& path() const { return path_; }
    /// The branches taken since the last call.
    std::vector<Goal> take();

private:
    struct Hits {
        std::size_t offset = 0;
        std::vector<Goal> goals;
    };

    /// The units of one program or library, whose hits stand close together.
    struct Module {
        std::size_t start = 0;
        std::size_t end = 0;
        std::vector<Hits> units;
    };

    void read_new_modules();

    fs::path path_;
    BranchRegister& branches_;
    Descriptor file_;
    std::size_t known_size_ = 0;
    std::vector<Module> modules_;
};

}  // namespace assay
