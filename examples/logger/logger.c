// Keeps timed readings of a temperature sensor, and sounds an alarm when it is too hot.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "hardware.h"

enum { SENSOR_CHANNEL = 3, TRIES = 3, ALARM_DEGREES = 80 };

struct sample {
    time_t when;
    int degrees;
};

struct log {
    struct sample* samples;
    size_t count;
    size_t capacity;
};

static int grow(struct log* log, size_t capacity) {
    struct sample* samples = realloc(log->samples, capacity * sizeof *samples);
    if (samples == NULL) {
        fputs("out of memory\n", stderr);
        return -1;
    }
    log->samples = samples;
    log->capacity = capacity;
    return 0;
}

// Returns 0, or -1 if the sensor is silent or memory has run out.
int log_sample(struct log* log) {
    int millivolts = -1;
    for (int tries = 0; tries < TRIES && millivolts < 0; tries++) millivolts = adc_read(SENSOR_CHANNEL);
    if (millivolts < 0) return -1;
    if (log->count == log->capacity && grow(log, (2 * log->capacity) + 4) != 0) return -1;

    const int degrees = (millivolts - 500) / 10;
    log->samples[log->count++] = (struct sample){time(NULL), degrees};
    if (degrees >= ALARM_DEGREES) alarm_set(1);
    return 0;
}

void log_save(const struct log* log, const char* path) {
    FILE* file = fopen(path, "w");
    if (file == NULL) {
        perror(path);
        exit(2);
    }
    for (size_t index = 0; index < log->count; index++) {
        fprintf(file, "%ld %d\n", (long)log->samples[index].when, log->samples[index].degrees);
    }
    fclose(file);
}
