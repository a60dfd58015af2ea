/* The search for a failing case: for tk_for_all, and for the generated models. */
#ifndef TK_ENGINE_SEARCH_H
#define TK_ENGINE_SEARCH_H

#include "engine/coverage.h"
#include "engine/stream.h"

enum { TK_USUAL_CASES = 400, TK_USUAL_STEPS = 4000 };

typedef struct tk_property {
    void (*body)(tk_stream *stream, const void *context);
    const void *context;
    tk_origin origin;
    const char *part; /* tells its reproducer from those of the test's other searches; may be NULL */
    size_t cases, steps;
    tk_time time_limit; /* at which it stops short of `cases`; zero is never */
    tk_time patience;   /* for a case that stands still; zero is the runner's limit */
    bool is_uniform;    /* every case has all the steps */
    /* An exhaustive search has an alphabet. Without a depth, it goes as deep as `cases` cases allow. */
    unsigned depth, alphabet;
    bool watches_leaks;
    const char *corpus; /* if set, the cases are the files of this corpus, and none is invented */
    bool is_raw;        /* those files are plain bytes, for tk_draw_raw */
    /* If set, is told of the shrunk failure, and may leave more beside the reproducer at `stem`. */
    void (*on_failure)(tk_test *t, const struct tk_property *property, const tk_tape *tape, const char *stem);
} tk_property;

/* Replays the saved reproducer, and then searches. Prints what was covered, or fails the test. */
void tk_search_run(tk_test *t, const tk_property *property);

/* Runs one case in this process, and leaves its verdict and its journal in the test. */
void tk_search_replay(tk_test *t, const tk_property *property, const tk_tape *tape);

/* TESTKIT_BUDGET, or zero. A malformed one fails the test. */
tk_time tk_search_budget(tk_test *t);

/* The rest is shared by the engine's parts. */

typedef struct tk_case_setup {
    const tk_tape *given; /* or else the next four */
    uint64_t seed;
    tk_odometer *odometer;
    size_t length;
    tk_time deadline;
    bool narrates;
    bool is_batched; /* the caller looks for leaked descriptors */
} tk_case_setup;

/* What a running case shows to the process that waits for it. */
typedef struct tk_window {
    tk_tape made;
    atomic_uint pulse;
    size_t actions; /* the most that a step could choose from */
    tk_coverage coverage;
} tk_window;

tk_window *tk_window_new(tk_test *t, const tk_property *property);
tk_tape tk_tape_new(tk_test *t, size_t capacity); /* in shared memory */

/* Runs one case and its clean-ups in this process. The test is left failed or skipped if the case was. */
tk_failure tk_case_run(tk_test *t, const tk_property *property, tk_window *window, tk_case_setup setup);

/* Which cases a search runs. */
typedef struct tk_schedule {
    uint64_t seed;
    tk_time budget;
    uint64_t shard, shards;
    size_t cases, longest; /* if set, it is a brief search of so many short cases */
} tk_schedule;

tk_schedule tk_schedule_read(tk_test *t);

/* Runs them in this process, up to the first failure. */
tk_failure tk_schedule_run(tk_test *t, const tk_property *property, tk_window *window, tk_schedule schedule);

const char *tk_failure_name(tk_failure failure);

#endif
