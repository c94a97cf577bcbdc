/* Checksums that are written as text. */
#include <stdlib.h>
#include <string.h>
static int hex_digit(char c)
{
    if (c >= '0' && c <= '9') return c - '0';
    if (c >= 'A' && c <= 'F') return c - 'A' + 10;
    return -1;
}
static int hex_byte(const char *text)
{
    int high = hex_digit(text[0]);
    if (high < 0) return -1;
    int low = hex_digit(text[1]);
    return low < 0 ? -1 : high * 16 + low;
}
int nmea(const char *line)
{
    int sum = 0;
    const char *at = line + 1;
    if (line[0] != '$') return -1;
    for (; *at != '*'; at++) {
        if (*at == 0) return -2;
        sum ^= (unsigned char)*at;
    }
    int sent = hex_byte(at + 1);
    if (sent < 0) return -3;
    if (sent != sum) return -4;
    if (strncmp(line + 1, "GPGGA,", 6) == 0) return 1;
    if (strncmp(line + 1, "GPRMC,", 6) == 0) return line[7] == 'A' ? 3 : 2;
    return 0;
}
int intel_hex(const char *line)
{
    unsigned char record[40];
    int count = 0, sum = 0;
    if (*line++ != ':') return -1;
    for (; *line; line += 2) {
        int byte = hex_byte(line);
        if (byte < 0 || count == 40) return -2;
        record[count++] = (unsigned char)byte;
        sum += byte;
    }
    if (count < 5 || record[0] != count - 5) return -3;
    if ((sum & 0xFF) != 0) return -4;
    switch (record[3]) {
    case 0: return (record[1] << 8 | record[2]) == 0x7C00 ? 5 : 4;
    case 1: return record[0] == 0 ? 1 : -5;
    case 4:
        if (record[0] != 2) return -5;
        return record[4] == 0x08 && record[5] == 0x00 ? 3 : 2;
    default: return 0;
    }
}
int signed_command(const char *line)
{
    unsigned hash = 0;
    const char *mark = strchr(line, '#');
    if (!mark) return -1;
    for (const char *at = line; at < mark; at++) hash = (hash * 31 + (unsigned char)*at) & 0xFFFFFF;
    if (strtoul(mark + 1, NULL, 16) != hash) return -2;
    if (strncmp(line, "reboot", 6) == 0) return 1;
    if (line[0] == 'S' && line[1] == '=' && line[2] == '7') return 2;
    return 0;
}
