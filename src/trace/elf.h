#pragma once

#include <optional>

#include "support/text.h"

// The little of ELF files and of their archives that `assay cc` reads and writes.
namespace assay {

bool is_elf(std::string_view file);
bool is_shared_library(std::string_view file);

/// The content of a section; nothing if the file has none of the name, or is no sound 64-bit ELF file.
std::optional<std::string_view> section_of(std::string_view file, std::string_view name);

/// The objects in a static library; nothing if the file is not one, or only names its members.
std::optional<std::vector<std::string_view>> members_of(std::string_view archive);

/// An object with one section, which the linker keeps and the loader does not map.
std::string object_with_section(std::string_view name, std::string_view content);

/// A static library of one object, which the linker takes for any of `symbols`.
std::string archive_of(std::string_view name, std::string_view object, const Strings& symbols);

}  // namespace assay
