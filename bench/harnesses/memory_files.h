// The files of one gzlog, in memory. memory_files.c has a mock of each call with which gzlog.c reaches them.
#pragma once

#include <time.h>

#include "harness.h"

enum { gz_file, add_file, dict_file, temp_file, lock_file, repairs_file, file_count };
enum { file_capacity = 3 << 20 };

typedef struct {
    bool exists;
    time_t modified;
    size_t size;
    uint8_t* content;
} MemoryFile;

extern MemoryFile memory_files[file_count];

// Only mock_sleep and the harness move it.
extern time_t memory_clock;

// Removes every file, and closes every descriptor.
void reset_memory_files(void);
