// Linked into each program that `assay cc` builds. If Assay asks for it, the program stops here, before any
// constructor of its own or of a library, and makes a copy of itself for each test.
// src/run/fork_server.cpp is the other side.

#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bare.h"
#include "protocol.h"

enum { stream_count = 3 };

// The kernel takes a new place for /proc/self/cmdline only together with all the others that it knows.
static int read_layout(struct prctl_mm_map* layout) {
    static char text[1024];
    static unsigned long long fields[52];
    const long file = CALL(SYS_open, "/proc/self/stat", O_RDONLY);
    const long size = CALL(SYS_read, file, text, sizeof text);
    CALL(SYS_close, file);
    long at = size;
    while (at > 0 && text[at - 1] != ')') --at;
    for (int field = 2; at < size && field < 52; ++at) {
        if (text[at] == ' ') {
            ++field;
        } else if (text[at] >= '0') {
            fields[field] = fields[field] * 10 + (unsigned)(text[at] - '0');
        }
    }
    *layout = (struct prctl_mm_map){.start_code = fields[26],
                                    .end_code = fields[27],
                                    .start_stack = fields[28],
                                    .start_data = fields[45],
                                    .end_data = fields[46],
                                    .start_brk = fields[47],
                                    .brk = (unsigned long long)CALL(SYS_brk, 0),
                                    .arg_start = fields[48],
                                    .arg_end = fields[49],
                                    .env_start = fields[50],
                                    .env_end = fields[51],
                                    .exe_fd = (unsigned)-1};
    return CALL(SYS_prctl, PR_SET_MM, PR_SET_MM_MAP, layout, sizeof *layout) == 0;
}

// Waits for a test, and takes its streams and its arguments. There are as many as the server was started
// with.
static void become_test(char** arguments, char* text, struct prctl_mm_map* layout) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(stream_count * sizeof(int))];
    } control;
    struct iovec content = {text, assay_most_argument_bytes};
    struct msghdr message = {
        .msg_iov = &content, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    CALL(SYS_setpgid, 0, 0);
    CALL(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    const long size = CALL(SYS_recvmsg, assay_server_descriptor, &message, 0);
    if (size <= 0 || message.msg_controllen != sizeof control) CALL(SYS_exit_group, 127);
    const int* streams = (const int*)CMSG_DATA(&control.header);
    for (int number = 0; number < stream_count; ++number) CALL(SYS_dup2, streams[number], number);
    CALL(SYS_close_range, assay_server_descriptor, ~0U, 0);
    layout->arg_start = (unsigned long)text;
    layout->arg_end = (unsigned long)(text + size);
    CALL(SYS_prctl, PR_SET_MM, PR_SET_MM_MAP, layout, sizeof *layout);
    for (; *arguments; ++arguments) {
        for (*arguments = text; *text++;) {
        }
    }
}

// Assay hangs up to end a test.
static void wait_for_end_or_hang_up(long test) {
    struct pollfd events[] = {{(int)CALL(SYS_pidfd_open, test, 0), POLLIN, 0},
                              {assay_server_descriptor, POLLRDHUP, 0}};
    while (CALL(SYS_poll, events, 2, -1) < 0) {
    }
    CALL(SYS_close, events[0].fd);
}

static void offer_fork_point(int count, char** arguments, char** environment) {
    char** request = find_entry(environment, ASSAY_FORK_VARIABLE);
    if (!request) return;
    *request = 0;
    struct prctl_mm_map layout;
    const long text = CALL(SYS_mmap, 0, assay_most_argument_bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (text < 0 || !read_layout(&layout) || CALL(SYS_close_range, assay_server_descriptor + 1, ~0U, 0) != 0)
        CALL(SYS_exit_group, 1);
    assay_attach_trace(count, arguments, environment);
    // The first status says that the server is ready.
    for (int status = 0;
         CALL(SYS_sendto, assay_server_descriptor, &status, sizeof status, MSG_NOSIGNAL) > 0;) {
        const long test = fork();
        if (test < 0) break;
        if (test == 0) {
            become_test(arguments, (char*)text, &layout);
            return;
        }
        wait_for_end_or_hang_up(test);
        CALL(SYS_kill, -test, SIGKILL);
        CALL(SYS_kill, test, SIGKILL);
        CALL(SYS_wait4, test, &status, 0, 0);
    }
    CALL(SYS_exit_group, 0);
}

__attribute__((section(".preinit_array"), used)) static void (*const at_start)(int, char**,
                                                                               char**) = offer_fork_point;
__asm__(".pushsection " ASSAY_FORK_SECTION ", \"R\"\n.byte 1\n.popsection");
