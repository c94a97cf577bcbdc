#pragma once

#include <chrono>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include "support/diagnostic.h"

namespace assay {

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, closed)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    /// A file that lives in memory and has no name.
    static Result<Descriptor> in_memory(std::string_view content = {});

    int number() const { return number_; }
    explicit operator bool() const { return number_ != closed; }

private:
    static constexpr int closed = -1;
    int number_ = closed;
};

bool write_all(int descriptor, std::string_view bytes);

std::size_t size_of(int descriptor);

bool is_readable_within(int descriptor, std::chrono::milliseconds patience);

/// What a regular file holds now from `offset` on, up to `limit` bytes.
std::string read_from(int descriptor, std::size_t offset = 0,
                      std::size_t limit = std::numeric_limits<std::size_t>::max());

/// The text of `errno`.
std::string last_system_error();

}  // namespace assay
