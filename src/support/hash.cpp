#include "support/hash.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <xxhash.h>

namespace assay {

std::string digest(const std::vector<std::string_view>& parts) {
    std::vector<XXH128_hash_t> hashes;
    hashes.reserve(parts.size());
    for (const std::string_view part : parts) hashes.push_back(XXH3_128bits(part.data(), part.size()));
    const XXH128_hash_t whole = XXH3_128bits(hashes.data(), hashes.size() * sizeof(XXH128_hash_t));
    return fmt::format("{:016x}{:016x}", whole.high64, whole.low64);
}

Result<std::string> digest_of_file(const fs::path& path) {
    constexpr std::size_t piece = std::size_t{1} << 20;
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!file) return fail("cannot read it: " + last_system_error(), {path});
    std::string sum = digest({});
    for (std::size_t at = 0, size = size_of(file.number()); at < size; at += piece)
        sum = digest({sum, read_from(file.number(), at, piece)});
    return sum;
}

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace assay
