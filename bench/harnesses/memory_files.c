#include "memory_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>

#include "failures.h"

enum { descriptor_count = 16 };

typedef struct {
    MemoryFile* file;  // Null while the descriptor is closed.
    size_t position;
} Descriptor;

MemoryFile memory_files[file_count];
time_t memory_clock;

static Descriptor descriptors[descriptor_count];

void reset_memory_files(void) {
    static uint8_t contents[file_count][file_capacity];
    for (int index = 0; index < file_count; index++)
        memory_files[index] = (MemoryFile){.content = contents[index]};
    memset(descriptors, 0, sizeof descriptors);
    memory_clock = 1000000;
}

static int fail_with(int error) {
    errno = error;
    return -1;
}

static MemoryFile* named(const char* path) {
    switch (strrchr(path, '.')[1]) {
    case 'g': return &memory_files[gz_file];
    case 'a': return &memory_files[add_file];
    case 'd': return &memory_files[dict_file];
    case 't': return &memory_files[temp_file];
    case 'l': return &memory_files[lock_file];
    default: return &memory_files[repairs_file];
    }
}

// These two give null, and set errno, when the call is to fail.
static MemoryFile* existing(const char* path) {
    if (should_fail(EIO)) return NULL;
    MemoryFile* file = named(path);
    if (file->exists) return file;
    errno = ENOENT;
    return NULL;
}

static Descriptor* opened(int number) {
    if (should_fail(EIO)) return NULL;
    if (number >= 0 && number < descriptor_count && descriptors[number].file) return &descriptors[number];
    errno = EBADF;
    return NULL;
}

static int resize(MemoryFile* file, size_t size) {
    if (size > file_capacity) return fail_with(ENOSPC);
    if (size > file->size) memset(file->content + file->size, 0, size - file->size);
    file->size = size;
    return 0;
}

int mock_open(const char* path, int flags, ...) {
    MemoryFile* file = named(path);
    if (should_fail(EIO)) return -1;
    if (file->exists && flags & O_EXCL) return fail_with(EEXIST);
    if (!file->exists && !(flags & O_CREAT)) return fail_with(ENOENT);
    if (!file->exists || flags & O_TRUNC) *file = (MemoryFile){true, memory_clock, 0, file->content};
    for (int number = 0; number < descriptor_count; number++) {
        if (descriptors[number].file) continue;
        descriptors[number] = (Descriptor){file, 0};
        return number;
    }
    return fail_with(EMFILE);
}

int mock_close(int number) {
    const int result = opened(number) ? 0 : -1;
    if (number >= 0 && number < descriptor_count) descriptors[number].file = NULL;
    return result;
}

ssize_t mock_read(int number, void* buffer, size_t size) {
    Descriptor* descriptor = opened(number);
    if (!descriptor) return -1;
    if (descriptor->position >= descriptor->file->size) return 0;
    const size_t left = descriptor->file->size - descriptor->position;
    const size_t count = size < left ? size : left;
    memcpy(buffer, descriptor->file->content + descriptor->position, count);
    descriptor->position += count;
    return (ssize_t)count;
}

ssize_t mock_write(int number, const void* buffer, size_t size) {
    Descriptor* descriptor = opened(number);
    if (!descriptor) return -1;
    const size_t end = descriptor->position + size;
    if (end > descriptor->file->size && resize(descriptor->file, end) != 0) return -1;
    memcpy(descriptor->file->content + descriptor->position, buffer, size);
    descriptor->position = end;
    return (ssize_t)size;
}

off_t mock_lseek(int number, off_t offset, int origin) {
    Descriptor* descriptor = opened(number);
    if (!descriptor) return -1;
    size_t position = (size_t)offset;
    if (origin == SEEK_CUR) position += descriptor->position;
    if (origin == SEEK_END) position += descriptor->file->size;
    if ((off_t)position < 0) return fail_with(EINVAL);
    descriptor->position = position;
    return (off_t)position;
}

int mock_ftruncate(int number, off_t size) {
    Descriptor* descriptor = opened(number);
    return descriptor ? resize(descriptor->file, (size_t)size) : -1;
}

int mock_fsync(int number) {
    return opened(number) ? 0 : -1;
}

int mock_stat(const char* path, struct stat* status) {
    const MemoryFile* file = existing(path);
    if (!file) return -1;
    *status = (struct stat){.st_size = (off_t)file->size, .st_mtime = file->modified};
    return 0;
}

int mock_utimes(const char* path, const struct timeval* times) {
    (void)times;
    MemoryFile* file = existing(path);
    if (!file) return -1;
    file->modified = memory_clock;
    return 0;
}

int mock_unlink(const char* path) {
    MemoryFile* file = existing(path);
    if (!file) return -1;
    file->exists = false;
    return 0;
}

int mock_rename(const char* from, const char* to) {
    MemoryFile* source = existing(from);
    if (!source) return -1;
    MemoryFile* target = named(to);
    uint8_t* spare = target->content;
    *target = *source;
    *source = (MemoryFile){.content = spare};
    return 0;
}

// gzlog only appends notes to a stream, and never reads them.
FILE* mock_fopen(const char* path, const char* mode) {
    (void)mode;
    return should_fail(EIO) ? NULL : (FILE*)named(path);
}

int mock_fprintf(FILE* stream, const char* format, ...) {
    (void)stream;
    (void)format;
    return 0;
}

int mock_fclose(FILE* stream) {
    (void)stream;
    return 0;
}

time_t mock_time(time_t* now) {
    if (now) *now = memory_clock;
    return memory_clock;
}

// The real one reads the time zone's file.
char* mock_ctime(const time_t* moment) {
    (void)moment;
    return "Thu Jan  1 00:00:00 1970\n";
}

// Time passes quickly, so that a wait for a stale lock takes a few turns.
unsigned mock_sleep(unsigned seconds) {
    memory_clock += (time_t)seconds * 60;
    return 0;
}
