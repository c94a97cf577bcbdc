#include "harness.h"

int filevercmp(const char*, const char*);
int filenvercmp(const char*, ptrdiff_t, const char*, ptrdiff_t);

void exercise(Bytes bytes) {
    uint8_t choice = 0;
    take(&bytes, &choice, sizeof choice);
    char* left = take_text(&bytes);
    char* right = take_text(&bytes);
    if (choice % 5 == 4) {
        filevercmp(left, right);
    } else {
        filenvercmp(left, choice & 1 ? -1 : (ptrdiff_t)strlen(left), right,
                    choice & 2 ? -1 : (ptrdiff_t)strlen(right));
    }
    free(left);
    free(right);
}
