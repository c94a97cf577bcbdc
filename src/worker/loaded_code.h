#pragma once

#include <link.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "worker/subject.h"

namespace assay {

inline std::uintptr_t address_of(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
}

/// Whether this process runs under AddressSanitizer.
bool is_sanitized();

/// The library under test in this process, with the libraries that it has brought.
class LoadedCode {
public:
    using Caller = void (*)(void** arguments, void* result);

    /// `may_protect` allows what `admit_write` describes, which would stop a debugger.
    Result<> load(const Subject& subject, bool may_protect);

    /// Null if the harness cannot call it.
    Caller caller(std::size_t function) const { return reinterpret_cast<Caller>(callers_[function]); }
    /// Null if the library has none.
    void* symbol(const char* name) const;
    char* global(std::uint32_t index) const { return static_cast<char*>(globals_[index]); }
    /// By their index in the unit; null where the code never takes the address.
    const std::vector<void*>& functions() const { return functions_; }

    bool contains(std::uintptr_t address) const { return address >= base_ && address < end_; }
    bool is_instruction(std::uintptr_t address) const {
        return address >= code_start_ && address < code_end_;
    }
    std::uintptr_t offset_of(std::uintptr_t address) const { return contains(address) ? address - base_ : 0; }

    /// Gives every variable the value that it had after loading. Returns the number of bytes that this took.
    std::size_t restore();
    /// The variables that a call can have changed.
    std::vector<std::span<const char>> variables() const;
    /// Large variables are write-protected, so that only the pages in use need restoring. Lifts the
    /// protection, and returns whether it was the cause of this fault.
    bool admit_write(std::uintptr_t address);

private:
    struct Snapshot {
        char* start;
        std::vector<char> content;
    };

    void survey(const dl_phdr_info& object, bool is_own);
    void watch(char* start, std::size_t size);
    void keep(char* start, std::size_t size);

    void* handle_ = nullptr;
    std::vector<void*> callers_;
    std::vector<void*> functions_;
    std::vector<void*> globals_;
    bool may_protect_ = false;
    std::uintptr_t base_ = 0;
    std::uintptr_t end_ = 0;
    std::uintptr_t code_start_ = 0;
    std::uintptr_t code_end_ = 0;
    std::vector<Snapshot> snapshots_;
    std::vector<std::span<char>> protected_;
};

/// `memcpy` itself, which AddressSanitizer does not check.
void copy_unchecked(void* to, const void* from, std::size_t size);

}  // namespace assay
