/* Runs part of a test in a fork. Its texts live in shared memory, so that no death can lose them. */
#include "process/child.h"

#include "core/own.h"
#include "primitives/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <testkit/poll.h>
#include <time.h>
#include <unistd.h>

/* Address space only: a page costs nothing until it is written. */
enum { TEXT_BYTES = 32 << 20 };
enum { SHORTEST_PAUSE = 100 * 1000, LONGEST_PAUSE = 5 * 1000 * 1000 };

typedef struct {
    bool concluded, waived, drew_random;
    atomic_bool progressed;
    tk_verdict verdict;
    tk_time now;
    char journal[TEXT_BYTES], messages[TEXT_BYTES], hints[TEXT_BYTES];
} account;

static account *own_account; /* in the child */

typedef struct {
    void *start;
    size_t size;
} mapping;

static void unmap(void *context) {
    const mapping *shared = context;
    munmap(shared->start, shared->size);
}

void *tk_child_share(tk_test *t, size_t size) {
    TK_RUNTIME_SCOPE;
    mapping *shared = tk_alloc(t, sizeof *shared);
    *shared = (mapping){
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0), size};
    if (shared->start == MAP_FAILED)
        tk_fail_at(t, t->origin, "cannot map memory for a second process: %s", strerror(errno));
    tk_defer(t, unmap, shared);
    return shared->start;
}

static void conclude(tk_test *t) {
    own_account->verdict = t->verdict;
    own_account->waived = t->waived;
    own_account->drew_random = t->drew_random;
    own_account->now = t->now;
    own_account->concluded = true;
}

void tk_child_kill(tk_test *t) {
    TK_RUNTIME_SCOPE;
    tk_text_add(&t->journal, "    /* SIGKILL */\n");
    conclude(t);
    kill(getpid(), SIGKILL);
}

/* The exit handlers that were there before the fork are the runner's. */
static void leave_at_once(int status, void *unused) {
    (void)unused;
    _exit(status);
}

static _Noreturn void be_child(tk_test *t, tk_test_body *body, const void *context, account *shared) {
    own_account = shared;
    t->journal = (tk_text){shared->journal, .capacity = TEXT_BYTES};
    t->messages = (tk_text){shared->messages, .capacity = TEXT_BYTES};
    t->hints = (tk_text){shared->hints, .capacity = TEXT_BYTES};
    t->progressed = &shared->progressed;
    size_t mark = tk_test_mark(t);
    tk_test_execute(t, body, context);
    tk_test_unwind(t, mark);
    (void)fflush(NULL);
    conclude(t);
    _exit(EXIT_SUCCESS);
}

/* Keeps the journal up to date from `start` on, since a watchdog may have to show where the child hangs. */
static void follow(tk_test *t, account *shared, size_t start) {
    if (atomic_exchange(&shared->progressed, false)) tk_test_progress(t);
    if (strcmp(tk_text_string(&t->journal) + start, shared->journal) == 0) return;
    tk_text_truncate(&t->journal, start);
    tk_text_add(&t->journal, shared->journal);
}

/* The child is reaped only after its group has been killed, so that the number cannot be another's by then.
 */
static siginfo_t await(tk_test *t, pid_t child, account *shared) {
    siginfo_t end = {0};
    size_t start = t->journal.length;
    for (long pause = SHORTEST_PAUSE; !end.si_pid; pause += pause < LONGEST_PAUSE ? pause / 4 : 0) {
        nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
        if (waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT) != 0 && errno != EINTR) break;
        follow(t, shared, start);
    }
    follow(t, shared, start);
    if (!end.si_pid) return end; /* SIGCHLD is ignored, and the kernel has reaped it */
    kill(-child, SIGKILL);
    waitpid(child, NULL, 0);
    return end;
}

