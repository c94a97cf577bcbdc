#include "worker/linked_libraries.h"

#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <span>
#include <string_view>

#include "worker/stand_ins.h"

namespace assay {

std::vector<dl_phdr_info> loaded_objects() {
    std::vector<dl_phdr_info> objects;
    const auto collect = [](dl_phdr_info* object, std::size_t, void* list) {
        static_cast<std::vector<dl_phdr_info>*>(list)->push_back(*object);
        return 0;
    };
    dl_iterate_phdr(collect, &objects);
    return objects;
}

void take_over_allocations(const dl_phdr_info& library) {
    std::map<ElfW(Sxword), std::uintptr_t> entries;
    for (const ElfW(Phdr) & segment : std::span(library.dlpi_phdr, library.dlpi_phnum)) {
        if (segment.p_type != PT_DYNAMIC) continue;
        for (const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(library.dlpi_addr + segment.p_vaddr);
             entry->d_tag != DT_NULL; ++entry)
            entries[entry->d_tag] = entry->d_un.d_ptr;
    }
    const auto* symbols = reinterpret_cast<const ElfW(Sym)*>(entries[DT_SYMTAB]);
    const auto page = static_cast<std::uintptr_t>(getpagesize());
    for (const auto& [table, size] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
        for (const ElfW(Rela) & relocation : std::span(reinterpret_cast<const ElfW(Rela)*>(entries[table]),
                                                       entries[size] / sizeof(ElfW(Rela)))) {
            void* stand_in = stand_in_for_library(reinterpret_cast<const char*>(
                entries[DT_STRTAB] + symbols[ELF64_R_SYM(relocation.r_info)].st_name));
            if (stand_in == nullptr) continue;
            const std::uintptr_t place = library.dlpi_addr + relocation.r_offset;
            mprotect(reinterpret_cast<void*>(place - (place % page)), page, PROT_READ | PROT_WRITE);
            *reinterpret_cast<void**>(place) = stand_in;
        }
    }
}

}  // namespace assay
