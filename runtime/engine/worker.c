/* The process that runs cases, and the watch that is kept on it. */
#include "engine/worker.h"

#include "core/own.h"
#include "primitives/disk.h"
#include "process/child.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The journal is address space only: a page costs nothing until it is written. */
enum { TEXT_BYTES = 1 << 20, JOURNAL_BYTES_A_CHOICE = 64, TICK_MILLISECONDS = 10 };

typedef enum { ORDER_SEARCH, ORDER_TRY, ORDER_NARRATE } order;

typedef struct {
    order order;
    tk_schedule schedule;
    tk_tape candidate;
    tk_failure failure;
    bool is_skipped, is_waived;
    char messages[TEXT_BYTES], hints[TEXT_BYTES];
} desk;

struct tk_worker {
    tk_test *t;
    const tk_property *property;
    tk_window *window;
    desk *desk;
    tk_text journal;
    const char *directory;
    pid_t process; /* zero while there is none */
    int socket;
};

tk_window *tk_worker_window(const tk_worker *worker) { return worker->window; }

tk_tape *tk_worker_candidate(const tk_worker *worker) { return &worker->desk->candidate; }

tk_account tk_worker_account(const tk_worker *worker) {
    const desk *shared = worker->desk;
    return (tk_account){shared->messages, worker->journal.data, shared->hints, shared->is_skipped,
                        shared->is_waived};
}

static _Noreturn void serve(tk_worker *worker, int socket) {
    tk_test *t = worker->t;
    desk *shared = worker->desk;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (shared->order != ORDER_NARRATE) tk_child_silence();
    t->journal = worker->journal;
    t->hints = (tk_text){shared->hints, .capacity = TEXT_BYTES};
    t->stop = NULL;
    t->verdict = TK_PASSED; /* `on_failure` may run a case again */
    tk_text_truncate(&t->messages, 0);
    for (char signal = 0; t->verdict == TK_PASSED && recv(socket, &signal, 1, 0) == 1;) {
        shared->failure = shared->order == ORDER_SEARCH
                              ? tk_schedule_run(t, worker->property, worker->window, shared->schedule)
                              : tk_case_run(t, worker->property, worker->window,
                                            (tk_case_setup){&shared->candidate,
                                                            .narrates = shared->order == ORDER_NARRATE});
        shared->is_skipped = t->verdict == TK_SKIPPED;
        shared->is_waived = t->waived;
        (void)snprintf(shared->messages, TEXT_BYTES, "%s", tk_text_string(&t->messages));
        (void)fflush(NULL);
        if (shared->order == ORDER_SEARCH) tk_child_save_coverage();
        send(socket, &signal, 1, MSG_NOSIGNAL);
    }
    _exit(EXIT_SUCCESS);
}

/* Returns how the process ended. Whatever it has started ends with it. */
static int dismiss(tk_worker *worker) {
    int status = 0;
    if (!worker->process) return status;
    kill(-worker->process, SIGKILL);
    kill(worker->process, SIGKILL);
    close(worker->socket);
    while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR) continue;
    worker->process = 0;
    return status;
}

static void end_worker(void *worker) {
    TK_RUNTIME_SCOPE;
    dismiss(worker);
}

tk_worker *tk_worker_new(tk_test *t, const tk_property *property) {
    tk_worker *worker = tk_alloc(t, sizeof *worker);
    *worker = (tk_worker){t, property, tk_window_new(t, property), tk_child_share(t, sizeof(desk)),
                          .directory = tk_tmpdir(t)};
    size_t choices = worker->window->made.capacity;
    worker->desk->candidate = tk_tape_new(t, choices);
    worker->journal = (tk_text){tk_child_share(t, choices * JOURNAL_BYTES_A_CHOICE),
                                .capacity = choices * JOURNAL_BYTES_A_CHOICE};
    tk_defer(t, end_worker, worker);
    return worker;
}

