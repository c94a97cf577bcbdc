#include <stdio.h>
#include <stdlib.h>

#ifndef LEAST
#define LEAST 1
#endif

static const char* kind(long a, long b, long c) {
    if (a < LEAST || b < LEAST || c < LEAST) return "no lengths";
    if (a + b <= c || a + c <= b || b + c <= a) return "no triangle";
    if (a == b && b == c) return "equilateral";
    return a == b || b == c || a == c ? "isosceles" : "scalene";
}

int main(int count, char** words) {
    if (count != 4) return 2;
    puts(kind(strtol(words[1], NULL, 10), strtol(words[2], NULL, 10), strtol(words[3], NULL, 10)));
    return 0;
}
