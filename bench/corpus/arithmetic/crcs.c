/* Cyclic redundancy checks: stored in either byte order, left as a residue, or equal to a constant. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>
static uint32_t crc32(const uint8_t *data, size_t size)
{
    uint32_t crc = ~0u;
    for (size_t i = 0; i < size; i++) {
        crc ^= data[i];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (0xEDB88320u & -(crc & 1));
    }
    return ~crc;
}
static uint16_t ccitt(const uint8_t *data, size_t size)
{
    uint16_t crc = 0x1D0F;
    for (size_t i = 0; i < size; i++) {
        crc ^= (uint16_t)(data[i] << 8);
        for (int bit = 0; bit < 8; bit++) crc = (uint16_t)(crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1);
    }
    return crc;
}
int sensor_reading(const uint8_t data[5])
{
    uint8_t crc = 0xFF;
    for (int i = 0; i < 5; i++) {
        crc ^= data[i];
        for (int bit = 0; bit < 8; bit++) crc = (uint8_t)(crc & 0x80 ? crc << 1 ^ 0x31 : crc << 1);
    }
    if (crc != 0) return -1;
    if ((data[0] << 8 | data[1]) == 0x6666) return data[2] == 0x42 ? 3 : 2;
    return 1;
}
int chunk(const uint8_t *data, size_t size)
{
    if (size < 12) return -1;
    const uint8_t *end = data + size - 4;
    uint32_t sent = (uint32_t)end[0] << 24 | (uint32_t)end[1] << 16 | (uint32_t)end[2] << 8 | end[3];
    if (crc32(data, size - 4) != sent) return -2;
    if (memcmp(data, "IHDR", 4) == 0) {
        if ((data[4] << 8 | data[5]) * 3 + 1 == 5761) return 3;
        return data[6] == 16 && data[7] == 6 ? 2 : 1;
    }
    return size == 21 ? 4 : 0;
}
int residue_frame(const uint8_t *data, size_t size)
{
    if (size < 7) return -1;
    if (ccitt(data, size) != 0) return -2;
    if (data[0] != 0x7E) return -3;
    if (data[1] != size - 4) return -4;
    if (data[2] == 0x21 && data[3] > 0xF0 && data[4] == (data[3] ^ 0x55)) return 2;
    return 1;
}
int known_image(const uint8_t *data, size_t size)
{
    if (size < 8 || data[0] != 'M') return -1;
    if (crc32(data, size) != 0x1BADB002) return 0;
    return data[1] == 'Z' ? 2 : 1;
}
int split_crc(const uint8_t *data, size_t size)
{
    if (size < 6) return -1;
    uint16_t crc = ccitt(data + 2, size - 2);
    if (data[0] != (crc & 0xFF) || data[1] != crc >> 8) return -2;
    if (data[2] == 9 && data[3] == 200 && data[4] + data[5] == 411) return 2;
    return 1;
}
int keyword(const char *name)
{
    switch (crc32((const uint8_t *)name, strlen(name))) {
    case 0x8C1A2F7D: return 1;
    case 0x5E237E06: return 2;
    default: return 0;
    }
}
