#pragma once

#include <filesystem>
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

enum class Durability : std::uint8_t { Synced, Disposable };

/// Readers see the old content or the new, never a mixture. Makes missing folders and follows links.
Result<> replace_file(const fs::path& path, std::string_view content,
                      Durability durability = Durability::Synced);

/// Like `replace_file`, but also writes to a pipe or a device such as /dev/stdout.
Result<> write_output(const fs::path& path, std::string_view content);

/// A name beside `path` that no other thread or process uses.
fs::path temporary_beside(const fs::path& path);

/// Absolute, with links resolved as far as the path exists.
fs::path resolved(const fs::path& path);

/// Relative to the working folder if inside it.
std::string shown_path(const fs::path& path);

bool path_exists(const fs::path& path);

}  // namespace assay
