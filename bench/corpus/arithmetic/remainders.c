/* Remainders, alone and together. */
#include <stdint.h>
int schedule(uint32_t tick)
{
    if (tick % 101 == 17 && tick % 103 == 55 && tick % 1009 == 900) return 1;
    if (tick % 3600 == 1799 && tick % 7 == 3 && tick > 1000000000) return 2;
    return 0;
}
int congruence(int x)
{
    if (x < 0) return -1;
    if ((48271LL * x + 12345) % 1000003 == 777777) return 1;
    if ((16807LL * x) % 2147483647 == 1043618065) return 2;
    return 0;
}
int licence(uint64_t key, uint32_t user)
{
    if (user < 1000 || key < 1000000000000ULL) return -1;
    if (key % 9973 != user % 9973) return -2;
    if ((key / 10000) % 997 != 123) return -3;
    return key % 2 ? 1 : 2;
}
int two_unknowns(int x, int y)
{
    if (x < 0 || y < 0 || x > 50000 || y > 50000) return -1;
    if ((x * 317 + y * 211) % 10007 != 5) return 0;
    if ((x * 13 + 7) % 4999 == 1000) return 2;
    return 1;
}
int square_root(unsigned x)
{
    if (x > 60000) return -1;
    return x * x % 2003 == 1234 * 1234 % 2003;
}
