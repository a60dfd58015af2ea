/* The life of a test, for runners, and the account of it that checks keep. */
#ifndef TK_CORE_TEST_H
#define TK_CORE_TEST_H

#include "core/arena.h"
#include "core/clock.h"
#include "core/text.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <testkit/random.h>
#include <testkit/test.h>

typedef void tk_test_body(tk_test *t, const void *context);

/* What a simulation does in the test's place. */
typedef struct tk_driver {
    void (*stop)(tk_test *t); /* the test has failed or been skipped, on any thread; it does not return */
    void (*sleep)(tk_test *t, tk_time duration);
    void (*on_timer)(tk_test *t); /* one has been started */
} tk_driver;

struct tk_test {
    char *name;
    uint64_t seed;    /* what TESTKIT_SEED must be to repeat this run */
    tk_origin origin; /* what a crash or a hang is blamed on; `file` may be NULL */
    tk_random random;
    pthread_t thread;
    jmp_buf *stop; /* where a failure on `thread` goes; NULL outside tk_test_execute */

    pthread_mutex_t lock; /* guards the next seven */
    tk_verdict verdict;
    bool waived;      /* skipped because the user switched it off, which a strict run accepts */
    tk_text messages; /* each failure, or the reason for the skip, as whole lines */
    tk_arena arena;
    tk_arena lasting; /* blocks that outlive every clean-up */
    tk_timers timers;
    bool pinned; /* see tk_test_pin */

    _Atomic int64_t now; /* the virtual clock; written under `lock` */
    tk_test *outer;      /* the test that was current when this one began */
    tk_test *parent;     /* the test whose tk_rejects runs this one, or NULL */
    atomic_uint failures;
    unsigned searches;       /* how many tk_for_all it has begun */
    uint64_t runs;           /* how many its simulations have made */
    unsigned benches;        /* how many benchmarks it has begun */
    bool is_benchmark;       /* its stubs are in bench mode */
    atomic_bool drew_random; /* so a failure names the seed */

    /* Written by the test's thread only, and never while the subject runs, so that a signal handler or a
     * watchdog can print them as they stand. */
    tk_text journal; /* the calls so far; the last line lacks its newline while that call is running */
    tk_text hints;   /* whole lines that help to read any failure of this test */

    const struct tk_driver *driver; /* in a simulated run; otherwise NULL */

    atomic_uint progress;    /* a watchdog calls it a hang when this stands still */
    atomic_bool *progressed; /* in a fork, where its parent looks for that; otherwise NULL */
};

/* Reads TESTKIT_SEED: a number, `random`, or unset for zero. False if it is anything else. */
bool tk_seed_from_environment(uint64_t *seed);

/* The duration in this variable, or zero. A malformed one fails the test. */
tk_time tk_duration_setting(tk_test *t, const char *name);

/* The calling thread becomes the test's own. */
tk_test *tk_test_new(const char *name, uint64_t seed);

/* The innermost test that has begun and not finished in this process, or NULL. */
tk_test *tk_test_current(void);

/* Runs `body` until it returns, fails or skips. Calls may nest. False if it was cut short. */
bool tk_test_execute(tk_test *t, tk_test_body *body, const void *context);

/* tk_test_execute for a function of the user's. */
bool tk_test_call(tk_test *t, void (*body)(tk_test *t, void *context), void *context);

/* Ends what the test acquired since tk_test_mark gave `mark`. A clean-up may fail the test. */
size_t tk_test_mark(tk_test *t);
void tk_test_unwind(tk_test *t, size_t mark);

/* Removes all that is in a directory from tk_tmpdir. */
void tk_tmpdir_empty(const char *path);

/* Runs all clean-ups; the verdict is final afterwards. Safe after a foreign longjmp out of the body. */
void tk_test_finish(tk_test *t);

/* Appends the messages and, after a failure, the journal and the hints. */
void tk_test_report(const tk_test *t, tk_text *into);

/* tk_test_finish, then tk_test_report, while other threads may still fail the test. */
tk_verdict tk_test_conclude(tk_test *t, tk_text *report);

void tk_test_free(tk_test *t);

/* A thread that cannot be stopped may still use the test, so neither that nor its blocks will be freed. */
void tk_test_pin(tk_test *t);

/* Fails the test with `text`, frees that, and stops as tk_test_stop does. False, as a failed assertion is. */
bool tk_test_fail_with(tk_test *t, tk_origin origin, tk_text *text);

/* Fails the test and goes on. */
void tk_test_record(tk_test *t, tk_origin origin, const char *format, ...) TK_PRINTF(3, 4);

/* Leaves the body if this is the test's thread; otherwise returns. */
void tk_test_stop(tk_test *t);

/* Adds a line to the hints, unless it is there already. */
void tk_test_hint(tk_test *t, const char *format, ...) TK_PRINTF(2, 3);

static inline void tk_test_progress(tk_test *t) {
    for (; t; t = t->parent) {
        atomic_fetch_add_explicit(&t->progress, 1, memory_order_relaxed);
        if (t->progressed) atomic_store_explicit(t->progressed, true, memory_order_relaxed);
    }
}

#endif
