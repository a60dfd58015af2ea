/* Starting and watching the processes of a replay. */
#include "replay/player.h"

#include "core/own.h"
#include "process/child.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHORTEST_PAUSE = 100 * 1000, LONGEST_PAUSE = 5 * 1000 * 1000 };

const char *tk_source_name(tk_source source) {
    return source.subject   ? source.subject->name
           : source.fixture ? source.fixture->name
                            : source.interface->name;
}

typedef struct {
    tk_bout_body *body;
    const void *context;
    tk_score *score;
} errand;

static void run_errand(tk_test *t, const void *context) {
    const errand *given = context;
    given->body(t, given->context, given->score);
}

tk_bout tk_bout_start(tk_test *t, tk_source source, tk_bout_body *body, const void *context, bool is_silent) {
    tk_score *score =
        tk_child_share(t, sizeof *score + source.interface->method_count * sizeof(tk_method_score));
    pid_t process = tk_child_fork(t, tk_tmpdir(t));
    if (process) return (tk_bout){source, score, process, .still_since = tk_monotonic_now()};
    if (is_silent) tk_child_silence();
    t->progressed = &score->progressed;
    size_t mark = tk_test_mark(t);
    tk_test_execute(t, run_errand, &(errand){body, context, score});
    (void)snprintf(score->messages, sizeof score->messages, "%s", tk_text_string(&t->messages));
    score->has_failed = t->verdict == TK_FAILED;
    score->is_skipped = t->verdict == TK_SKIPPED;
    score->has_concluded = true;
    /* After a divergence the subject may be corrupt, and its destructor is no part of the trace. */
    if (!score->diverged) tk_test_unwind(t, mark);
    (void)fflush(NULL);
    tk_child_save_coverage();
    _exit(EXIT_SUCCESS);
}

static void play(tk_test *t, const void *context, tk_score *score) { tk_play_all(t, context, score); }

tk_bout tk_bout_play(tk_test *t, const tk_play *given, bool is_silent) {
    return tk_bout_start(t, given->source, play, given, is_silent);
}

static tk_bout_end end_of(const tk_score *score, bool has_hung) {
    if (score->has_concluded && !score->has_failed)
        return score->is_skipped ? TK_BOUT_SKIPPED : TK_BOUT_FINISHED;
    if (score->is_constructing) return TK_BOUT_UNBUILT;
    if (has_hung) return TK_BOUT_HUNG;
    return score->is_in_subject || !score->has_concluded ? TK_BOUT_CRASHED : TK_BOUT_REFUSED;
}

bool tk_bouts_poll(tk_test *t, tk_bout *bouts, size_t count) {
    bool any_runs = false;
    tk_time now = tk_monotonic_now(), patience = tk_hang_limit();
    tk_test_progress(t);
    for (tk_bout *bout = bouts; bout < bouts + count; bout++) {
        if (bout->end != TK_BOUT_RUNNING) continue;
        if (atomic_exchange(&bout->score->progressed, false) || bout->score->is_idle) bout->still_since = now;
        siginfo_t end = {0};
        bool is_over =
                 waitid(P_PID, (id_t)bout->process, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid,
             has_hung = !is_over && patience && now - bout->still_since > patience;
        any_runs |= !is_over && !has_hung;
        if (!is_over && !has_hung) continue;
        kill(-bout->process, SIGKILL);
        waitpid(bout->process, &bout->status, 0);
        bout->end = end_of(bout->score, has_hung);
    }
    return any_runs;
}

void tk_bouts_await(tk_test *t, tk_bout *bouts, size_t count) {
    for (long pause = SHORTEST_PAUSE; tk_bouts_poll(t, bouts, count);
         pause += pause < LONGEST_PAUSE ? pause / 4 : 0)
        nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
}

void tk_bout_describe_end(const tk_bout *bout, tk_text *into) {
    const char *messages = bout->score->messages;
    if (*messages)
        tk_text_add_span(into, messages, strlen(messages) - (messages[strlen(messages) - 1] == '\n'));
    else if (bout->end == TK_BOUT_HUNG)
        tk_text_add(into, "it hung");
    else if (WIFSIGNALED(bout->status))
        tk_text_format(into, "it crashed with signal %d (%s)", WTERMSIG(bout->status),
                       strsignal(WTERMSIG(bout->status)));
    else
        tk_text_format(into, "its process exited with status %d", WEXITSTATUS(bout->status));
}
