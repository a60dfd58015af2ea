/* Output goes to nameless files and not to pipes, so no descendant can hold the reader up. */
#include "campaign/process.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OUTPUT = 16 << 20, LONGEST_NAP = 5000 };

volatile sig_atomic_t interruption;

static void note_interruption(int number) { interruption = number; }

static void handle_interruptions(void (*handler)(int)) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = handler}, NULL);
    }
}

void release_interruptions(void) {
    handle_interruptions(SIG_DFL);
    if (interruption) (void)raise(interruption);
}

void catch_interruptions(void) {
    handle_interruptions(note_interruption);
    (void)signal(SIGCHLD, SIG_DFL); /* if it is ignored, no status can be had */
}

static void prepare_child(gpointer unused) {
    (void)unused;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    (void)signal(SIGXFSZ, SIG_DFL);
}

static size_t size_of(int file) {
    struct stat status;
    return fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
}

static const GString *contents_of(int file) {
    GString *text = g_string_set_size(pool_text(), MIN(size_of(file), MOST_OUTPUT));
    ssize_t count = pread(file, text->str, text->len, 0);
    return g_string_truncate(text, (size_t)MAX(count, 0));
}

/* The child is left unreaped until its group has been killed, so that the group's number is still its own. */
static Ending await(GPid child, int output, int log, guint64 nanoseconds) {
    gint64 deadline = g_get_monotonic_time() + (gint64)(nanoseconds / 1000);
    Ending ending = {ENDING_HARNESS_ERROR, 0};
    for (gulong nap = 200; !interruption; nap = MIN(nap + nap / 4, LONGEST_NAP)) {
        siginfo_t status = {0};
        if (waitid(P_PID, (id_t)child, &status, WEXITED | WNOHANG | WNOWAIT) && errno != EINTR) break;
        if (MAX(size_of(output), size_of(log)) > MOST_OUTPUT)
            ending.kind = ENDING_TOO_MUCH_OUTPUT;
        else if (status.si_pid)
            ending = (Ending){status.si_code == CLD_EXITED ? ENDING_EXIT : ENDING_SIGNAL, status.si_status};
        else if (g_get_monotonic_time() > deadline)
            ending.kind = ENDING_TIMED_OUT;
        if (ending.kind != ENDING_HARNESS_ERROR) break;
        g_usleep(nap);
    }
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    return ending;
}

Outcome process_run(Names words, const char *directory, guint64 nanoseconds) {
    Outcome outcome = {{ENDING_HARNESS_ERROR, 0}, pool_text(), pool_text()};
    const char **arguments = pool_alloc((words.count + 1) * sizeof *arguments);
    for (size_t i = 0; i < words.count; i++) arguments[i] = words.items[i];
    int output = memfd_create("output", MFD_CLOEXEC), log = memfd_create("log", MFD_CLOEXEC);
    g_autoptr(GError) error = NULL;
    GPid child;
    if (output < 0 || log < 0) {
        outcome.log = g_string_append(pool_text(), pool_format("testkit: %s\n", g_strerror(errno)));
    } else if (g_spawn_async_with_fds(directory, (char **)arguments, NULL,
                                      G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDIN_FROM_DEV_NULL, prepare_child,
                                      NULL, &child, -1, output, log, &error)) {
        outcome.ending = await(child, output, log, nanoseconds);
        outcome.output = contents_of(output), outcome.log = contents_of(log);
    } else {
        if (error->code != G_SPAWN_ERROR_FORK && error->code != G_SPAWN_ERROR_CHDIR)
            outcome.ending.kind = ENDING_NOT_STARTED;
        outcome.log = g_string_append(pool_text(), pool_format("testkit: %s\n", error->message));
    }
    if (output >= 0) close(output);
    if (log >= 0) close(log);
    return outcome;
}
