/* Forks a life, waits for it, and takes over what it leaves. */
#include "sim/lives.h"

#include "process/child.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static struct estate {
    bool is_left;
    tk_random dice;
    tk_time now;
    unsigned link;
    char journal[sizeof tk_sched.record->journal];
} * estate;

static size_t inherited; /* of the journal */

void tk_life_cut(void) {
    TK_SCHEDULER_SCOPE(NULL);
    TK_RUNTIME_SCOPE;
    const tk_text *journal = &tk_sched.t->journal;
    size_t length = journal->length > inherited ? journal->length - inherited : 0;
    if (length >= sizeof estate->journal) length = sizeof estate->journal - 1;
    memcpy(estate->journal, tk_text_string(journal) + journal->length - length, length + 1);
    estate->dice = tk_sched.dice;
    estate->now = tk_sched.t->now;
    estate->link = tk_link_new();
    if (tk_sched.plan.learns) tk_child_save_coverage();
    estate->is_left = true;
    _exit(0);
}

static _Noreturn void live(pid_t parent, void (*body)(void *context), void *context) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    tk_sched.record->state.process = getpid();
    tk_sched.record->state.thread = tk_sched.running->id = gettid();
    {
        TK_CONTROLLED_SCOPE;
        body(context);
    }
    tk_life_cut();
}

void tk_life_run(void (*body)(void *context), void *context) {
    TK_SCHEDULER_SCOPE(NULL);
    TK_RUNTIME_SCOPE;
    tk_test *t = tk_sched.t;
    tk_run_record *record = tk_sched.record;
    if (!estate) estate = tk_child_share(t, sizeof *estate);
    estate->is_left = false;
    inherited = t->journal.length;
    record->state.thread = 0; /* so that this wait is not taken for an escape */
    pid_t parent = getpid(), child = fork();
    if (child < 0) tk_run_end(TK_ENDING_FAILURE, "cannot start a second process: %s", strerror(errno));
    if (!child) live(parent, body, context);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (record->state.is_over) _exit(0);
    record->state.process = 0;
    record->state.thread = tk_sched.running->id;
    if (WIFSIGNALED(status))
        tk_run_end(TK_ENDING_CRASH, "crashed with signal %d (%s)", WTERMSIG(status),
                   strsignal(WTERMSIG(status)));
    if (!estate->is_left)
        tk_run_end(TK_ENDING_CRASH, "the process ended with status %d; see standard error for why",
                   WEXITSTATUS(status));
    tk_text_add(&t->journal, estate->journal);
    tk_sched.dice = estate->dice;
    t->now = estate->now;
    while (tk_link_new() < estate->link) continue;
}
