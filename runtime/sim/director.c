/* tk_sim_run: the time of faults, the healing, and the invariants. */
#include "sim/world.h"

#include <limits.h>

enum { MOST_INVARIANTS = 64 };

typedef struct {
    tk_origin origin;
    const char *name;
    bool (*holds)(tk_test *t, void *context);
    void *context;
} invariant;

static invariant invariants[MOST_INVARIANTS];
static size_t invariant_count;
static bool is_idle; /* the director waits in its own loop, and not in the user's code */

void tk_sim_add_invariant(tk_test *t, tk_origin origin, const char *name,
                          bool (*holds)(tk_test *t, void *context), void *context) {
    TK_SIM_FUNCTION(t, );
    if (!holds) tk_fail_at(t, origin, "an invariant needs a function");
    if (invariant_count == MOST_INVARIANTS)
        tk_fail_at(t, origin, "a run may have %d invariants", MOST_INVARIANTS);
    invariants[invariant_count++] = (invariant){origin, name, holds, context};
}

static bool is_at_rest(void) {
    for (size_t i = 0; i < tk_sched.live_count; i++)
        if (tk_sched.live[i]->held_count && tk_sched.live[i] != tk_sched.running) return false;
    return tk_others_wait();
}

/* They leave no events, and take no time. */
static void check_invariants(void) {
    if (!invariant_count || !is_at_rest()) return;
    tk_sched.running->unswitchable++;
    for (const invariant *each = invariants; each < invariants + invariant_count; each++) {
        TK_CONTROLLED_SCOPE;
        if (!each->holds(tk_sched.t, each->context))
            tk_fail_at(tk_sched.t, each->origin, "the invariant %s does not hold", each->name);
    }
    tk_sched.running->unswitchable--;
}

void tk_director_wake(void) {
    if (is_idle && tk_world.director->state == TK_THREAD_WAITING) tk_wake(tk_world.director);
}

static void rest(tk_time deadline, bool until_lull) {
    tk_thread *me = tk_sched.running;
    me->call = "tk_sim_run";
    is_idle = true;
    if (until_lull)
        tk_await_lull(deadline);
    else
        tk_await((tk_wait){&is_idle, deadline, .is_unnamed = true});
    is_idle = false;
    check_invariants();
}

void tk_sim_run(tk_test *t, tk_time settle) {
    TK_SIM_FUNCTION(t, );
    tk_thread *me = tk_sched.running;
    if (me->number || tk_world.director) tk_fail_at(t, t->origin, "only the body itself may call tk_sim_run");
    if (settle < 0) tk_fail_at(t, t->origin, "the time to settle cannot be negative");
    tk_world.director = me;
    unsigned spared = me->spared;
    me->spared = UINT_MAX;
    tk_sched.has_faults = tk_sched.may_stall = true;
    tk_workloads_start(settle);
    while (!tk_workloads_are_done()) {
        rest(tk_nemesis_next(), invariant_count);
        tk_nemesis_act();
    }
    tk_sched.has_faults = tk_sched.may_stall = false;
    tk_nemesis_heal();
    me->site = NULL;
    TK_TELL(TK_MOMENT_NOTE, 0, NULL, "the workloads have ended%s",
            tk_sched.plan.chaos ? ", and so have the faults" : "");
    tk_time deadline = tk_deadline_after(settle);
    while (t->now < deadline && (!tk_others_wait() || tk_next_deadline() != TK_FOREVER)) rest(deadline, true);
    if (!tk_others_wait()) rest(tk_deadline_after(TK_MILLISECONDS(1)), true);
    check_invariants();
    me->spared = spared;
    tk_world.director = NULL;
}
