#include "support/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>

namespace assay {

Result<std::string> read_file(const fs::path& path) {
    constexpr off_t largest = off_t{1} << 30;
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (!file || fstat(file.number(), &status) != 0) {
        return fail("cannot read it: " + last_system_error(), {path});
    }
    if (!S_ISREG(status.st_mode)) return fail("this is not a regular file", {path});
    if (status.st_size > largest) return fail("the file is larger than the limit of 1 GiB", {path});
    return read_from(file.number());
}

Result<std::string> read_text_file(const fs::path& path) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    std::string text = TRY(read_file(path));
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    return text;
}

fs::path temporary_beside(const fs::path& path) {
    static std::atomic<unsigned> count;
    return path.parent_path() / (".assay-" + std::to_string(getpid()) + "-" + std::to_string(count++));
}

Result<> replace_file(const fs::path& path, std::string_view content, Durability durability) {
    const fs::path target = resolved(path);
    std::error_code error;
    fs::create_directories(target.parent_path(), error);
    if (error) return fail("cannot make its folder: " + error.message(), {path});

    const fs::path draft = temporary_beside(target);
    const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    struct stat old{};
    if (file && stat(target.c_str(), &old) == 0) fchmod(file.number(), old.st_mode);
    if (file && write_all(file.number(), content) &&
        (durability == Durability::Disposable || fdatasync(file.number()) == 0) &&
        rename(draft.c_str(), target.c_str()) == 0) {
        return {};
    }
    const std::string cause = last_system_error();
    unlink(draft.c_str());
    return fail("cannot write it: " + cause, {path});
}

Result<> write_output(const fs::path& path, std::string_view content) {
    std::error_code error;
    const bool is_stream = path.native().starts_with("/dev/") || path.native().starts_with("/proc/") ||
                           fs::is_other(path, error);
    if (!is_stream) return replace_file(path, content);
    std::ignore = std::fflush(stdout);
    const Descriptor stream(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (stream && write_all(stream.number(), content)) return {};
    return fail("cannot write it: " + last_system_error(), {path});
}

fs::path resolved(const fs::path& path) {
    std::error_code error;
    const fs::path absolute = fs::absolute(path, error);
    const fs::path canonical = fs::weakly_canonical(absolute, error);
    return error ? absolute.lexically_normal() : canonical;
}

std::string shown_path(const fs::path& path) {
    static const fs::path here = resolved(".");
    const fs::path relative = path.lexically_normal().lexically_relative(here);
    return relative.empty() || *relative.begin() == ".." ? path.lexically_normal() : relative;
}

bool path_exists(const fs::path& path) {
    return access(path.c_str(), F_OK) == 0;
}

}  // namespace assay
