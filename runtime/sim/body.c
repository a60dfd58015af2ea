/* The first thread of a run. */
#include "sim/watcher.h"
#include "sim/world.h"
#include "subject/taping.h"
#include "value/literal.h"

/* What threads that outlive the body get, to finish or to fail. */
static const tk_time LINGER = TK_MILLISECONDS(2);

static void stop(tk_test *t) {
    (void)t;
    tk_run_end_by_verdict();
}

static void sleep_for(tk_test *t, tk_time duration) {
    (void)t;
    TK_SCHEDULER_SCOPE("tk_clock_advance");
    tk_sleep(duration);
    /* As outside a run, the timers that are due have fired. */
    if (!tk_others_wait()) tk_await_lull(tk_deadline_after(1));
}

static const tk_driver driver = {stop, sleep_for, tk_timers_attend};

/* Such threads may still use the body's locals, so what follows it must not write over them. */
static __attribute__((noinline)) void call_below_gap(tk_test *t, const tk_system *system) {
    volatile char gap[1 << 16];
    gap[0] = 0;
    tk_test_execute(t, system->body, system->context);
    (void)gap[0];
}

static void wind_up(void) {
    TK_SCHEDULER_SCOPE("the clean-ups");
    tk_sched.has_faults = false;
    if (!tk_workloads_are_done())
        tk_fail_at(tk_sched.t, tk_sched.t->origin,
                   "a workload was added, and tk_sim_run was not called after it");
    if (tk_sched.live_count > 1) tk_sleep(LINGER);
    size_t before = tk_sched.live_count;
    tk_timers_freeze();
    for (tk_node node = 1; node < tk_world.node_count; node++) tk_node_freeze(node);
    tk_sched.is_winding_up |= tk_world.node_count > 1 && tk_sched.live_count < before;
    for (tk_node node = 1; node < tk_world.node_count; node++)
        tk_sched.is_winding_up |= tk_world.nodes[node].incarnation > 0;
}

void *tk_system_main(void *given) {
    TK_RUNTIME_SCOPE;
    const tk_system *system = given;
    tk_test *t = tk_sched.t;
    t->thread = pthread_self();
    t->stop = NULL;
    t->driver = &driver;
    t->progressed = &tk_sched.record->state.progressed;
    t->parent = NULL;
    tk_text_truncate(&t->journal, 0);
    tk_text_truncate(&t->hints, 0);
    tk_clock_restart(t);
    tk_stubs_watch();
    if (!tk_sched.plan.narrates) tk_taping_redirect(-1);
    tk_literal_number_addresses();
    tk_world.node_count = 1;
    tk_sched.has_faults = tk_sched.may_stall = system->is_program;
    {
        TK_SCHEDULER_SCOPE(NULL);
        t->random = tk_random_from_seed(tk_decide(TK_DECIDE_SEED, tk_dice(0)));
    }
    size_t mark = tk_test_mark(t);
    call_below_gap(t, system);
    wind_up();
    tk_test_unwind(t, mark);
    tk_run_end_by_verdict();
}
