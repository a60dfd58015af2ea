/* What a run has beside its threads: nodes, their network, workloads and faults. */
#ifndef TK_SIM_WORLD_H
#define TK_SIM_WORLD_H

#include "sched/sched.h"

typedef struct tk_letter tk_letter;

typedef struct tk_host {
    void (*start)(tk_test *t, void *context); /* NULL for one that never crashes */
    void *context;
    unsigned lane, incarnation;
    uint64_t key;
    bool is_down, has_started;
    tk_letter *inbox;                    /* by arrival */
    tk_time last_arrival[TK_MOST_NODES]; /* from each other node */
    unsigned cuts[TK_MOST_NODES];        /* how many partitions lie between that node and this one */
} tk_host;

extern struct tk_world {
    tk_host nodes[TK_MOST_NODES];
    unsigned node_count;
    tk_thread *director; /* the body's thread, while it is in tk_sim_run */
} tk_world;

static inline const char *tk_node_name(tk_node node) {
    return tk_sched.record->lanes[tk_world.nodes[node].lane];
}

/* Opens a public function. Outside a run, it fails the test and returns the rest. */
#define TK_SIM_FUNCTION(t, ...)                                                                 \
    if (!tk_is_controlled) {                                                                    \
        tk_fail_at(t, (t)->origin, "%s needs a thread of tk_simulate or tk_explore", __func__); \
        return __VA_ARGS__;                                                                     \
    }                                                                                           \
    TK_SCHEDULER_SCOPE(__func__)

/* All that follows is for the running thread, within TK_SCHEDULER_SCOPE. */

/* nodes.c */
tk_node tk_node_add(const char *name, void (*start)(tk_test *t, void *context), void *context);
void tk_node_check(tk_node node); /* fails the test if there is no such node */
void tk_node_spawn(tk_node node, unsigned lane, uint64_t key, void *(*routine)(void *), void *argument);
bool tk_node_can_crash(tk_node node);
void tk_node_crash(tk_node node, bool loses_power); /* it does not return on a thread of that node */
void tk_node_restart(tk_node node);
void tk_node_freeze(tk_node node);

/* draws.c. Shrinking keeps the first kind if it can, and draws the second afresh. */
uint64_t tk_draw_up_to(uint64_t most);
uint64_t tk_draw_delay(uint64_t most);

/* network.c. Drops the messages that have arrived. */
void tk_inbox_clear(tk_node node);

/* timers.c */
void tk_timers_attend(tk_test *t);
void tk_timers_freeze(void);

/* workloads.c */
void tk_workloads_start(tk_time settle);
void tk_workloads_resume(tk_node node);
bool tk_workloads_are_done(void);

/* nemesis.c. Faults that last are planned as an operation begins, and the director begins and ends them. */
void tk_nemesis_plan(tk_time usual_pause);
tk_time tk_nemesis_next(void);
void tk_nemesis_act(void);
void tk_nemesis_heal(void);
/* The caller's node may crash or lose power here, between two of its effects on the world. */
void tk_crash_point(void);

/* director.c */
void tk_director_wake(void);

/* stubs.c */
void tk_stubs_watch(void);

#endif
