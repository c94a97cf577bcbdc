#pragma once

#include <cstdint>

#include "support/descriptor.h"

namespace assay {

/// Of one stream or file. More is never compared or learned.
constexpr std::size_t largest_output = std::size_t{64} << 20;

/// Collects what processes write on a stream.
class StreamCapture {
public:
    enum class Way : std::uint8_t {
        Pipe,  ///< It has to be drained while they run.
        File,  ///< A process that opens /dev/stderr anew erases what was there.
    };

    explicit StreamCapture(Way way);

    explicit operator bool() const { return static_cast<bool>(sink_); }
    /// For the processes.
    int sink() const { return sink_.number(); }
    /// Readable when there is something to drain.
    int source() const { return source_.number(); }

    void drain();
    bool is_too_large() const;
    std::string text(std::size_t limit) const;

private:
    Descriptor sink_;
    Descriptor source_;
    Descriptor drained_;
    std::size_t drained_size_ = 0;
};

}  // namespace assay
