// Streams, shell actions, the scratch folder, and catching exit and abort. It follows comparing.c, and needs
// POSIX.
#include <dirent.h>
#include <ftw.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Where what a test prints can be read, even if it closes or redirects its streams.
static int assay_watched[3];
static int assay_saved_input = -1;
static const char* assay_scratch_path;
static DIR* assay_scratch;
static struct sigaction assay_old_abort;
static int assay_is_catching_abort;

// All that a file holds, after a letter t. The caller frees it.
static char* assay_read_file(int file, size_t* size) {
    struct stat status;
    char* text = 0;
    *size = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    text = (char*)calloc(*size + 2, 1);
    if (!text || (*size != 0 && pread(file, text + 1, *size, 0) != (ssize_t)*size)) abort();
    text[0] = 't';
    ++*size;
    return text;
}

static void assay_switch_input(int file) {
    fflush(stdin);
    dup2(file, STDIN_FILENO);
    clearerr(stdin);
}

void assay_give_input(const char* bytes, long size) {
    FILE* file = tmpfile();
    if (!file || fwrite(bytes, 1, (size_t)size, file) != (size_t)size || fseek(file, 0, SEEK_SET) != 0)
        abort();
    lseek(fileno(file), 0, SEEK_SET);
    assay_saved_input = dup(STDIN_FILENO);
    assay_switch_input(fileno(file));
    fclose(file);
}

void assay_expect_output(int check, int stream, const char* bytes, long size) {
    size_t seen_size = 0;
    char* seen = 0;
    fflush(0);
    seen = assay_read_file(assay_watched[stream], &seen_size);
    assay_put(assay_sized_text, seen + 1, (long)seen_size - 1);
    assay_put(assay_sized_text, bytes, size);
    assay_judge(check, assay_exactly);
    free(seen);
}

void assay_shell(int check, const char* script) {
    FILE* output = tmpfile();
    int status = -1;
    pid_t child = 0;
    ++assay_checks_made;
    fflush(0);
    if (!output) abort();
    child = fork();
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        dup2(fileno(output), STDERR_FILENO);
        if (freopen("/dev/null", "r", stdin)) execl("/bin/sh", "sh", "-ec", script, (char*)0);
        _exit(127);
    }
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
        char code[16];
        size_t size = 0;
        char* said = assay_read_file(fileno(output), &size);
        snprintf(code, sizeof code, "%d", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
        assay_report('S', check, code, strlen(code), said + 1, size - 1);
        free(said);
    }
    fclose(output);
}

static void assay_land(const char* ending) {
    if (!assay_landing) return;
    assay_ending = ending;
    longjmp(*(jmp_buf*)assay_landing, 1);
}

static void assay_on_exit(int status, void* process) {
    assay_exit_status = status;
    if ((size_t)process == (size_t)getpid()) assay_land("exits");
}

static void assay_on_abort(int signal) {
    (void)signal;
    assay_land("aborts");
}

void assay_catch_end(void* landing) {
    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_handler = assay_on_abort;
    action.sa_flags = SA_NODEFER;
    sigaction(SIGABRT, &action, &assay_old_abort);
    assay_is_catching_abort = 1;
    on_exit(assay_on_exit, (void*)(size_t)getpid());
    assay_landing = landing;
}

static int assay_remove_entry(const char* path, const struct stat* status, int kind, struct FTW* walk) {
    (void)status;
    (void)kind;
    if (walk->level > 0) remove(path);
    return 0;
}

// Makes the scratch folder empty, and the working folder.
static void assay_enter_scratch(void) {
    int entries = 0;
    if (!assay_scratch) assay_scratch = opendir(assay_scratch_path);
    if (!assay_scratch || fchdir(dirfd(assay_scratch)) != 0) abort();
    for (rewinddir(assay_scratch); entries < 3 && readdir(assay_scratch);) ++entries;
    if (entries > 2) nftw(assay_scratch_path, assay_remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static void assay_reopen_closed_streams(void) {
    if (fileno(stdin) < 0 && !freopen("/dev/null", "r", stdin)) abort();
    if (fileno(stdout) < 0 && !freopen("/dev/null", "w", stdout)) abort();
    if (fileno(stderr) < 0 && (!freopen("/dev/null", "w", stderr) || setvbuf(stderr, 0, _IONBF, 0) != 0))
        abort();
}

static void assay_restore_surroundings(void) {
    assay_reopen_closed_streams();
    assay_landing = 0;
    if (assay_is_catching_abort) sigaction(SIGABRT, &assay_old_abort, 0);
    assay_is_catching_abort = 0;
    if (assay_saved_input < 0) return;
    assay_switch_input(assay_saved_input);
    close(assay_saved_input);
    assay_saved_input = -1;
}
