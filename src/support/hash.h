#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"

namespace assay {

/// 32 hexadecimal digits that depend on every part, and on where each ends.
std::string digest(const std::vector<std::string_view>& parts);

Result<std::string> digest_of_file(const fs::path& path);

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace assay
