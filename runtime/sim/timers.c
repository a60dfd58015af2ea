/* The thread that fires the test's timers, and completions. */
#include "sim/world.h"

static struct {
    tk_thread *thread;
    unsigned lane;
    bool is_frozen;
} timers;

typedef struct {
    const char *name;
    void (*callback)(void *context);
    void *context;
    tk_node node;
    unsigned incarnation;
    uint64_t key;
} completion;

static void *fire_timers(void *unused) {
    (void)unused;
    tk_test *t = tk_sched.t;
    for (;;) {
        while (tk_timers_fire_next(t)) continue;
        TK_SCHEDULER_SCOPE(NULL);
        tk_sched.running->call = NULL; /* so a deadlock does not list it */
        tk_await((tk_wait){&timers, tk_timers_next(t), .is_unnamed = true});
    }
    return NULL;
}

void tk_timers_attend(tk_test *t) {
    TK_SCHEDULER_SCOPE(NULL);
    tk_time next = tk_timers_next(t);
    if (timers.is_frozen || next == TK_FOREVER) return;
    if (!timers.thread || timers.thread->state > TK_THREAD_WAITING) {
        if (!timers.thread) timers.lane = tk_lane_new("timers");
        tk_node_spawn(0, timers.lane, tk_key_new(), fire_timers, NULL);
        timers.thread = &tk_sched.threads[tk_sched.thread_count - 1];
    } else if (timers.thread->state == TK_THREAD_WAITING && timers.thread->wait.object == &timers) {
        timers.thread->wait.deadline = next;
        if (next <= t->now) tk_wake(timers.thread);
    }
}

void tk_timers_freeze(void) {
    timers.is_frozen = true;
    if (!timers.thread || timers.thread->state > TK_THREAD_WAITING) return;
    tk_sched.is_winding_up |= timers.thread->wait.object != &timers;
    tk_retire(timers.thread, TK_THREAD_FROZEN);
}

static void complete(void *given) {
    completion job = *(completion *)given;
    tk_own_free(given);
    if (job.incarnation != tk_world.nodes[job.node].incarnation) return;
    TK_SCHEDULER_SCOPE(NULL);
    tk_thread *me = tk_sched.running;
    tk_context own = me->context;
    unsigned link = tk_link_new();
    me->context = (tk_context){.key = job.key};
    me->node = job.node;
    me->site = NULL;
    TK_TELL(TK_MOMENT_BEGIN, link, NULL, "%s", job.name);
    {
        TK_CONTROLLED_SCOPE;
        job.callback(job.context);
    }
    TK_TELL(TK_MOMENT_END, link, NULL, "%s", "");
    me->context = own;
    me->node = 0;
}

void tk_sim_later_at(tk_test *t, const char *name, tk_time shortest, tk_time longest,
                     void (*callback)(void *context), void *context) {
    TK_SIM_FUNCTION(t, );
    if (!callback || shortest < 0 || longest < shortest)
        tk_fail_at(t, t->origin, "tk_sim_later needs a callback, and delays with 0 <= shortest <= longest");
    /* Few values, so that two often fall due at once. */
    tk_time delay = shortest + (tk_time)((double)(longest - shortest) * (double)tk_draw_delay(8) / 8);
    uint64_t slowness = tk_fault_draw(TK_CHAOS_LATENCY, 8);
    if (slowness) {
        TK_TELL(TK_MOMENT_FAULT, 0, NULL, "%s is %d ms late", name, 1 << slowness);
        delay += TK_MILLISECONDS(1 << slowness);
    }
    tk_node node = tk_sched.running->node;
    completion *job = tk_own_alloc(sizeof *job, 0);
    *job = (completion){name, callback, context, node, tk_world.nodes[node].incarnation, tk_key_new()};
    tk_timer_after_at(t, t->origin, delay, complete, job);
}
