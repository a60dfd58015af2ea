/* Puts a process under the scheduler. */
#include "disk/disk.h"
#include "sched/detour.h"
#include "sched/strategy.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int tk_fail_with_errno(int error) {
    if (error) errno = error;
    return error ? -1 : 0;
}

void tk_sched_divert(bool diverted) {
    tk_diversion *const lists[] = {tk_thread_detours,    tk_lock_detours,     tk_wait_detours,
                                   tk_c11_detours,       tk_clock_detours,    tk_entropy_detours,
                                   tk_readiness_detours, tk_transfer_detours, tk_escape_detours,
                                   tk_signal_detours,    tk_disk_detours};
    if (diverted) tk_signals_study();
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) tk_divert(lists[i], diverted);
}

static void notice_exit(int status, void *unused) {
    (void)unused;
    if (status == 0 && tk_sched.plan.may_exit) tk_run_end_by_verdict();
    tk_run_end(TK_ENDING_CRASH, "exit(%d) was called", status);
}

/* Waking a thread on another processor takes many times as long. */
static void stay_on_this_processor(void) {
    int here = sched_getcpu();
    if (here < 0 || here >= CPU_SETSIZE) return;
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)here, &only);
    sched_setaffinity(0, sizeof only, &only);
}

/* The body gets a new thread, and with that a heap that owes nothing to the runs before. */
void tk_sched_begin(tk_test *t, tk_run_plan plan, tk_run_record *record, struct tk_lore *lore,
                    void *(*body)(void *), void *argument) {
    tk_sched.t = t;
    tk_sched.plan = plan;
    tk_sched.record = record;
    tk_sched.lore = lore;
    tk_sched.dice = tk_random_from_seed(plan.seed);
    tk_sched.running = tk_sched.threads;
    stay_on_this_processor();
    tk_strategy_begin();
    tk_faults_prepare();
    tk_signals_catch();
    tk_threads_prepare();
    on_exit(notice_exit, NULL);
    pthread_t handle;
    int error = tk_thread_start((tk_thread_request){&handle, NULL, body, .argument = argument}, 0,
                                tk_lane_new("main"), 0);
    if (error) tk_run_end(TK_ENDING_FAILURE, "cannot start a thread: %s", strerror(error));
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    tk_baton_pass(tk_sched.threads);
    for (;;) pause();
}
