#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>

namespace assay {

/// Which bits of a result each flip of an input bit changes, solved by Gaussian elimination over GF(2).
class BitSystem {
public:
    static constexpr std::size_t most_flips = 256;
    using Flips = std::bitset<most_flips>;

    /// False if earlier flips can already have this effect.
    bool add(std::size_t flip, std::uint64_t effect);
    /// The flips that together have the effect.
    std::optional<Flips> solve(std::uint64_t effect) const;

private:
    struct Row {
        std::uint64_t effect = 0;
        Flips flips;
    };

    /// By the lowest bit of the effect. Carries run upwards, so in sums and products that bit can be trusted.
    std::array<Row, 64> rows_{};
};

}  // namespace assay
