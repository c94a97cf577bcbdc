// Runs each file of a corpus in a process of its own, and names those that end cleanly.
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

volatile sig_atomic_t is_exercising;

static int replay(const char* path) {
    const int file = open(path, O_RDONLY);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) return EXIT_FAILURE;
    // Of the exact size, as libFuzzer's is, so that ASan sees a read past the end.
    uint8_t* content = malloc(status.st_size);
    if (read(file, content, status.st_size) != status.st_size) return EXIT_FAILURE;
    alarm(10);
    is_exercising = 1;
    exercise((Bytes){content, (size_t)status.st_size});
    is_exercising = 0;
    free(content);
    return EXIT_SUCCESS;
}

int main(int count, char** files) {
    for (int index = 1; index < count; index++) {
        if (fork() == 0) return replay(files[index]);
        int status = 1;
        wait(&status);
        if (status == 0) dprintf(STDOUT_FILENO, "%s\n", files[index]);
    }
    return EXIT_SUCCESS;
}

// A leak is no undefined behaviour, and a request for too much memory may fail.
const char* __asan_default_options(void) {
    return "detect_leaks=0:symbolize=0:allocator_may_return_null=1";
}
