#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "support/descriptor.h"
#include "support/diagnostic.h"

namespace assay {

namespace fs = std::filesystem;

/// Refuses anything but a regular file of at most 1 GiB.
Result<std::string> read_file(const fs::path& path);

/// The same, without a leading byte-order mark.
Result<std::string> read_text_file(const fs::path& path);

/// Where a record is in a file.
struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

using LineReader = std::function<Result<>(std::string_view line, std::size_t number, Extent)>;

/// Hands over each line of a text file of any size, until `read` fails.
Result<> read_lines(const fs::path& path, const LineReader& read);

enum class Durability : std::uint8_t { Synced, Disposable };

/// Readers see the old content or the new, never a mixture. Makes missing folders and follows links.
Result<> replace_file(const fs::path& path, std::string_view content,
                      Durability durability = Durability::Synced);

/// Fails if there is such a file, and its first lines lack the mark that Assay puts there.
Result<> check_replaceable(const fs::path& path, std::string_view own_mark);

/// Like `replace_file`, but also writes to a pipe or a device such as /dev/stdout.
Result<> write_output(const fs::path& path, std::string_view content);

/// Renames a file or a folder, or copies it if it has to leave its file system.
Result<> move_tree(const fs::path& from, const fs::path& to);

/// Deletes a file or a whole folder, also one with read-only folders in it.
void remove_tree(const fs::path& path);

/// A name beside `path` that no other thread or process uses.
fs::path temporary_beside(const fs::path& path);

/// Absolute, with links resolved as far as the path exists.
fs::path resolved(const fs::path& path);

/// Relative to the working folder if inside it.
std::string shown_path(const fs::path& path);

bool path_exists(const fs::path& path);

}  // namespace assay
