#include "trace/elf.h"

#include <ar.h>
#include <elf.h>
#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstring>

namespace assay {
namespace {

/// Zeros if it lies beyond the end.
template <class Record>
Record record_at(std::string_view file, std::size_t offset) {
    Record record{};
    if (offset <= file.size() && file.size() - offset >= sizeof record)
        std::memcpy(&record, file.data() + offset, sizeof record);
    return record;
}

template <class Record>
std::string bytes_of(const Record& record) {
    return {reinterpret_cast<const char*>(&record), sizeof record};
}

std::string_view part_of(std::string_view file, std::size_t offset, std::size_t size) {
    return file.substr(std::min(offset, file.size()), size);
}

std::string archive_member(std::string_view name, std::string_view content) {
    return fmt::format("{:<16}{:<12}{:<6}{:<6}{:<8}{:<10}" ARFMAG "{}{}", fmt::format("{}/", name), 0, 0, 0,
                       644, content.size(), content, content.size() % 2 != 0 ? "\n" : "");
}

}  // namespace

bool is_elf(std::string_view file) {
    return file.starts_with(ELFMAG) && record_at<Elf64_Ehdr>(file, 0).e_ident[EI_CLASS] == ELFCLASS64;
}

bool is_shared_library(std::string_view file) {
    return is_elf(file) && record_at<Elf64_Ehdr>(file, 0).e_type == ET_DYN;
}

std::optional<std::string_view> section_of(std::string_view file, std::string_view name) {
    const auto header = record_at<Elf64_Ehdr>(file, 0);
    if (!is_elf(file) || header.e_shoff == 0) return std::nullopt;
    const auto section = [&](std::size_t index) {
        return record_at<Elf64_Shdr>(file, header.e_shoff + (index * sizeof(Elf64_Shdr)));
    };
    // Numbers too large for the header are in the first section's.
    const std::size_t count = header.e_shnum != 0 ? header.e_shnum : section(0).sh_size;
    const Elf64_Shdr names =
        section(header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : section(0).sh_link);
    const std::string terminated = std::string(name) + '\0';
    for (std::size_t index = 0; index < std::min(count, file.size() / sizeof(Elf64_Shdr)); ++index) {
        const Elf64_Shdr found = section(index);
        if (part_of(file, names.sh_offset + found.sh_name, terminated.size()) == terminated)
            return part_of(file, found.sh_offset, found.sh_size);
    }
    return std::nullopt;
}

std::optional<std::vector<std::string_view>> members_of(std::string_view archive) {
    if (!archive.starts_with(ARMAG)) return std::nullopt;
    std::vector<std::string_view> members;
    for (std::size_t offset = SARMAG; offset + sizeof(ar_hdr) <= archive.size();) {
        const auto header = record_at<ar_hdr>(archive, offset);
        const std::string digits(header.ar_size, sizeof header.ar_size);
        const std::string_view content =
            archive.substr(offset + sizeof header, std::strtoul(digits.c_str(), nullptr, 10));
        const bool is_index = header.ar_name[0] == '/' && std::isdigit(header.ar_name[1]) == 0;
        if (!is_index) members.push_back(content);
        offset += sizeof header + content.size() + (content.size() % 2);
    }
    return members;
}

std::string object_with_section(std::string_view name, std::string_view content) {
    std::string names(1, '\0');
    std::string body;
    std::string sections = bytes_of(Elf64_Shdr{});
    const auto add = [&](std::string_view title, Elf64_Word type, Elf64_Xword flags,
                         const std::string& bytes) {
        const auto name_offset = static_cast<Elf64_Word>(names.size());
        names.append(title).push_back('\0');
        sections += bytes_of(Elf64_Shdr{.sh_name = name_offset,
                                        .sh_type = type,
                                        .sh_flags = flags,
                                        .sh_offset = sizeof(Elf64_Ehdr) + body.size(),
                                        .sh_size = bytes.size(),
                                        .sh_addralign = 1});
        body += bytes;
    };
    add(name, SHT_PROGBITS, SHF_GNU_RETAIN, std::string(content));
    // Without it, the program would get an executable stack.
    add(".note.GNU-stack", SHT_PROGBITS, 0, "");
    // By the time that its content is read, that has its own name too.
    add(".shstrtab", SHT_STRTAB, 0, names);
    body.resize((body.size() + 7) / 8 * 8);
    const auto count = static_cast<Elf64_Half>(sections.size() / sizeof(Elf64_Shdr));
    const Elf64_Ehdr header{
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT, ELFOSABI_GNU},
        .e_type = ET_REL,
        .e_machine = EM_X86_64,
        .e_version = EV_CURRENT,
        .e_shoff = sizeof(Elf64_Ehdr) + body.size(),
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = count,
        .e_shstrndx = static_cast<Elf64_Half>(count - 1)};
    return bytes_of(header) + body + sections;
}

std::string archive_of(std::string_view name, std::string_view object, const Strings& symbols) {
    const auto big_endian = [](std::size_t number) {
        return bytes_of(std::byteswap(static_cast<std::uint32_t>(number)));
    };
    const auto index_for = [&](std::size_t offset) {
        std::string offsets = big_endian(symbols.size());
        std::string names;
        for (const std::string& symbol : symbols) {
            offsets += big_endian(offset);
            names += symbol + '\0';
        }
        return archive_member("", offsets + names);
    };
    return ARMAG + index_for(SARMAG + index_for(0).size()) + archive_member(name, object);
}

}  // namespace assay
