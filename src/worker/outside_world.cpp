#include "worker/outside_world.h"

#include <stdio_ext.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "worker/containment.h"
#include "worker/stand_ins.h"
#include "worker/streams.h"
#include "worker/trace.h"

namespace assay {
namespace {

constexpr std::size_t most_kept = std::size_t{64} << 20;

struct Surroundings {
    char* kept = static_cast<char*>(std::aligned_alloc(64, most_kept));
    std::size_t used = 0;
    std::size_t used_at_start = 0;
    std::string record;
    std::vector<FILE*> files;
    FILE* own_input = stdin;
};

Surroundings& surroundings() {
    static Surroundings state;
    return state;
}

}  // namespace

void OutsideWorld::attach(const LoadedCode& code, bool uses_getopt) {
    uses_getopt_ = uses_getopt;
    // What constructors have opened stays open.
    surroundings().files.clear();
    surroundings().used_at_start = surroundings().used;
    if (void* take_over = code.symbol("assay_take_over_file_streams"))
        reinterpret_cast<void (*)()>(take_over)();
    answers_ = static_cast<char*>(code.symbol("assay_answers"));
    answered_ = static_cast<const std::size_t*>(code.symbol("assay_answered"));
    stubs_ = static_cast<void* const*>(code.symbol("assay_stubs"));
    is_recording_ = static_cast<int*>(code.symbol("assay_is_recording"));
    open_file_ = reinterpret_cast<decltype(open_file_)>(code.symbol("assay_file"));
    content_of_ = reinterpret_cast<decltype(content_of_)>(code.symbol("assay_content"));
    say_files_ = reinterpret_cast<decltype(say_files_)>(code.symbol("assay_say_files"));
}

void OutsideWorld::reset() const {
    Surroundings& state = surroundings();
    for (FILE* file : state.files) std::ignore = std::fclose(file);
    state.files.clear();
    state.used = state.used_at_start;
    state.record.clear();
    stdin = state.own_input;
    if (!uses_getopt_) return;
    // A call with `optind` at zero is the one way to make glibc's getopt forget where it was.
    std::array<char*, 2> no_words{const_cast<char*>("")};
    optind = 0;
    std::ignore = getopt(1, no_words.data(), "");
    opterr = 1;
}

std::optional<std::size_t> OutsideWorld::stub_at(std::uintptr_t address) const {
    for (std::size_t stub = 0; stubs_ != nullptr && stubs_[stub] != nullptr; ++stub) {
        if (address_of(stubs_[stub]) == address) return stub;
    }
    return std::nullopt;
}

FILE* OutsideWorld::open_file(std::string_view content) const {
    return open_file_ != nullptr ? open_file_(content.data(), content.size()) : nullptr;
}

std::optional<std::string_view> OutsideWorld::content_of(const void* file) const {
    std::size_t size = 0;
    const char* bytes = content_of_ != nullptr ? content_of_(file, &size) : nullptr;
    return bytes != nullptr ? std::optional(std::string_view(bytes, size)) : std::nullopt;
}

void OutsideWorld::start_recording() const {
    if (is_recording_ != nullptr) *is_recording_ = 1;
}

Strings OutsideWorld::recorded_calls() const {
    if (say_files_ == nullptr) return {};
    const std::size_t length = surroundings().record.size();
    say_files_();
    Strings lines;
    for (const std::string_view line : split(surroundings().record, '\n')) {
        if (!line.empty()) lines.emplace_back(line);
    }
    surroundings().record.resize(length);
    return lines;
}

char* OutsideWorld::keep(std::size_t size) {
    constexpr std::size_t alignment = 64;
    Surroundings& state = surroundings();
    if (size > most_kept - alignment - state.used) return nullptr;
    char* start = state.kept + state.used;
    size = (size + alignment - 1) / alignment * alignment;
    state.used = std::min(state.used + size, most_kept - alignment);
    current_trace.steps += size / alignment;
    return static_cast<char*>(std::memset(start, 0, size));
}

std::span<const char> OutsideWorld::kept() {
    return {surroundings().kept, surroundings().used};
}

extern "C" {

void* assay_keep(std::size_t size) {
    void* start = OutsideWorld::keep(size);
    if (start == nullptr) leave(Ending::TooLarge, "writes too much to files", nullptr);
    return start;
}

void assay_record(const char* text, std::size_t size) {
    constexpr std::size_t most_recorded = std::size_t{1} << 20;
    if (is_inside_call() && surroundings().record.size() > most_recorded)
        leave(Ending::TooLarge, "makes too many calls to stubs", nullptr);
    const Allocating own(Allocator::Worker);
    surroundings().record.append(text, size);
}

void assay_opened(FILE* file) {
    constexpr std::size_t most_files = 256;
    constexpr std::size_t steps_per_file = 60;
    const Allocating own(Allocator::Worker);
    // A call can be abandoned while it holds the lock.
    __fsetlocking(file, FSETLOCKING_BYCALLER);
    surroundings().files.push_back(file);
    current_trace.steps += steps_per_file;
    if (is_inside_call() && surroundings().files.size() > most_files)
        leave(Ending::TooLarge, "opens too many files", nullptr);
}

ssize_t assay_print(int descriptor, const char* bytes, std::size_t size) {
    print_to(descriptor == STDOUT_FILENO ? printed().output : printed().errors, {bytes, size});
    return static_cast<ssize_t>(size);
}

/// For each function that the code may not use.
void assay_leave(const char* name) {
    leave(Ending::Blocked, "calls ", nullptr, name);
}

}  // extern "C"

}  // namespace assay
