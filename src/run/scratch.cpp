#include "run/scratch.h"

#include <cstdlib>

namespace assay {

ScratchFolder::ScratchFolder() {
    std::error_code error;
    std::string name = resolved(fs::temp_directory_path(error)) / "assay-XXXXXX";
    if (mkdtemp(name.data()) != nullptr) path_ = name;
}

ScratchFolder::~ScratchFolder() {
    remove_tree(path_);
}

Result<> ScratchFolder::check() const {
    if (path_.empty()) return fail("cannot make a temporary folder; check TMPDIR");
    return {};
}

}  // namespace assay