static void hire(tk_worker *worker) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        tk_fail_at(worker->t, worker->t->origin, "cannot talk to a second process: %s", strerror(errno));
    worker->process = tk_child_fork(worker->t, worker->directory);
    close(sockets[!worker->process ? 0 : 1]);
    if (!worker->process) serve(worker, sockets[1]);
    worker->socket = sockets[0];
}

static tk_failure describe_end(tk_worker *worker, tk_failure failure, tk_time patience) {
    tk_origin origin = worker->property->origin;
    int status = dismiss(worker);
    tk_text text = {0};
    if (origin.file) tk_text_format(&text, "%s:%u: ", origin.file, origin.line);
    if (failure == TK_FAILURE_HANG)
        tk_text_format(&text, "hung: no progress for %g s", (double)patience / 1e9);
    else if (WIFSIGNALED(status))
        tk_text_format(&text, "crashed with SIG%s", sigabbrev_np(WTERMSIG(status)));
    else
        tk_text_format(&text,
                       "exited with status %d; if a sanitizer ended it, its report is on standard error",
                       WEXITSTATUS(status));
    (void)snprintf(worker->desk->messages, TEXT_BYTES, "%s\n", text.data);
    tk_text_free(&text);
    return failure;
}

/* How much of the last tick the process had to itself. To wait for a processor is not to hang. */
static tk_time time_granted(pid_t process, tk_time *used) {
    clockid_t clock = 0;
    struct timespec now = {0};
    if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &now);
    tk_time before = *used, tick = TK_MILLISECONDS(TICK_MILLISECONDS);
    *used = TK_SECONDS(now.tv_sec) + now.tv_nsec;
    tk_text path = {0}, status = {0};
    tk_text_format(&path, "/proc/%d/status", process);
    bool is_runnable = tk_disk_read(path.data, &status) == 0 && strstr(tk_text_string(&status), "State:\tR");
    tk_text_free(&path);
    tk_text_free(&status);
    return is_runnable && *used - before < tick ? *used - before : tick;
}

/* Ticks are counted, not time, so that a machine that stands still is no hang. */
static tk_failure obey(tk_worker *worker, order given, tk_time patience) {
    TK_RUNTIME_SCOPE;
    desk *shared = worker->desk;
    char signal = 0;
    shared->order = given;
    shared->is_skipped = false;
    if (!worker->process) {
        *shared->hints = *worker->journal.data = '\0';
        hire(worker);
    }
    send(worker->socket, &signal, 1, MSG_NOSIGNAL);
    unsigned pulse = worker->window->pulse;
    for (tk_time still = 0, used = 0;
         poll(&(struct pollfd){worker->socket, POLLIN, 0}, 1, TICK_MILLISECONDS) <= 0;) {
        tk_test_progress(worker->t);
        still = pulse == worker->window->pulse ? still + time_granted(worker->process, &used) : 0;
        pulse = worker->window->pulse;
        if (patience && still >= patience) return describe_end(worker, TK_FAILURE_HANG, patience);
        /* A process that the subject has started may hold the socket open. */
        siginfo_t end = {0};
        if (waitid(P_PID, (id_t)worker->process, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && end.si_pid) break;
    }
    tk_test_progress(worker->t);
    if (recv(worker->socket, &signal, 1, MSG_DONTWAIT) != 1) {
        waitid(P_PID, (id_t)worker->process, &(siginfo_t){0}, WEXITED | WNOWAIT);
        return describe_end(worker, TK_FAILURE_CRASH, patience);
    }
    if (shared->failure || shared->is_skipped || given != ORDER_TRY) dismiss(worker);
    return shared->failure;
}

tk_failure tk_worker_search(tk_worker *worker, tk_schedule schedule, tk_time patience) {
    end_worker(worker);
    worker->desk->schedule = schedule;
    return obey(worker, ORDER_SEARCH, patience);
}

tk_failure tk_worker_try(tk_worker *worker, tk_time patience) { return obey(worker, ORDER_TRY, patience); }

tk_failure tk_worker_narrate(tk_worker *worker, tk_time patience) {
    end_worker(worker);
    return obey(worker, ORDER_NARRATE, patience);
}
