// The linker sends the code's calls that allocate, print or end the process here.

#include "worker/stand_ins.h"

#include <fmt/format.h>
#include <unistd.h>

#include <bit>
#include <cstdlib>
#include <cstring>

#include "worker/containment.h"
#include "worker/streams.h"
#include "worker/trace.h"

namespace assay {

Memory current_memory;

namespace {

constexpr std::size_t bytes_per_step = 32;

char* allocate(std::size_t size, const void* caller, std::size_t alignment = 0) {
    constexpr std::size_t most_filled = std::size_t{16} << 20;
    if (!is_inside_call()) return static_cast<char*>(std::malloc(size));  // A constructor's memory stays.
    if (alignment == 0) alignment = current_memory.is_searching() ? 1 : alignof(std::max_align_t);
    Block* block = current_memory.allocate(size, std::bit_ceil(alignment));
    if (block == nullptr) {
        if (current_memory.is_searching()) leave(Ending::TooLarge, "allocates too much", caller);
        errno = ENOMEM;
        return nullptr;
    }
    block->allocator = caller;
    current_trace.steps += size / bytes_per_step;
    return static_cast<char*>(std::memset(block->start, current_memory.fill(), std::min(size, most_filled)));
}

/// Null for memory that came from elsewhere, such as a library that the user links.
Block* block_to_free(void* pointer, const void* caller) {
    Block* block = current_memory.find(address_of(pointer));
    if (block == nullptr) return nullptr;
    if (block->is_freed) leave(Ending::Crashed, "frees memory twice", caller);
    if (block->start != pointer) leave(Ending::Crashed, "frees a pointer into the middle of a block", caller);
    if (Memory::has_broken_canary(*block)) leave(Ending::Crashed, "writes past the end of a block", caller);
    return block;
}

void release(void* pointer, const void* caller) {
    Block* block = block_to_free(pointer, caller);
    block != nullptr ? current_memory.release(*block) : std::free(pointer);
}

void* reallocate(void* pointer, std::size_t size, const void* caller) {
    if (pointer == nullptr) return allocate(size, caller);
    const Block* block = block_to_free(pointer, caller);
    if (block == nullptr) return std::realloc(pointer, size);
    const std::size_t kept = std::min(size, block->size);
    char* moved = size != 0 ? allocate(size, caller) : nullptr;
    if (moved != nullptr) std::memcpy(moved, pointer, kept);
    if (moved != nullptr || size == 0) release(pointer, caller);
    return moved;
}

char* duplicate(const char* text, std::size_t length, const void* caller) {
    char* copy = allocate(length + 1, caller);
    if (copy != nullptr) *static_cast<char*>(mempcpy(copy, text, length)) = '\0';
    return copy;
}

std::size_t product(std::size_t count, std::size_t size) {
    std::size_t total = 0;
    return __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total;
}

[[noreturn]] void leave_by_exit(int status, const void* caller) {
    const fmt::format_int digits(status);
    leave(Ending::Exited, "calls exit with status ", caller, digits.c_str());
}

}  // namespace

#define CALLER __builtin_return_address(0)

extern "C" {

void* __wrap_malloc(std::size_t size) {
    return allocate(size, CALLER);
}
void* __wrap_aligned_alloc(std::size_t alignment, std::size_t size) {
    return allocate(size, CALLER, alignment);
}
void* __wrap_realloc(void* pointer, std::size_t size) {
    return reallocate(pointer, size, CALLER);
}
void* __wrap_reallocarray(void* pointer, std::size_t count, std::size_t size) {
    return reallocate(pointer, product(count, size), CALLER);
}
void __wrap_free(void* pointer) {
    release(pointer, CALLER);
}
char* __wrap_strdup(const char* text) {
    return duplicate(text, std::strlen(text), CALLER);
}
char* __wrap_strndup(const char* text, std::size_t limit) {
    return duplicate(text, strnlen(text, limit), CALLER);
}

void* __wrap_calloc(std::size_t count, std::size_t size) {
    char* start = allocate(product(count, size), CALLER);
    return start != nullptr ? std::memset(start, 0, count * size) : nullptr;
}

int __wrap_posix_memalign(void** result, std::size_t alignment, std::size_t size) {
    if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
    *result = allocate(size, CALLER, alignment);
    return *result != nullptr ? 0 : ENOMEM;
}

void __wrap_exit(int status) {
    leave_by_exit(status, CALLER);
}
void __wrap__exit(int status) {
    leave_by_exit(status, CALLER);
}
void __wrap__Exit(int status) {
    leave_by_exit(status, CALLER);
}
void __wrap_quick_exit(int status) {
    leave_by_exit(status, CALLER);
}
void __wrap_abort() {
    leave(Ending::Crashed, "calls abort", CALLER);
}
void __wrap___stack_chk_fail() {
    leave(Ending::Crashed, "overruns an array on the stack", CALLER);
}
void __wrap___assert_fail(const char* condition) {
    leave(Ending::Crashed, "fails the assertion ", CALLER, condition);
}

ssize_t __wrap_write(int descriptor, const char* bytes, std::size_t size) {
    if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO)
        leave(Ending::Blocked, "calls write", CALLER);
    print_to(descriptor == STDOUT_FILENO ? printed().output : printed().errors, {bytes, size});
    return static_cast<ssize_t>(size);
}

/// The harness has a stub that calls this for each function that the code may not use.
void assay_leave(const char* symbol) {
    leave(Ending::Blocked, "calls ", nullptr, symbol);
}

}  // extern "C"

}  // namespace assay
