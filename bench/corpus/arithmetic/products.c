/* Products, powers and quotients. */
#include <stdint.h>
int semiprime(uint32_t p, uint32_t q)
{
    if (p < 2 || q < 2) return -1;
    if ((uint64_t)p * q == 999985999949ULL) return p < q ? 1 : 2;
    if ((uint64_t)p * q == 4611685975477714963ULL) return 3;
    return 0;
}
int volume(int width, int height, int depth)
{
    if (width < 50 || height < 50 || depth < 50) return -1;
    if (width > 20000 || height > 20000 || depth > 20000) return -1;
    if ((long long)width * height * depth == 7919LL * 613 * 10007) return 1;
    return 0;
}
int offset_product(int x, int y)
{
    if (x < 10 || y < 10 || x > 1000000 || y > 1000000) return -1;
    if ((long long)(x + 3) * (y - 7) + 11 == 65537LL * 8191 + 11) return 1;
    if ((long long)x * y + x + y == 104729LL * 1301 - 1) return 2;
    return 0;
}
int powers(int x, int y)
{
    long long a = x, b = y;
    if (x < 0 || y < 0 || x > 2000000 || y > 2000000) return -1;
    if (a * a == 1522756000000LL) return 1;
    if (b * b * b == 1881365963625LL) return 2;
    if (a * a + b * b == 3001LL * 3001 + 1234 * 1234) return 3;
    if (a * a - b * b == 1009LL * 2003) return 4;
    return 0;
}
int quotients(int a, int b)
{
    if (b < 1000 || a < 0) return -1;
    if (a / b == 1234 && a % b == 567) return 1;
    if (a / 1000 == 86399 && a % 1000 == 999) return 2;
    if (a % b == 0 && a / b == 7919) return 3;
    return 0;
}
int common_divisor(unsigned a, unsigned b)
{
    unsigned x = a, y = b;
    if (a == b || a < 100000 || b < 100000) return -1;
    while (y) {
        unsigned rest = x % y;
        x = y;
        y = rest;
    }
    if (x == 4099) return 1;
    return x == 1 ? 2 : 0;
}
