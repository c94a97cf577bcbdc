#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace assay {

/// Which side of a block touches a page that cannot be accessed.
enum class Guarded : std::uint8_t { End, Start };

/// What a block came from, and so what may release it.
enum class Origin : std::uint8_t { Malloc, New, NewArray };

struct Block {
    char* start = nullptr;
    std::size_t size = 0;
    std::size_t slack = 0;  ///< The bytes after it that must keep the canary's value.
    Origin origin = Origin::Malloc;
    bool is_freed = false;
    bool is_from_earlier_call = false;
    bool is_reached = false;
    std::optional<std::uint32_t> input;  ///< Which of the call's blocks it is, unless the code allocated it.
    const void* allocator = nullptr;     ///< The instruction that did.
};

/// The memory of one call: its inputs, and what it allocates. All of it is forgotten before the next.
class Memory {
public:
    /// `is_searching` trades alignment for exact bounds, and refuses large blocks.
    /// Addresses depend on `variation`, so that an output that is one can be noticed.
    void prepare(bool is_searching, unsigned char variation);
    void reset(Guarded side, char fill);

    /// Null if there is no room. The pointer holds until the next allocation.
    Block* allocate(std::size_t size, std::size_t alignment);
    void release(Block& block);
    /// The block that an address lies in, or just behind.
    Block* find(std::uintptr_t address);
    /// Whether the address is in the area that blocks are taken from.
    bool surrounds(std::uintptr_t address) const;
    /// The block that a bad address lies just before or after.
    const Block* overrun_at(std::uintptr_t address);

    static bool has_broken_canary(const Block& block);
    const Block* first_broken_canary() const;
    /// An allocation that neither an input nor any of `roots` leads to.
    const Block* first_leak(std::vector<std::span<const char>> roots);

    bool is_searching() const { return is_searching_; }
    char fill() const { return fill_; }

private:
    /// Slots of one size, far apart.
    struct Pool {
        std::size_t capacity;
        std::size_t spacing;
        std::size_t most;
        char* base = nullptr;
        std::size_t opened = 0;
        std::vector<Block> blocks;
        std::vector<std::size_t> freed;
        std::size_t reused = 0;  ///< How many of those have been handed out again.
    };

    Block* allocate_in(Pool& pool, std::size_t size, std::size_t alignment);
    Block* slot_at(std::uintptr_t address);

    std::array<Pool, 2> pools_{{{.capacity = 64UL << 10, .spacing = 4UL << 20, .most = 4096},
                                {.capacity = 16UL << 20, .spacing = 64UL << 20, .most = 32}}};
    std::map<std::uintptr_t, Block> from_system_;
    bool is_searching_ = false;
    Guarded side_ = Guarded::End;
    char fill_ = 0;
};

}  // namespace assay
