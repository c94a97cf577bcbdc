/* Checks whose verdict travels through a helper, a flag or a library call. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
static uint16_t kermit(const uint8_t *data, size_t size)
{
    uint16_t crc = 0;
    while (size--) {
        crc ^= *data++;
        for (int bit = 0; bit < 8; bit++) crc = (uint16_t)(crc & 1 ? crc >> 1 ^ 0x8408 : crc >> 1);
    }
    return crc;
}
static bool is_intact(const uint8_t *data, size_t size)
{
    return kermit(data, size) == 0;
}
int by_helper(const uint8_t *data, size_t size)
{
    if (size < 8 || !is_intact(data, size)) return -1;
    if (data[0] != 0xC0 || data[1] != 0x17) return -2;
    if (data[2] * 256 + data[3] == 40000 + data[4]) return 2;
    return 1;
}
static int verify(const uint8_t *data, size_t size)
{
    uint16_t sum = 0;
    for (size_t i = 0; i + 1 < size; i += 2) sum = (uint16_t)(sum + (data[i] | data[i + 1] << 8));
    if (sum != 0xBABA) return -5;
    return 0;
}
int by_status(const uint8_t *data, size_t size)
{
    if (size < 10) return -1;
    int status = verify(data, size);
    if (status < 0) return status;
    if (memcmp(data, "EEPR", 4) != 0) return -2;
    return data[4] == 2 && data[5] - data[6] == 99 ? 2 : 1;
}
int by_memcmp(const uint8_t *data, size_t size)
{
    if (size < 6) return -1;
    uint16_t crc = kermit(data, size - 2);
    const uint8_t trailer[2] = {(uint8_t)(crc >> 8), (uint8_t)crc};
    if (memcmp(data + size - 2, trailer, 2) != 0) return -2;
    return data[0] == 0x33 && (data[1] ^ data[2]) == 0xA7 && data[3] == 0x99;
}
int by_printing(const char *line)
{
    char expected[8];
    size_t size = strlen(line);
    if (size < 8) return -1;
    snprintf(expected, sizeof expected, "%04X", kermit((const uint8_t *)line, size - 4));
    if (strcmp(line + size - 4, expected) != 0) return -2;
    if (line[0] == 'W' && line[1] == 'R') return line[2] + line[3] == 201 ? 3 : 2;
    return 1;
}
int by_difference(const uint8_t *data, size_t size)
{
    if (size < 7) return -1;
    uint16_t crc = kermit(data, size - 2);
    unsigned difference = (data[size - 2] ^ (crc & 0xFFu)) | (data[size - 1] ^ (unsigned)(crc >> 8));
    if (difference) return -2;
    return data[0] == 0x51 && data[1] == 0x52 ? 2 : 1;
}
