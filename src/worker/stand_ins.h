#pragma once

#include <span>
#include <string_view>
#include <utility>

#include "worker/memory.h"

namespace assay {

/// Where the code under test allocates.
extern Memory current_memory;

/// Whose the allocations of the moment are. `operator new` is the same for Assay, libstdc++ and the code.
enum class Allocator : std::uint8_t {
    Worker,
    Loader,  ///< The code's constructors. What they allocate is restored with its variables.
    Call,
};

extern Allocator current_allocator;

/// Switches the allocator for a scope.
class Allocating {
public:
    explicit Allocating(Allocator allocator) : before_(std::exchange(current_allocator, allocator)) {}
    Allocating(const Allocating&) = delete;
    Allocating& operator=(const Allocating&) = delete;
    Allocating(Allocating&&) = delete;
    Allocating& operator=(Allocating&&) = delete;
    ~Allocating() { current_allocator = before_; }

private:
    Allocator before_;
};

/// What the code's constructors have allocated.
std::span<char> loader_memory();

/// The allocations of C that the current call has made, and the one that is to fail; 0 for none.
struct AllocationCount {
    std::uint64_t made = 0;
    std::uint64_t failing = 0;
};

extern AllocationCount allocation_count;

/// Null if there is no room, unless that ends the call.
char* allocate_for_code(std::size_t size, const void* caller, std::size_t alignment = 0,
                        Origin origin = Origin::Malloc);
void release_for_code(void* pointer, const void* caller, Origin origin = Origin::Malloc);

/// What a linked library is to call for this function of the C library; null for the real one. These never
/// fail on a row's word, since an exported test could not make them.
void* stand_in_for_library(std::string_view name);

}  // namespace assay
