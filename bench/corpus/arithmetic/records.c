/* Checks that have to agree with a length, with each other or with a table. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>
int both_sums_zero(const uint8_t *data, size_t size)
{
    int first = 0, second = 0;
    if (size < 8) return -1;
    for (size_t i = 0; i < size; i++) {
        first = (first + data[i]) % 255;
        second = (second + first) % 255;
    }
    if (first != 0 || second != 0) return -2;
    if (data[0] != 0x81) return -3;
    return data[1] == 0x1C && data[2] == 0x07 ? 2 : 1;
}
int header_and_body(const uint8_t *data, size_t size)
{
    uint8_t head = 0;
    uint16_t body = 0xACE1;
    if (size < 7 || data[0] != 0x55) return -1;
    for (int i = 0; i < 4; i++) head = (uint8_t)(head + data[i]);
    if (head != 0xFF) return -2;
    size_t length = data[2];
    if (size != length + 7 || data[size - 1] != 0x16) return -3;
    for (size_t i = 0; i < length + 4; i++) body = (uint16_t)((body << 3 | body >> 13) ^ data[i]);
    if (body != (data[length + 4] << 8 | data[length + 5])) return -4;
    if (data[1] == 0x44 && length == 9) return data[4] == 0x0D && data[12] == 0xF0 ? 3 : 2;
    return 1;
}
int damm(const char *digits)
{
    static const char table[10][11] = {"0317598642", "7092154863", "4206871359", "1750983426", "6123045978",
                                       "3674209581", "5869720134", "8945362017", "9438617205", "2581436790"};
    int state = 0;
    if (strlen(digits) != 11) return -1;
    for (int i = 0; i < 11; i++) {
        if (digits[i] < '0' || digits[i] > '9') return -2;
        state = table[state][digits[i] - '0'] - '0';
    }
    if (state) return -3;
    return strncmp(digits, "31415", 5) == 0 && digits[10] == '7' && digits[9] == '2' ? 2 : 1;
}
int serial_key(const char *key)
{
    static const char alphabet[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    unsigned rest = 0;
    if (strlen(key) != 12) return -1;
    for (int i = 0; i < 12; i++) {
        const char *found = strchr(alphabet, key[i]);
        if (!found) return -2;
        rest = (rest * 32 + (unsigned)(found - alphabet)) % 1021;
    }
    if (rest != 0) return -3;
    return key[0] == 'P' && key[1] == 'R' && key[2] == '0' ? 2 : 1;
}
struct block { uint32_t magic, sequence; uint16_t kind, flags; uint32_t crc; };
int check_block(const struct block *block)
{
    const uint8_t *bytes = (const uint8_t *)block;
    uint32_t crc = 0;
    for (size_t i = 0; i < sizeof *block; i++) {
        crc ^= (uint32_t)bytes[i] << 24;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 31 ? crc << 1 ^ 0x04C11DB7 : crc << 1;
    }
    if (crc != 0xC704DD7B) return -1;
    if (block->magic != 0x4A464653) return -2;
    if (block->sequence / 1000 == 4321 && (block->flags & 0x0FF0) == 0x0A50) return 2;
    return block->kind == 513;
}
int fnv(const char *name)
{
    uint32_t hash = 2166136261u;
    for (; *name; name++) hash = (hash ^ (unsigned char)*name) * 16777619u;
    if ((hash & 0x3FFF) == 0x2ABC) return 1;
    return 0;
}
int high_bits(uint32_t x, uint64_t y)
{
    if ((x * 2654435761u) >> 8 == 0xABCDEF) return 1;
    if ((y * 0x2545F4914F6CDD1DULL) >> 32 == 0x600DF00D) return 2;
    if (((x * 1103515245u + 12345u) >> 16 & 0x7FFF) == 31337 && x > 4000000000u) return 3;
    return 0;
}
