#include "support/draft.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace assay {

Result<Draft> Draft::of(const fs::path& path) {
    Draft draft;
    draft.target_ = resolved(path);
    std::error_code error;
    fs::create_directories(draft.target_.parent_path(), error);
    if (error) return fail("cannot make its folder: " + error.message(), {path});
    draft.own_path_ = temporary_beside(draft.target_);
    draft.file_ = Descriptor(open(draft.own_path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!draft.file_) return fail("cannot write it: " + last_system_error(), {path});
    struct stat old{};
    if (stat(draft.target_.c_str(), &old) == 0) fchmod(draft.file_.number(), old.st_mode);
    return draft;
}

Draft::Draft(Draft&& other) noexcept
    : target_(std::move(other.target_)),
      own_path_(std::exchange(other.own_path_, {})),
      file_(std::move(other.file_)),
      buffer_(std::move(other.buffer_)),
      trouble_(std::move(other.trouble_)) {}

Draft::~Draft() {
    if (!own_path_.empty()) unlink(own_path_.c_str());
}

void Draft::write(std::string_view bytes) {
    constexpr std::size_t most_buffered = std::size_t{1} << 16;
    if (buffer_.size() + bytes.size() < most_buffered) {
        buffer_ += bytes;
        return;
    }
    put(std::exchange(buffer_, {}));
    put(bytes);
}

void Draft::put(std::string_view bytes) {
    if (trouble_.empty() && !write_all(file_.number(), bytes)) trouble_ = last_system_error();
}

Result<> Draft::close(Durability durability) {
    if (file_) {
        put(std::exchange(buffer_, {}));
        if (trouble_.empty() && durability == Durability::Synced && fdatasync(file_.number()) != 0)
            trouble_ = last_system_error();
        file_ = Descriptor();
    }
    if (trouble_.empty()) return {};
    return fail("cannot write it: " + trouble_, {target_});
}

Result<> Draft::commit() {
    TRY(close());
    if (rename(own_path_.c_str(), target_.c_str()) != 0)
        return fail("cannot write it: " + last_system_error(), {target_});
    own_path_.clear();
    return {};
}

}  // namespace assay
