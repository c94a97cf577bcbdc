// libstdc++ allocates for the code under test from inside its own shared library, which `--wrap` does not
// reach. So these replace the operators of the whole process.

#include <cstdlib>
#include <new>

#include "worker/stand_ins.h"

namespace {

using assay::Origin;

void* obtain(std::size_t size, const void* caller, Origin origin, std::align_val_t alignment = {}) noexcept {
    const auto wanted = static_cast<std::size_t>(alignment);
    if (assay::current_allocator != assay::Allocator::Worker)
        return assay::allocate_for_code(size, caller, wanted, origin);
    return wanted == 0 ? std::malloc(size)
                       : std::aligned_alloc(wanted, (size + wanted - 1) / wanted * wanted);
}

void* obtain_or_throw(std::size_t size, const void* caller, Origin origin, std::align_val_t alignment = {}) {
    void* start = obtain(size, caller, origin, alignment);
    if (start == nullptr) throw std::bad_alloc();
    return start;
}

void give_back(void* start, const void* caller, Origin origin) noexcept {
    assay::current_allocator == assay::Allocator::Worker ? std::free(start)
                                                         : assay::release_for_code(start, caller, origin);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASSAY_REPLACE(NEW, DELETE, ORIGIN)                                                             \
    void* operator NEW(std::size_t size) {                                                             \
        return obtain_or_throw(size, __builtin_return_address(0), ORIGIN);                             \
    }                                                                                                  \
    void* operator NEW(std::size_t size, std::align_val_t alignment) {                                 \
        return obtain_or_throw(size, __builtin_return_address(0), ORIGIN, alignment);                  \
    }                                                                                                  \
    void* operator NEW(std::size_t size, const std::nothrow_t&) noexcept {                             \
        return obtain(size, __builtin_return_address(0), ORIGIN);                                      \
    }                                                                                                  \
    void* operator NEW(std::size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept { \
        return obtain(size, __builtin_return_address(0), ORIGIN, alignment);                           \
    }                                                                                                  \
    void operator DELETE(void* start) noexcept {                                                       \
        give_back(start, __builtin_return_address(0), ORIGIN);                                         \
    }                                                                                                  \
    void operator DELETE(void* start, std::size_t) noexcept {                                          \
        give_back(start, __builtin_return_address(0), ORIGIN);                                         \
    }                                                                                                  \
    void operator DELETE(void* start, std::align_val_t) noexcept {                                     \
        give_back(start, __builtin_return_address(0), ORIGIN);                                         \
    }                                                                                                  \
    void operator DELETE(void* start, std::size_t, std::align_val_t) noexcept {                        \
        give_back(start, __builtin_return_address(0), ORIGIN);                                         \
    }                                                                                                  \
    void operator DELETE(void* start, const std::nothrow_t&) noexcept {                                \
        give_back(start, __builtin_return_address(0), ORIGIN);                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

ASSAY_REPLACE(new, delete, Origin::New)
ASSAY_REPLACE(new[], delete[], Origin::NewArray)
