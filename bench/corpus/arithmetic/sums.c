/* Additive checksums, with conditions behind the check. */
#include <stddef.h>
#include <stdint.h>
int fletcher_packet(const uint8_t *data, size_t size)
{
    unsigned low = 0, high = 0;
    if (size < 8) return -1;
    for (size_t i = 0; i < size - 2; i++) {
        low = (low + data[i]) % 255;
        high = (high + low) % 255;
    }
    if (data[size - 2] != low || data[size - 1] != high) return -2;
    if (data[0] == 0x06 && data[1] == 0x8A) return data[2] + data[3] == 300 ? 2 : 1;
    return 0;
}
int adler_block(const uint8_t *data, size_t size)
{
    uint32_t a = 1, b = 0, sent = 0;
    if (size < 10) return -1;
    for (size_t i = 0; i < size - 4; i++) {
        a = (a + data[i]) % 65521;
        b = (b + a) % 65521;
    }
    for (size_t i = size - 4; i < size; i++) sent = sent << 8 | data[i];
    if (sent != (b << 16 | a)) return -2;
    if ((data[0] & 15) != 8) return -3;
    if ((data[0] * 256 + data[1]) % 31 != 0) return -4;
    return data[2] == 0xC3 && data[5] == 0x11 ? 2 : 1;
}
int ip_header(const uint8_t *data, size_t size)
{
    uint32_t sum = 0;
    if (size < 20) return -1;
    for (int i = 0; i < 20; i += 2) sum += (uint32_t)(data[i] << 8 | data[i + 1]);
    while (sum >> 16) sum = (sum & 0xFFFF) + (sum >> 16);
    if (sum != 0xFFFF) return -2;
    if (data[0] != 0x45) return -3;
    if ((size_t)(data[2] << 8 | data[3]) != size) return -4;
    if (data[9] == 17 && data[16] == 224 && data[19] == 251) return 2;
    return 1;
}
int boot_table(const uint32_t words[8])
{
    uint32_t sum = 0;
    for (int i = 0; i < 8; i++) sum += words[i];
    if (sum != 0xB1B0AFBA) return -1;
    if (words[0] >> 16 != 0x2000) return -2;
    if (words[1] % 4096 != 257) return -3;
    return words[2] == words[3] + 77 ? 2 : 1;
}
struct settings { uint16_t version, speed; uint32_t serial, check; };
int load_settings(const struct settings *s)
{
    uint32_t check = (s->version * 2654435761u + s->speed) * 40503u ^ s->serial;
    if (~s->check != check) return -1;
    if (s->version != 3) return -2;
    if (s->speed == 19200 && s->serial > 7000000 && s->serial < 7000100) return 2;
    return 1;
}