static void adopt(tk_test *t, const account *shared) {
    for (const char *line = shared->hints; *line; line += strcspn(line, "\n") + 1) {
        const char *text = line + (strncmp(line, "note: ", strlen("note: ")) == 0 ? strlen("note: ") : 0);
        tk_test_hint(t, "%.*s", (int)strcspn(text, "\n"), text);
    }
    pthread_mutex_lock(&t->lock);
    tk_text_add(&t->messages, shared->messages);
    if (shared->concluded) {
        t->verdict = shared->verdict;
        t->failures += shared->verdict == TK_FAILED;
        t->waived = shared->waived;
        t->drew_random = shared->drew_random;
        t->now = t->timers.target = shared->now;
    }
    pthread_mutex_unlock(&t->lock);
}

static void report_death(tk_test *t, siginfo_t end) {
    if (t->journal.length && t->journal.data[t->journal.length - 1] != '\n')
        tk_text_add(&t->journal, "  <- ended here\n");
    if (end.si_code == CLD_KILLED || end.si_code == CLD_DUMPED)
        tk_test_record(t, t->origin, "the subject's process crashed with signal %d (%s)", end.si_status,
                       strsignal(end.si_status));
    else
        tk_test_record(t, t->origin,
                       "the subject's process exited early, with status %d; see standard error for why",
                       end.si_status);
}

/* A fork inherits each lock as it stands, and ASan's allocator takes no care of its own. A thread that has
 * only just started, such as the watchdog, may be holding one. */
static bool others_sleep(void *unused) {
    TK_RUNTIME_SCOPE;
    (void)unused;
    DIR *threads = opendir("/proc/self/task");
    if (!threads) return true;
    unsigned awake = 0;
    for (const struct dirent *entry; (entry = readdir(threads));) {
        tk_text path = {0}, status = {0};
        tk_text_format(&path, "/proc/self/task/%s/status", entry->d_name);
        if (entry->d_name[0] != '.' && tk_disk_read(path.data, &status) == 0)
            awake += !strstr(tk_text_string(&status), "State:\tS");
        tk_text_free(&path);
        tk_text_free(&status);
    }
    closedir(threads);
    return awake <= 1; /* this one */
}

__attribute__((weak)) void __tsan_acquire(void *address);

void tk_child_prepare(tk_test *t) {
    TK_RUNTIME_SCOPE;
    (void)fflush(NULL);
    tk_poll(t, TK_SECONDS(1), others_sleep, NULL);
}

pid_t tk_child_fork(tk_test *t, const char *temporary) {
    tk_child_prepare(t);
    return tk_child_fork_again(t, temporary);
}

__attribute__((weak)) void __gcov_dump(void);
__attribute__((weak)) void __gcov_exit(void);
__attribute__((weak)) int __llvm_profile_write_file(void);

void tk_child_save_coverage(void) {
    if (__gcov_dump)
        __gcov_dump();
    else if (__gcov_exit)
        __gcov_exit();
    if (__llvm_profile_write_file) __llvm_profile_write_file();
}

void tk_child_silence(void) {
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

bool tk_child_can_have_threads(void) { return !__tsan_acquire; }

pid_t tk_child_fork_again(tk_test *t, const char *temporary) {
    TK_RUNTIME_SCOPE;
    pid_t parent = getpid();
    pid_t child = fork();
    if (child < 0) tk_fail_at(t, t->origin, "cannot start a second process: %s", strerror(errno));
    if (child) return child;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    setenv("TMPDIR", temporary, 1);
    on_exit(leave_at_once, NULL);
    return 0;
}

void tk_child_run(tk_test *t, tk_test_body *body, const void *context) {
    TK_RUNTIME_SCOPE;
    if (!tk_child_can_have_threads()) {
        t->waived = true;
        tk_skip(t, "it needs a fork, in which ThreadSanitizer allows no thread and sees no race");
    }
    size_t mark = tk_test_mark(t);
    account *shared = tk_child_share(t, sizeof *shared);
    pid_t child = tk_child_fork(t, tk_tmpdir(t));
    if (child == 0) be_child(t, body, context, shared);
    siginfo_t end = await(t, child, shared);
    adopt(t, shared);
    if (!shared->concluded) report_death(t, end);
    tk_test_unwind(t, mark);
    if (t->verdict != TK_PASSED) tk_test_stop(t);
}
