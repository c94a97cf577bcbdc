#pragma once

#include "support/files.h"

namespace assay {

/// A private, empty folder that goes with its content when this object does.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ScratchFolder(ScratchFolder&&) = delete;
    ScratchFolder& operator=(ScratchFolder&&) = delete;
    ~ScratchFolder();

    /// Fails if none could be made: files would then land in the working folder.
    Result<> check() const;
    /// Empty if none could be made.
    const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

}  // namespace assay
