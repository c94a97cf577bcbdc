#pragma once

#include <cstdio>

#include "worker/loaded_code.h"

namespace assay {

/// The worker's side of runtime/outside.c.in: the stubs' answers, their record of calls, and files in memory.
class OutsideWorld {
public:
    /// The code has none of that if it needs none.
    void attach(const LoadedCode& code, bool uses_getopt);
    /// Forgets the last call. It must precede the restoring of the code's variables.
    void reset() const;

    /// Where the answers of a stub are laid out.
    char* answers(std::size_t stub) const { return answers_ + (stub * 2 * sizeof(void*)); }
    /// How often the last row has called it.
    std::size_t answered(std::size_t stub) const { return answered_[stub]; }
    void* stub_address(std::size_t stub) const { return stubs_[stub]; }
    std::optional<std::size_t> stub_at(std::uintptr_t address) const;

    FILE* open_file(std::string_view content) const;
    /// Nothing if it is no file in memory.
    std::optional<std::string_view> content_of(const void* file) const;

    void start_recording() const;
    /// A line for each call since then.
    Strings recorded_calls() const;

    /// Zeros that last until the next row.
    static char* keep(std::size_t size);
    /// What `keep` has handed out.
    static std::span<const char> kept();

private:
    bool uses_getopt_ = false;
    char* answers_ = nullptr;
    const std::size_t* answered_ = nullptr;
    void* const* stubs_ = nullptr;
    int* is_recording_ = nullptr;
    FILE* (*open_file_)(const void*, std::size_t) = nullptr;
    const char* (*content_of_)(const void*, std::size_t*) = nullptr;
    void (*say_files_)() = nullptr;
};

}  // namespace assay
