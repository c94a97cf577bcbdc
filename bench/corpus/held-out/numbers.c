/* Equations in whole numbers. The solver was not tuned to the files of this folder. */
#include <stdint.h>
struct picture { uint16_t width, height; uint8_t bytes_per_pixel; };
int picture_size(const struct picture *picture)
{
    uint64_t size = 54 + (uint64_t)picture->width * picture->height * picture->bytes_per_pixel;
    if (picture->bytes_per_pixel < 2 || picture->bytes_per_pixel > 4) return -1;
    if (size == 54 + 4093ULL * 2161 * 3) return picture->width > picture->height ? 2 : 1;
    return 0;
}
int determinant(short a, short b, short c, short d)
{
    if (a < 500 || b < 500 || c < 500 || d < 500) return -1;
    if (a * d - b * c == 1) return 1;
    return 0;
}
int calendar_round(long day)
{
    if (day < 1000000 || day > 2000000) return -1;
    if ((day + 4) % 13 != 9) return 0;
    if ((day + 19) % 20 != 6) return 1;
    if ((day + 348) % 365 != (1500007 + 348) % 365) return 2;
    return day % 9 == 4 ? 4 : 3;
}
int modular_inverse(uint32_t exponent, uint32_t secret)
{
    if (exponent < 65537 || secret < 2) return -1;
    if ((uint64_t)exponent * secret % 3233462160u == 1) return 1;
    return 0;
}
int triangular(uint32_t rows, uint32_t spare)
{
    if (rows > 1000000 || spare >= 10) return -1;
    if ((uint64_t)rows * (rows + 1) / 2 + spare == 777777ULL * 777778 / 2 + 6) return 1;
    return 0;
}
int generator_state(uint64_t seed)
{
    seed = (seed ^ 0x5DEECE66D) & 0xFFFFFFFFFFFF;
    for (int i = 0; i < 3; i++) seed = (seed * 0x5DEECE66D + 11) & 0xFFFFFFFFFFFF;
    if (seed == 0x31415926535A) return 1;
    if (seed >> 17 == 1234567890) return 2;
    return 0;
}
int interleaved(uint16_t x, uint16_t y)
{
    uint32_t code = 0;
    for (int bit = 0; bit < 16; bit++) code |= (x >> bit & 1u) << 2 * bit | (y >> bit & 1u) << (2 * bit + 1);
    switch (code ^ code >> 9) {
    case 0x9D2C5680: return 1;
    case 0x0EFC6001: return 2;
    default: return 0;
    }
}
int finaliser(uint32_t key)
{
    key = (key ^ key >> 16) * 0x85EBCA6Bu;
    key = (key ^ key >> 13) * 0xC2B2AE35u;
    if ((key ^ key >> 16) == 0x5CA1AB1E) return 1;
    return 0;
}
int common_multiple(uint16_t a, uint16_t b)
{
    uint32_t x = a, y = b;
    if (a < 1000 || b < 1000) return -1;
    for (uint32_t rest; y != 0; x = y, y = rest) rest = x % y;
    if (a / x * b == 97u * 211 * 307) return 1;
    return 0;
}
