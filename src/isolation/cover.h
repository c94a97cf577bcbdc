#pragma once

#include "support/files.h"

namespace assay {

/// Mounts a private copy over the real root, for the calling thread and what it starts. Tests then see their
/// true paths. The thread cannot be used for anything else afterwards.
class Cover {
public:
    /// False in most containers. The first call has to come while the process has one thread.
    static bool is_possible();

    Cover(const std::string& root, const std::string& copy);

    explicit operator bool() const { return static_cast<bool>(covered_); }
    /// If this fails, nothing may be run.
    bool enter() const;
    void leave() const;

private:
    Descriptor folder_;
    Descriptor home_;
    Descriptor covered_;
};

}  // namespace assay
