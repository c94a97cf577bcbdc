#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "support/text.h"

namespace assay {

enum class Language : std::uint8_t { C, Cpp };

inline bool is_header(const std::filesystem::path& path) {
    return is_among(path.extension().native(), ".h .hpp .hh .hxx");
}

/// By the extension of a source or a header; nothing for any other file.
inline std::optional<Language> language_of(const std::filesystem::path& path) {
    const std::string extension = path.extension();
    if (is_among(extension, ".c .h")) return Language::C;
    if (is_among(extension, ".cc .cpp .cxx .C .hpp .hh .hxx")) return Language::Cpp;
    return std::nullopt;
}

/// A file that is compiled by itself.
inline bool is_source(const std::filesystem::path& path) {
    return language_of(path) && !is_header(path);
}

}  // namespace assay
