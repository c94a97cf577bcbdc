// The linker sends the code's calls that allocate, print or end the process here.

#include "worker/stand_ins.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstdarg>
#include <cstdlib>
#include <cstring>

#include "model/call.h"
#include "worker/containment.h"
#include "worker/trace.h"

namespace assay {

Memory current_memory;
Allocator current_allocator = Allocator::Worker;
AllocationCount allocation_count;

namespace {

constexpr std::size_t bytes_per_step = 32;
constexpr std::size_t steps_per_allocation = 8;
constexpr std::size_t loader_room = std::size_t{1} << 30;

char* loader_start = nullptr;
std::size_t loader_used = 0;

bool is_loaders(const void* pointer) {
    return address_of(pointer) - address_of(loader_start) < loader_used;
}

/// Each block follows its size, which `realloc` needs.
char* allocate_for_loader(std::size_t size, std::size_t alignment) {
    if (loader_start == nullptr)
        loader_start = static_cast<char*>(mmap(nullptr, loader_room, PROT_READ | PROT_WRITE,
                                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    alignment = std::max(alignment, alignof(std::max_align_t));
    const std::size_t start = (loader_used + sizeof size + alignment - 1) / alignment * alignment;
    if (size >= loader_room - start) return nullptr;
    loader_used = start + size + 1;
    std::memcpy(loader_start + start - sizeof size, &size, sizeof size);
    return loader_start + start;
}

/// Null for memory that came from elsewhere, such as a library that the user links.
Block* block_to_free(void* pointer, const void* caller, Origin origin) {
    Block* block = current_memory.find(address_of(pointer));
    if (block == nullptr && pointer != nullptr && address_of(pointer) < token_limit)
        leave(Ending::Unfit, "frees a token", caller);
    if (block == nullptr) return nullptr;
    if (block->is_freed) leave(Ending::Crashed, "frees memory twice", caller);
    if (block->start != pointer) leave(Ending::Crashed, "frees a pointer into the middle of a block", caller);
    if (Memory::has_broken_canary(*block)) leave(Ending::Crashed, "writes past the end of a block", caller);
    if (block->origin != origin)
        leave(block->input ? Ending::Unfit : Ending::Crashed, "mixes up free, delete and delete[]", caller);
    return block;
}

bool is_to_fail() {
    if (++allocation_count.made != allocation_count.failing) return false;
    errno = ENOMEM;
    return true;
}

void* reallocate(void* pointer, std::size_t size, const void* caller) {
    if (pointer == nullptr) return allocate_for_code(size, caller);
    std::size_t old_size = 0;
    if (is_loaders(pointer)) {
        std::memcpy(&old_size, static_cast<char*>(pointer) - sizeof old_size, sizeof old_size);
    } else if (const Block* block = block_to_free(pointer, caller, Origin::Malloc)) {
        old_size = block->size;
    } else {
        return std::realloc(pointer, size);
    }
    char* moved = size != 0 ? allocate_for_code(size, caller) : nullptr;
    if (moved != nullptr) std::memcpy(moved, pointer, std::min(size, old_size));
    if (moved != nullptr || size == 0) release_for_code(pointer, caller);
    return moved;
}

/// The C library's own would hand the code's memory to its `realloc`.
ssize_t read_line(char** line, std::size_t* room, int end, FILE* stream, const void* caller) {
    std::size_t length = 0;
    for (int byte = EOF; length == 0 || byte != end; (*line)[length++] = static_cast<char>(byte)) {
        if (*line == nullptr || length + 2 > *room) {
            *room = std::max<std::size_t>(120, 2 * length);
            *line = static_cast<char*>(reallocate(*line, *room, caller));
        }
        byte = std::fgetc(stream);
        if (byte == EOF) break;
    }
    if (length == 0) return -1;
    (*line)[length] = '\0';
    return static_cast<ssize_t>(length);
}

int print_to_new(char** text, const char* format, va_list arguments, const void* caller) {
    va_list again;
    va_copy(again, arguments);
    const auto size = static_cast<std::size_t>(std::vsnprintf(nullptr, 0, format, again)) + 1;
    va_end(again);
    *text = allocate_for_code(size, caller);
    return *text != nullptr ? std::vsnprintf(*text, size, format, arguments) : -1;
}

char* duplicate(const char* text, std::size_t length, const void* caller) {
    char* copy = allocate_for_code(length + 1, caller);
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

std::span<char> loader_memory() {
    return {loader_start, loader_used};
}

char* allocate_for_code(std::size_t size, const void* caller, std::size_t alignment, Origin origin) {
    constexpr std::size_t most_filled = std::size_t{16} << 20;
    if (current_allocator == Allocator::Loader) return allocate_for_loader(size, alignment);
    const Allocating own(Allocator::Worker);
    if (alignment == 0) alignment = current_memory.is_searching() ? 1 : alignof(std::max_align_t);
    Block* block = current_memory.allocate(size, std::bit_ceil(alignment));
    if (block == nullptr) {
        if (current_memory.is_searching() && is_inside_call())
            leave(Ending::TooLarge, "allocates too much", caller);
        errno = ENOMEM;
        return nullptr;
    }
    block->allocator = caller;
    block->origin = origin;
    block->is_from_earlier_call = current_trace.shift != 0;
    current_trace.steps += steps_per_allocation + (size / bytes_per_step);
    return static_cast<char*>(std::memset(block->start, current_memory.fill(), std::min(size, most_filled)));
}

void release_for_code(void* pointer, const void* caller, Origin origin) {
    if (is_loaders(pointer)) return;
    const Allocating own(Allocator::Worker);
    Block* block = block_to_free(pointer, caller, origin);
    block != nullptr ? current_memory.release(*block) : std::free(pointer);
}

#define CALLER __builtin_return_address(0)

void* stand_in_for_library(std::string_view name) {
    if (name == "malloc")
        return reinterpret_cast<void*>(
            +[](std::size_t size) { return allocate_for_code(size, nullptr, alignof(std::max_align_t)); });
    if (name == "realloc")
        return reinterpret_cast<void*>(
            +[](void* pointer, std::size_t size) { return reallocate(pointer, size, nullptr); });
    if (name == "free")
        return reinterpret_cast<void*>(+[](void* pointer) { release_for_code(pointer, nullptr); });
    if (name == "strdup")
        return reinterpret_cast<void*>(
            +[](const char* text) { return duplicate(text, std::strlen(text), nullptr); });
    const auto zeroed = [](std::size_t count, std::size_t size) -> void* {
        char* start = allocate_for_code(product(count, size), nullptr, alignof(std::max_align_t));
        return start != nullptr ? std::memset(start, 0, count * size) : nullptr;
    };
    return name == "calloc" ? reinterpret_cast<void*>(+zeroed) : nullptr;
}

extern "C" {

void* __wrap_malloc(std::size_t size) {
    return is_to_fail() ? nullptr : allocate_for_code(size, CALLER);
}
void* __wrap_aligned_alloc(std::size_t alignment, std::size_t size) {
    return allocate_for_code(size, CALLER, alignment);
}
void* __wrap_realloc(void* pointer, std::size_t size) {
    return is_to_fail() ? nullptr : reallocate(pointer, size, CALLER);
}
void* __wrap_reallocarray(void* pointer, std::size_t count, std::size_t size) {
    return reallocate(pointer, product(count, size), CALLER);
}
void __wrap_free(void* pointer) {
    release_for_code(pointer, CALLER);
}
char* __wrap_strdup(const char* text) {
    return is_to_fail() ? nullptr : duplicate(text, std::strlen(text), CALLER);
}
char* __wrap_strndup(const char* text, std::size_t limit) {
    return duplicate(text, strnlen(text, limit), CALLER);
}

void* __wrap_calloc(std::size_t count, std::size_t size) {
    char* start = is_to_fail() ? nullptr : allocate_for_code(product(count, size), CALLER);
    return start != nullptr ? std::memset(start, 0, count * size) : nullptr;
}

int __wrap_posix_memalign(void** result, std::size_t alignment, std::size_t size) {
    if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
    *result = allocate_for_code(size, CALLER, alignment);
    return *result != nullptr ? 0 : ENOMEM;
}

ssize_t __wrap_getline(char** line, std::size_t* room, FILE* stream) {
    return read_line(line, room, '\n', stream, CALLER);
}
ssize_t __wrap_getdelim(char** line, std::size_t* room, int end, FILE* stream) {
    return read_line(line, room, end, stream, CALLER);
}
ssize_t __wrap___getdelim(char** line, std::size_t* room, int end, FILE* stream) {
    return read_line(line, room, end, stream, CALLER);
}
int __wrap_vasprintf(char** text, const char* format, va_list arguments) {
    return print_to_new(text, format, arguments, CALLER);
}

int __wrap_asprintf(char** text, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = print_to_new(text, format, arguments, CALLER);
    va_end(arguments);
    return length;
}

// A static variable is constructed anew for each call, and the process never runs what is left for its exit.
int __wrap___cxa_atexit() {
    return 0;
}
int __wrap___cxa_thread_atexit() {
    return 0;
}

// `std::ios::sync_with_stdio` would take the streams away from the worker.
bool __wrap__ZNSt8ios_base15sync_with_stdioEb() {
    return true;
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

}  // extern "C"

}  // namespace assay
