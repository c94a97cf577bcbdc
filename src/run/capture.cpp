#include "run/capture.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>

namespace assay {

StreamCapture::StreamCapture(Way way) {
    std::array<int, 2> ends{};
    if (way == Way::File) {
        sink_ = Descriptor(memfd_create("output", MFD_CLOEXEC));
    } else if (pipe2(ends.data(), O_CLOEXEC) == 0) {
        source_ = Descriptor(ends[0]);
        sink_ = Descriptor(ends[1]);
        fcntl(source_.number(), F_SETFL, O_NONBLOCK);
    }
}

void StreamCapture::drain() {
    thread_local std::array<char, 65536> buffer;
    while (source_ && !is_too_large()) {
        const ssize_t count = read(source_.number(), buffer.data(), buffer.size());
        if (count <= 0) return;
        if (!drained_) drained_ = Descriptor(memfd_create("output", MFD_CLOEXEC));
        drained_size_ += static_cast<std::size_t>(count);
        // What cannot be kept must not look like a shorter output.
        if (!write_all(drained_.number(), {buffer.data(), static_cast<std::size_t>(count)}))
            drained_size_ = largest_output + 1;
    }
}

bool StreamCapture::is_too_large() const {
    return (source_ ? drained_size_ : size_of(sink_.number())) > largest_output;
}

std::string StreamCapture::text(std::size_t limit) const {
    if (source_ && !drained_) return {};
    return read_from((source_ ? drained_ : sink_).number(), 0, limit);
}

}  // namespace assay
