/* Wrapping multiplication, shifts and masks. */
#include <stdint.h>
int wrap32(uint32_t x)
{
    if (x * 2654435761u == 0xDEADBEEF) return 1;
    if (x * 1664525u + 1013904223u == 42) return 2;
    if ((uint16_t)(x * 40506u) == 0x1234) return 3;
    return 0;
}
int wrap64(uint64_t x)
{
    if (x * 0x9E3779B97F4A7C15ULL == 0x0123456789ABCDEFULL) return 1;
    if ((x ^ 0x5555AAAA5555AAAAULL) * 6364136223846793005ULL + 1 == 0xFEEDFACECAFEULL) return 2;
    return 0;
}
int xorshift(uint32_t x, uint64_t y)
{
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
    if (x != 0xC0FFEE11) return 0;
    y ^= y >> 12;
    y ^= y << 25;
    y ^= y >> 27;
    if (y == 0x1122334455667788ULL) return 2;
    return 1;
}
int masks(uint32_t a, uint32_t b)
{
    if ((a & 0x0F0F00F0) != 0x0A050030) return 0;
    if (((a << 7 | a >> 25) ^ b) != 0x13572468) return 1;
    if ((b & 0xF0000) == 0x90000) return 3;
    return 2;
}
int gray_and_swap(uint32_t x)
{
    if ((x ^ x >> 1) == 0x6B3C91A7) return 1;
    if (__builtin_bswap32(x) + 5 == 0x7A0B0C0D) return 2;
    if (__builtin_popcount(x) == 29) return 3;
    return 0;
}
int text_hash(const char *name)
{
    uint32_t hash = 5381;
    for (; *name; name++) hash = hash * 33 + (unsigned char)*name;
    if (hash == 0x7C9E6865) return 1;
    if (hash % 4093 == 77) return 2;
    return 0;
}
