/* Runs a system once, in a process of its own, and watches it from outside. */
#ifndef TK_SIM_WATCHER_H
#define TK_SIM_WATCHER_H

#include "sched/sched.h"
#include "sim/search.h"

typedef struct tk_watcher {
    tk_test *t;
    const tk_system *system;
    tk_run_record *record; /* of the last run */
    struct tk_lore *lore;
    const char *temporary;
    tk_time patience; /* zero is for ever */
    bool shows_output;
} tk_watcher;

/* Until the test ends it, the C library's functions take their detours, and Ctrl-C is caught. */
tk_watcher tk_watcher_new(tk_test *t, const tk_system *system);

/* The plan's decisions need not be sorted, and must not be the record's own. */
tk_ending tk_watcher_run(tk_watcher *watcher, tk_run_plan plan);

/* Room for the decisions of any run. */
tk_decisions tk_decisions_new(tk_test *t);
void tk_decisions_copy(tk_decisions *to, tk_decisions from);

/* body.c. The routine of a run's first thread, which is given the system. */
void *tk_system_main(void *given);

#endif
