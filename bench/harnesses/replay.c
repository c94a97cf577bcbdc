// Runs each file of a corpus in a process of its own, and names those that end cleanly.
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

int main(int count, char** files) {
    for (int index = 1; index < count; index++) {
        if (fork() == 0) {
            static uint8_t content[1 << 16];
            const ssize_t size = read(open(files[index], O_RDONLY), content, sizeof content);
            if (size < 0) return EXIT_FAILURE;
            exercise((Bytes){content, (size_t)size});
            return EXIT_SUCCESS;
        }
        int status = 1;
        wait(&status);
        if (status == 0) dprintf(STDOUT_FILENO, "%s\n", files[index]);
    }
    return EXIT_SUCCESS;
}
