#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

namespace assay {

/// The standard's distributions differ between libraries, and tables must not.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    /// SplitMix64.
    std::uint64_t bits() {
        std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
        return mixed ^ (mixed >> 31);
    }
    std::size_t below(std::size_t bound) { return static_cast<std::size_t>(((bits() >> 32) * bound) >> 32); }
    int between(int low, int high) {
        return low + static_cast<int>(below(static_cast<std::size_t>(high - low) + 1));
    }
    bool one_in(std::size_t chances) { return below(chances) == 0; }
    const auto& among(const auto& items) { return items[below(std::size(items))]; }

    /// Keeps at most `count` of the items, in random order.
    void sample(auto& items, std::size_t count) {
        count = std::min(count, items.size());
        for (std::size_t index = 0; index < count; ++index)
            std::swap(items[index], items[index + below(items.size() - index)]);
        items.erase(items.begin() + static_cast<std::ptrdiff_t>(count), items.end());
    }

private:
    std::uint64_t state_;
};

}  // namespace assay
