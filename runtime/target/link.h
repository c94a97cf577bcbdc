// The runtime's end of protocol.h. Its includer defines _GNU_SOURCE.
#pragma once

#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol.h"

static volatile char assay_path[assay_path_room] = ASSAY_PATH_MARK;
static FILE* requests;
static FILE* answers;

__attribute__((noreturn)) static void give_up(int status, const char* message, const char* subject) {
    (void)fflush(stdout);
    (void)fprintf(stderr, "error: %s%s\n", message, subject);
    _exit(status);
}

// $ASSAY, else the one that linked this program, else the one on the path.
static const char* assay_program(void) {
    const char* chosen = getenv("ASSAY");
    if (chosen && *chosen) return chosen;
    return access((const char*)assay_path, X_OK) == 0 ? (const char*)assay_path : "assay";
}

static char* own_path(void) {
    static char path[PATH_MAX];
    if (readlink("/proc/self/exe", path, sizeof path - 1) < 0)
        give_up(assay_target_error, "cannot read ", "/proc/self/exe");
    return path;
}

// It ends when this program does, and so closes the socket.
static void start_assay(void) {
    if (requests) return;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        give_up(assay_target_error, "cannot make ", "a socket");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    char* words[] = {"assay", "__rows", own_path(), NULL};
    pid_t child = 0;
    if (posix_spawnp(&child, assay_program(), &actions, NULL, words, environ) != 0)
        give_up(assay_target_error, "rows are read by Assay; set ASSAY to its path. Cannot run ",
                assay_program());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    requests = fdopen(ends[0], "w");
    answers = fdopen(ends[0], "r");
}

static void put(FILE* stream, const void* bytes, size_t size) {
    (void)fwrite(&size, sizeof size, 1, stream);
    (void)fwrite(bytes, 1, size, stream);
}

static void put_text(FILE* stream, const char* text) {
    put(stream, text, strlen(text));
}

static void put_number(FILE* stream, size_t number) {
    put(stream, &number, sizeof number);
}

// The next field of the answer, with a zero after it. The caller frees it.
static char* take(void) {
    size_t size = 0;
    const int has_size = fflush(requests) == 0 && fread(&size, sizeof size, 1, answers) == 1;
    char* bytes = has_size && size <= INT_MAX ? calloc(size + 1, 1) : NULL;
    if (!bytes || fread(bytes, 1, size, answers) != size)
        give_up(assay_target_error, "there is no answer from ", assay_program());
    return bytes;
}

static size_t take_number(void) {
    char* bytes = take();
    size_t number = 0;
    memcpy(&number, bytes, sizeof number);
    free(bytes);
    return number;
}
