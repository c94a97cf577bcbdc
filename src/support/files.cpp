#include "support/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <fstream>

#include "support/draft.h"

namespace assay {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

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
    std::string text = TRY(read_file(path));
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    return text;
}

Result<> read_lines(const fs::path& path, const LineReader& read) {
    std::error_code error;
    if (path_exists(path) && !fs::is_regular_file(path, error))
        return fail("this is not a regular file", {path});
    std::ifstream file(path, std::ios::binary);
    std::uint64_t offset = 0;
    std::string line;
    for (std::size_t number = 1; std::getline(file, line); ++number, offset += line.size() + 1) {
        const std::size_t skipped =
            number == 1 && line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
        TRY(read(std::string_view(line).substr(skipped), number, {offset + skipped, line.size() - skipped}));
    }
    if (!file.eof()) return fail("cannot read it: " + last_system_error(), {path});
    return {};
}

fs::path temporary_beside(const fs::path& path) {
    static std::atomic<unsigned> count;
    return path.parent_path() / (".assay-" + std::to_string(getpid()) + "-" + std::to_string(count++));
}

Result<> replace_file(const fs::path& path, std::string_view content, Durability durability) {
    Draft draft = TRY(Draft::of(path));
    draft.write(content);
    TRY(draft.close(durability));
    return draft.commit();
}

Result<> check_replaceable(const fs::path& path, std::string_view own_mark) {
    if (!path_exists(path) || read_file(path).value_or("").substr(0, 1000).contains(own_mark)) return {};
    return fail("Assay did not write this file, and will not replace it", {path});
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

Result<> move_tree(const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::rename(from, to, error);
    if (error == std::errc::cross_device_link) {
        fs::copy(from, to,
                 fs::copy_options::recursive | fs::copy_options::overwrite_existing |
                     fs::copy_options::copy_symlinks,
                 error);
        if (!error) remove_tree(from);
    }
    if (error) return fail("cannot move " + from.native() + " to " + to.native() + ": " + error.message());
    return {};
}

void remove_tree(const fs::path& path) {
    std::error_code error;
    fs::remove_all(path, error);
    if (!error || !fs::is_directory(fs::symlink_status(path, error))) return;
    fs::permissions(path, fs::perms::owner_all, error);
    for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) remove_tree(entry.path());
    fs::remove(path, error);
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
