#include "support/descriptor.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace assay {

Descriptor::~Descriptor() {
    if (*this) close(number_);
}

Result<Descriptor> Descriptor::in_memory(std::string_view content) {
    Descriptor file(memfd_create("assay", MFD_CLOEXEC));
    if (!file || !write_all(file.number(), content)) {
        return fail("cannot make a file in memory: " + last_system_error());
    }
    return file;
}

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
}

std::size_t size_of(int descriptor) {
    struct stat status{};
    return fstat(descriptor, &status) == 0 ? static_cast<std::size_t>(status.st_size) : 0;
}

bool is_readable_within(int descriptor, std::chrono::milliseconds patience) {
    pollfd readiness{.fd = descriptor, .events = POLLIN};
    return poll(&readiness, 1, static_cast<int>(patience.count())) > 0;
}

std::string read_from(int descriptor, std::size_t offset, std::size_t limit) {
    const std::size_t size = size_of(descriptor);
    if (size <= offset) return {};
    std::string bytes(std::min(limit, size - offset), '\0');
    std::size_t filled = 0;
    while (filled < bytes.size()) {
        const ssize_t count =
            pread(descriptor, &bytes[filled], bytes.size() - filled, static_cast<off_t>(offset + filled));
        if (count <= 0) break;
        filled += static_cast<std::size_t>(count);
    }
    bytes.resize(filled);
    return bytes;
}

std::string last_system_error() {
    return std::generic_category().message(errno);
}

}  // namespace assay
