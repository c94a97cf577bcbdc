#include "worker/loaded_code.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <tuple>

#include "worker/linked_libraries.h"
#include "worker/stand_ins.h"

extern "C" void* __tls_get_addr(const std::size_t* module_and_offset);

namespace assay {
namespace {

constexpr std::size_t largest_copied_whole = std::size_t{32} * 1024;

std::size_t page_size() {
    return static_cast<std::size_t>(getpagesize());
}

}  // namespace

bool is_sanitized() {
    static const bool is_loaded = dlsym(RTLD_DEFAULT, "__asan_init") != nullptr;
    return is_loaded;
}

void copy_unchecked(void* to, const void* from, std::size_t size) {
    using Copy = void* (*)(void*, const void*, std::size_t);
    static const auto copy =
        reinterpret_cast<Copy>(dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), "memcpy"));
    copy(to, from, size);
}

Result<> LoadedCode::load(const Subject& subject, bool may_protect) {
    may_protect_ = may_protect && !is_sanitized();
    const std::size_t loaded_before = loaded_objects().size();
    {
        const Allocating constructors(Allocator::Loader);
        handle_ = dlopen(subject.library.c_str(), RTLD_NOW);
    }
    if (handle_ == nullptr) return fail(dlerror());
    callers_.resize(subject.unit.functions.size());
    functions_.resize(callers_.size());
    globals_.resize(subject.unit.globals.size());
    using Addresses = void (*)(void**, void**, void**);
    reinterpret_cast<Addresses>(symbol("assay_addresses"))(callers_.data(), functions_.data(),
                                                           globals_.data());
    if (caller(subject.function_index) == nullptr)
        return fail("the harness cannot call " + subject.function().name);
    const std::vector<dl_phdr_info> objects = loaded_objects();
    for (const dl_phdr_info& object : std::span(objects).subspan(loaded_before)) {
        const std::string_view name = object.dlpi_name;
        if (name.contains("san.so") || name.contains("libclang_rt")) continue;
        if (name != subject.library) take_over_allocations(object);
        survey(object, name == subject.library);
    }
    if (!loader_memory().empty()) watch(loader_memory().data(), loader_memory().size());
    return {};
}

void* LoadedCode::symbol(const char* name) const {
    return dlsym(handle_, name);
}

void LoadedCode::survey(const dl_phdr_info& object, bool is_own) {
    const std::uintptr_t base = object.dlpi_addr;
    const std::span segments(object.dlpi_phdr, object.dlpi_phnum);
    std::uintptr_t constants_end = 0;
    for (const auto& segment : segments) {
        if (segment.p_type == PT_GNU_RELRO) constants_end = base + segment.p_vaddr + segment.p_memsz;
    }
    for (const auto& segment : segments) {
        if (segment.p_type == PT_TLS) {
            const std::array<std::size_t, 2> module_and_offset{object.dlpi_tls_modid};
            keep(static_cast<char*>(__tls_get_addr(module_and_offset.data())), segment.p_memsz);
        }
        if (segment.p_type != PT_LOAD) continue;
        const std::uintptr_t start = base + segment.p_vaddr;
        const std::uintptr_t end = start + segment.p_memsz;
        if (is_own) std::tie(base_, end_) = std::pair(base, end);
        if (is_own && (segment.p_flags & PF_X) != 0) std::tie(code_start_, code_end_) = std::pair(start, end);
        const std::uintptr_t first = std::max(start, constants_end);
        if ((segment.p_flags & PF_W) != 0 && first < end) watch(reinterpret_cast<char*>(first), end - first);
    }
}

void LoadedCode::watch(char* start, std::size_t size) {
    if (size <= largest_copied_whole || !may_protect_) return keep(start, size);
    const std::size_t lead = address_of(start) % page_size();
    protected_.emplace_back(start - lead, size + lead);
    mprotect(start - lead, size + lead, PROT_READ);
}

void LoadedCode::keep(char* start, std::size_t size) {
    snapshots_.push_back({start, std::vector<char>(size)});
    copy_unchecked(snapshots_.back().content.data(), start, size);
}

bool LoadedCode::admit_write(std::uintptr_t address) {
    for (const std::span<char> region : protected_) {
        const std::size_t offset = address - address_of(region.data());
        if (offset >= region.size()) continue;
        char* page = region.data() + (offset - (offset % page_size()));
        if (std::ranges::find(snapshots_, page, &Snapshot::start) != snapshots_.end()) return false;
        keep(page, page_size());
        return mprotect(page, page_size(), PROT_READ | PROT_WRITE) == 0;
    }
    return false;
}

std::size_t LoadedCode::restore() {
    std::size_t total = 0;
    for (const Snapshot& snapshot : snapshots_) {
        copy_unchecked(snapshot.start, snapshot.content.data(), snapshot.content.size());
        total += snapshot.content.size();
    }
    return total;
}

std::vector<std::span<const char>> LoadedCode::variables() const {
    std::vector<std::span<const char>> regions;
    regions.reserve(snapshots_.size());
    for (const Snapshot& snapshot : snapshots_) regions.emplace_back(snapshot.start, snapshot.content.size());
    return regions;
}

}  // namespace assay
