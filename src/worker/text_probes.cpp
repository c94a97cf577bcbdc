// In a build with probes, the linker sends the code's comparisons of strings and memory here.

#include <strings.h>

#include <cstring>

#include "worker/containment.h"
#include "worker/stand_ins.h"
#include "worker/trace.h"

namespace assay {
namespace {

constexpr std::size_t longest_logged = 64;
constexpr std::size_t most_logged = 128;

std::string_view text_at(const char* text, std::size_t limit = longest_logged) {
    return {text, strnlen(text, std::min(limit, longest_logged))};
}

std::string_view bytes_at(const void* bytes, std::size_t size) {
    return {static_cast<const char*>(bytes), std::min(size, longest_logged)};
}

/// Either side can be the input: a text that is searched for a byte, or a byte that is looked up in a set.
void note_lookup(std::string_view text, int wanted) {
    const auto byte = static_cast<char>(wanted);
    note_texts({&byte, 1}, text, true);
    note_texts(text.substr(text.size() / 2, 1), {&byte, 1});
}

/// The byte at which a scan stopped could have been one of `set`.
std::size_t note_span(const char* text, std::size_t length, const char* set) {
    note_texts(text_at(text + length, 1), text_at(set), true);
    return length;
}

}  // namespace

void note_texts(std::string_view left, std::string_view right, bool is_choice) {
    Log& log = current_trace.log;
    ++current_trace.steps;
    if (log.texts.size() == most_logged || left == right || !is_inside_call()) return;
    const Allocating own(Allocator::Worker);
    log.texts.push_back({static_cast<std::uint32_t>(log.events.size()), is_choice,
                         std::string(left.substr(0, longest_logged)),
                         std::string(right.substr(0, longest_logged))});
}

// Each makes the real call first, so that a bad pointer faults before anything is allocated for the log.
extern "C" {

int __wrap_strcmp(const char* left, const char* right) {
    const int order = std::strcmp(left, right);
    note_texts(text_at(left), text_at(right));
    return order;
}

int __wrap_strncmp(const char* left, const char* right, std::size_t limit) {
    const int order = std::strncmp(left, right, limit);
    if (order != 0) note_texts(text_at(left, limit), text_at(right, limit));
    return order;
}

int __wrap_strcasecmp(const char* left, const char* right) {
    const int order = strcasecmp(left, right);
    note_texts(text_at(left), text_at(right));
    return order;
}

int __wrap_strncasecmp(const char* left, const char* right, std::size_t limit) {
    const int order = strncasecmp(left, right, limit);
    if (order != 0) note_texts(text_at(left, limit), text_at(right, limit));
    return order;
}

int __wrap_memcmp(const void* left, const void* right, std::size_t size) {
    const int order = std::memcmp(left, right, size);
    note_texts(bytes_at(left, size), bytes_at(right, size));
    return order;
}

const char* __wrap_strstr(const char* text, const char* wanted) {
    const char* found = std::strstr(text, wanted);
    if (found == nullptr) note_texts(text_at(text), text_at(wanted));
    return found;
}

const char* __wrap_strcasestr(const char* text, const char* wanted) {
    const char* found = strcasestr(text, wanted);
    if (found == nullptr) note_texts(text_at(text), text_at(wanted));
    return found;
}

const char* __wrap_strchr(const char* text, int wanted) {
    const char* found = std::strchr(text, wanted);
    if (found == nullptr) note_lookup(text_at(text), wanted);
    return found;
}

const char* __wrap_strrchr(const char* text, int wanted) {
    const char* found = std::strrchr(text, wanted);
    if (found == nullptr) note_lookup(text_at(text), wanted);
    return found;
}

const void* __wrap_memchr(const void* bytes, int wanted, std::size_t size) {
    const void* found = std::memchr(bytes, wanted, size);
    if (found == nullptr) note_lookup(bytes_at(bytes, size), wanted);
    return found;
}

const char* __wrap_strpbrk(const char* text, const char* set) {
    const char* found = std::strpbrk(text, set);
    if (found == nullptr) note_span(text, std::strlen(text) / 2, set);
    return found;
}

std::size_t __wrap_strspn(const char* text, const char* set) {
    return note_span(text, std::strspn(text, set), set);
}

std::size_t __wrap_strcspn(const char* text, const char* set) {
    return note_span(text, std::strcspn(text, set), set);
}

}  // extern "C"

}  // namespace assay
