#include <stdbool.h>
#include <stdio.h>

struct date {
    int year, month, day;
};

static bool is_leap_year(int year) {
    if (year % 100 == 0) return year % 400 == 0;
    return year % 4 == 0;
}

int days_in_month(int year, int month) {
    if (month < 1 || month > 12) return -1;
    if (month == 2) return is_leap_year(year) ? 29 : 28;
    return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

/* Moves on by one day. Nothing stops the year from overflowing. */
void next_day(struct date* date) {
    if (date->day < days_in_month(date->year, date->month)) {
        date->day++;
    } else if (date->month < 12) {
        *date = (struct date){date->year, date->month + 1, 1};
    } else {
        *date = (struct date){date->year + 1, 1, 1};
    }
}

void print_date(struct date date) {
    printf("%04d-%02d-%02d\n", date.year, date.month, date.day);
}
