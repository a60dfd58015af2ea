/* Forks a run, waits for it, and probes a thread that does not come back to the scheduler. */
#include "sim/watcher.h"

#include "core/interrupt.h"
#include "primitives/disk.h"
#include "process/child.h"
#include "sched/lore.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The first two are processor time, so that a busy machine changes nothing. */
static const tk_time BUSY = TK_MICROSECONDS(300), LONG_BUSY = TK_MILLISECONDS(200),
                     ASLEEP = TK_MILLISECONDS(500);

tk_decisions tk_decisions_new(tk_test *t) {
    return (tk_decisions){tk_child_share(t, TK_MOST_DECISIONS * sizeof(tk_decision)), 0};
}

void tk_decisions_copy(tk_decisions *to, tk_decisions from) {
    memmove(to->each, from.each, from.count * sizeof *from.each);
    to->count = from.count;
}

static void end_detours(void *unused) {
    (void)unused;
    tk_sched_divert(false);
    tk_interrupt_release();
}

tk_watcher tk_watcher_new(tk_test *t, const tk_system *system) {
    tk_watcher watcher = {t,
                          system,
                          tk_child_share(t, sizeof(tk_run_record)),
                          tk_child_share(t, sizeof(tk_lore)),
                          tk_tmpdir(t),
                          .patience =
                              tk_hang_limit() && system->patience ? system->patience : tk_hang_limit()};
    watcher.record->made = tk_decisions_new(t);
    tk_sched_divert(true);
    tk_interrupt_catch(NULL);
    tk_defer(t, end_detours, NULL);
    tk_child_prepare(t);
    return watcher;
}

typedef struct {
    tk_run_record *record;
    pid_t child;
    unsigned pulse;
    tk_time used_at_pulse, used_at_probe, used_before; /* processor time */
    tk_time progressed_at, stirred_at;
    bool is_condemned;
} vigil;

static pid_t process_of(const vigil *now) {
    pid_t process = now->record->state.process;
    return process ? process : now->child;
}

static tk_time processor_time(pid_t child) {
    clockid_t clock = 0;
    struct timespec used = {0};
    if (clock_getcpuclockid(child, &clock) == 0) clock_gettime(clock, &used);
    return TK_SECONDS(used.tv_sec) + used.tv_nsec;
}

static bool sleeps(const vigil *now) {
    tk_text path = {0}, status = {0};
    tk_text_format(&path, "/proc/%d/task/%d/status", process_of(now), now->record->state.thread);
    bool is_asleep = tk_disk_read(path.data, &status) == 0 && strstr(tk_text_string(&status), "State:\tS");
    tk_text_free(&path);
    tk_text_free(&status);
    return is_asleep;
}

static void probe(const vigil *now, tk_probe why) {
    now->record->state.probe = why;
    if (now->record->state.thread) tgkill(process_of(now), now->record->state.thread, TK_PROBE_SIGNAL);
}

static void look(vigil *now, tk_time patience) {
    tk_time moment = tk_monotonic_now(), used = processor_time(process_of(now));
    if (atomic_exchange(&now->record->state.progressed, false)) now->progressed_at = moment;
    if (used != now->used_before) now->stirred_at = moment;
    now->used_before = used;
    if (patience && moment - now->progressed_at > patience) {
        probe(now, TK_PROBE_HUNG);
        now->is_condemned = moment - now->progressed_at > patience + TK_SECONDS(1);
        if (now->is_condemned) kill(now->child, SIGKILL);
    } else if (now->pulse != now->record->state.pulse) {
        now->pulse = now->record->state.pulse;
        now->used_at_pulse = now->used_at_probe = used;
    } else if (used - now->used_at_probe >= BUSY) {
        now->used_at_probe = used;
        probe(now, used - now->used_at_pulse >= LONG_BUSY ? TK_PROBE_LONG_BUSY : TK_PROBE_BUSY);
    } else if (moment - now->stirred_at >= ASLEEP) {
        now->stirred_at = moment;
        if (sleeps(now)) probe(now, TK_PROBE_ASLEEP);
    }
}

static void explain_death(const tk_watcher *watcher, const vigil *now, siginfo_t end) {
    tk_run_record *record = watcher->record;
    bool has_exited = end.si_code == CLD_EXITED;
    record->state.ending = now->is_condemned                                             ? TK_ENDING_HANG
                           : has_exited && !end.si_status && watcher->system->is_program ? TK_ENDING_PASS
                                                                                         : TK_ENDING_CRASH;
    *record->journal = *record->hints = '\0';
    if (now->is_condemned)
        (void)snprintf(record->message, sizeof record->message, "the run does not end");
    else if (has_exited)
        (void)snprintf(record->message, sizeof record->message,
                       "the process ended with status %d; see standard error for why", end.si_status);
    else
        (void)snprintf(record->message, sizeof record->message, "crashed with signal %d (%s)", end.si_status,
                       strsignal(end.si_status));
}

/* The child is reaped only after its group has been killed, so that the number cannot be another's by then.
 */
static void await(const tk_watcher *watcher, pid_t child) {
    tk_run_record *record = watcher->record;
    vigil now = {record, child, .progressed_at = tk_monotonic_now(), .stirred_at = tk_monotonic_now()};
    siginfo_t end = {0};
    for (;;) {
        tk_test_progress(watcher->t);
        syscall(SYS_futex, &record->state.is_over, FUTEX_WAIT, 0,
                &(struct timespec){.tv_nsec = TK_MILLISECONDS(1)});
        int flags = WEXITED | WNOWAIT | (record->state.is_over ? 0 : WNOHANG);
        if ((waitid(P_PID, (id_t)child, &end, flags) != 0 && errno != EINTR) || end.si_pid) break;
        look(&now, watcher->patience);
    }
    if (end.si_pid) kill(-child, SIGKILL);
    waitpid(child, NULL, 0);
    if (!record->state.is_over) explain_death(watcher, &now, end);
}

tk_ending tk_watcher_run(tk_watcher *watcher, tk_run_plan plan) {
    tk_run_record *record = watcher->record;
    memset(&record->state, 0, sizeof record->state);
    record->made.count = 0;
    plan.chaos = watcher->system->chaos;
    plan.may_exit = watcher->system->is_program;
    tk_decisions_sort(plan.given);
    tk_tmpdir_empty(watcher->temporary);
    pid_t child = tk_child_fork_again(watcher->t, watcher->temporary);
    if (child == 0) {
        tk_interrupt_release();
        if (!watcher->shows_output) tk_child_silence();
        tk_sched_begin(watcher->t, plan, record, watcher->lore, tk_system_main, (void *)watcher->system);
    }
    await(watcher, child);
    return record->state.ending;
}
