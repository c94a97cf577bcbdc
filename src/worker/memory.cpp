#include "worker/memory.h"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "worker/loaded_code.h"

namespace assay {
namespace {

constexpr char canary = '\xc5';
constexpr char freed_fill = '\xdd';
constexpr std::size_t most_poisoned = 4096;
constexpr std::size_t most_resting = 24;
constexpr std::size_t largest_resting = std::size_t{64} << 10;

}  // namespace

void Memory::prepare(bool is_searching, unsigned char variation) {
    is_searching_ = is_searching;
    if (is_sanitized()) return;  // It guards the system's blocks better.
    std::uintptr_t wish = (std::uintptr_t{1} << 45) + (variation * std::uintptr_t{0x101010000});
    for (Pool& pool : pools_) {
        const std::size_t size = pool.spacing * (pool.most + 1);
        void* area = mmap(reinterpret_cast<void*>(wish), size, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (area != MAP_FAILED) pool.base = static_cast<char*>(area) + pool.spacing;
        wish += size;
    }
}

void Memory::reset(Guarded side, char fill) {
    side_ = side;
    fill_ = fill;
    for (Pool& pool : pools_) {
        pool.blocks.clear();
        pool.freed.clear();
        pool.reused = 0;
    }
    for (const auto& [address, block] : from_system_) {
        if (!block.is_freed) std::free(block.start);
    }
    from_system_.clear();
}

Block* Memory::allocate(std::size_t size, std::size_t alignment) {
    for (Pool& pool : pools_) {
        if (Block* block = allocate_in(pool, size, alignment)) return block;
    }
    void* start = nullptr;
    if (is_searching_ || posix_memalign(&start, std::max(alignment, alignof(std::max_align_t)), size) != 0)
        return nullptr;
    // The system can hand out again what was freed.
    from_system_.erase(from_system_.lower_bound(address_of(start)),
                       from_system_.upper_bound(address_of(start) + size));
    return &(from_system_[address_of(start)] = {.start = static_cast<char*>(start), .size = size});
}

Block* Memory::allocate_in(Pool& pool, std::size_t size, std::size_t alignment) {
    if (pool.base == nullptr || size > pool.capacity || alignment > pool.capacity) return nullptr;
    std::size_t slot = pool.blocks.size();
    // A freed block rests a while, so that a late use of it shows. Too many pages in use would be slow.
    const std::size_t resting = pool.freed.size() - pool.reused;
    if (slot < pool.most && resting < (pool.capacity > largest_resting ? 2 : most_resting)) {
        if (slot == pool.opened) {
            if (mprotect(pool.base + (slot * pool.spacing), pool.capacity, PROT_READ | PROT_WRITE) != 0)
                return nullptr;
            ++pool.opened;
        }
        pool.blocks.emplace_back();
    } else if (resting != 0) {
        slot = pool.freed[pool.reused++];
    } else {
        return nullptr;
    }
    const std::size_t slack = side_ == Guarded::End ? (pool.capacity - size) & (alignment - 1) : 0;
    char* start =
        pool.base + (slot * pool.spacing) + (side_ == Guarded::End ? pool.capacity - size - slack : 0);
    if (slack != 0) std::memset(start + size, canary, slack);
    return &(pool.blocks[slot] = {.start = start, .size = size, .slack = slack});
}

void Memory::release(Block& block) {
    block.is_freed = true;
    for (Pool& pool : pools_) {
        const std::size_t slot = (address_of(block.start) - address_of(pool.base)) / pool.spacing;
        if (slot >= pool.blocks.size()) continue;
        std::memset(block.start, freed_fill, std::min(block.size, most_poisoned));
        if (!block.input) pool.freed.push_back(slot);
        return;
    }
    std::free(block.start);
}

Block* Memory::slot_at(std::uintptr_t address) {
    for (Pool& pool : pools_) {
        const std::size_t offset = address - address_of(pool.base);
        if (offset < pool.blocks.size() * pool.spacing) return &pool.blocks[offset / pool.spacing];
    }
    return nullptr;
}

Block* Memory::find(std::uintptr_t address) {
    Block* block = slot_at(address);
    if (block == nullptr) {
        const auto after = from_system_.upper_bound(address);
        if (after == from_system_.begin()) return nullptr;
        block = &std::prev(after)->second;
    }
    return address - address_of(block->start) <= block->size ? block : nullptr;
}

bool Memory::surrounds(std::uintptr_t address) const {
    return std::ranges::any_of(pools_, [&](const Pool& pool) {
        return pool.base != nullptr && address - address_of(pool.base) < pool.most * pool.spacing;
    });
}

const Block* Memory::overrun_at(std::uintptr_t address) {
    constexpr std::uintptr_t near = 4096;
    const Block* block = slot_at(address + near);
    return block != nullptr && address + near - address_of(block->start) < block->size + (2 * near) ? block
                                                                                                    : nullptr;
}

bool Memory::has_broken_canary(const Block& block) {
    return std::string_view(block.start + block.size, block.slack).find_first_not_of(canary) !=
           std::string::npos;
}

const Block* Memory::first_broken_canary() const {
    for (const Pool& pool : pools_) {
        if (const auto found = std::ranges::find_if(pool.blocks, has_broken_canary);
            found != pool.blocks.end())
            return &*found;
    }
    return nullptr;
}

const Block* Memory::first_leak(std::vector<std::span<const char>> roots) {
    std::vector<const Block*> allocated;
    const auto sort = [&](Block& block) {
        block.is_reached = block.is_freed || block.input;
        if (!block.is_reached) allocated.push_back(&block);
        if (block.input && !block.is_freed) roots.emplace_back(block.start, block.size);
    };
    for (Pool& pool : pools_) std::ranges::for_each(pool.blocks, sort);
    for (auto& [address, block] : from_system_) sort(block);
    while (!roots.empty() && !allocated.empty()) {
        const std::span<const char> region = roots.back();
        roots.pop_back();
        for (std::size_t at = 0; at + sizeof(void*) <= region.size(); at += sizeof(void*)) {
            std::uintptr_t word = 0;
            copy_unchecked(&word, &region[at], sizeof word);
            Block* block = find(word);
            // As for LeakSanitizer, a pointer to the end of a block does not hold it.
            if (block == nullptr || (block->size != 0 && word == address_of(block->start) + block->size))
                continue;
            if (!std::exchange(block->is_reached, true)) roots.emplace_back(block->start, block->size);
        }
    }
    const auto lost = std::ranges::find(allocated, false, &Block::is_reached);
    return lost != allocated.end() ? *lost : nullptr;
}

}  // namespace assay
