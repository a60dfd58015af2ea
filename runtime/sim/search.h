/* The search for a failing run: for tk_explore and tk_simulate, and for the generated checks. */
#ifndef TK_SIM_SEARCH_H
#define TK_SIM_SEARCH_H

#include "core/test.h"

enum { TK_USUAL_RUNS = 2000, TK_USUAL_SIM_SECONDS = 10 };

typedef struct tk_system {
    tk_test_body *body; /* it starts as the runtime's work, on the run's first thread */
    const void *context;
    tk_origin origin;
    const char *part; /* tells its files from those of the test's other searches; may be NULL */
    unsigned chaos, runs;
    tk_time time_limit; /* at which it stops short of `runs`; zero is never */
    tk_time budget, patience;
    const char *replay;
    bool is_program; /* faults strike and time may pass throughout, and it may end by exit(0) */
    bool is_extra;   /* another search follows, so one that cannot be simulated is no reason to skip */
} tk_system;

/* Replays the saved reproducer, and then searches. Prints what was covered, or fails or skips the test. */
void tk_system_search(tk_test *t, const tk_system *system);

/* In the process of a run, its test; otherwise NULL. */
tk_test *tk_simulated_test(void);

#endif
