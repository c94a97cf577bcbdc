/* Identifiers that end in a check digit, with conditions behind the check. */
#include <string.h>
int card_issuer(const char *number)
{
    int sum = 0;
    if (strlen(number) != 16) return -1;
    for (int i = 0; i < 16; i++) {
        if (number[i] < '0' || number[i] > '9') return -2;
        int digit = number[i] - '0';
        if (i % 2 == 0) {
            digit *= 2;
            if (digit > 9) digit -= 9;
        }
        sum += digit;
    }
    if (sum % 10 != 0) return -3;
    if (number[0] == '4') return 1;
    if (number[0] == '5' && number[1] >= '1' && number[1] <= '5') return 2;
    if (strncmp(number, "6011", 4) == 0) return 3;
    return 0;
}
int isbn10(const char *text)
{
    int sum = 0;
    for (int i = 0; i < 9; i++) {
        if (text[i] < '0' || text[i] > '9') return -1;
        sum += (10 - i) * (text[i] - '0');
    }
    int check = (11 - sum % 11) % 11;
    if (text[9] != (check == 10 ? 'X' : '0' + check)) return -2;
    if (text[10] != 0) return -3;
    if (text[0] == '9' && text[1] == '9' && text[2] == '7' && text[9] == 'X') return 2;
    return 1;
}
int ean13(const char *text)
{
    int sum = 0, count = 0;
    for (; *text; text++, count++) {
        if (*text < '0' || *text > '9' || count == 13) return -1;
        sum += (*text - '0') * (count % 2 ? 3 : 1);
    }
    if (count != 13) return -2;
    if (sum % 10) return -3;
    text -= 13;
    if (memcmp(text, "9790", 4) == 0) return 3;
    if (text[0] == '9' && text[1] == '7' && text[2] == '8') return 2;
    return 1;
}
int iban(const char *text)
{
    size_t length = strlen(text);
    unsigned rest = 0;
    if (length < 15 || length > 34) return -1;
    for (size_t i = 0; i < length; i++) {
        char c = text[(i + 4) % length];
        if (c >= '0' && c <= '9') rest = (rest * 10 + (unsigned)(c - '0')) % 97;
        else if (c >= 'A' && c <= 'Z') rest = (rest * 100 + (unsigned)(c - 'A' + 10)) % 97;
        else return -2;
    }
    if (rest != 1) return -3;
    if (text[0] == 'D' && text[1] == 'E') return length == 22 ? 2 : -4;
    if (text[0] == 'N' && text[1] == 'O' && text[4] == '8' && text[5] == '6') return 3;
    return 1;
}
int luhn_number(unsigned long long number)
{
    unsigned sum = 0;
    unsigned long long rest = number;
    if (number < 100000000000000ULL || number > 999999999999999ULL) return -1;
    for (int i = 0; rest; i++, rest /= 10) {
        unsigned digit = (unsigned)(rest % 10) << (i & 1);
        sum += digit / 10 + digit % 10;
    }
    if (sum % 10) return -2;
    if (number / 10000000 == 35693803) return 2;
    return 1;
}
