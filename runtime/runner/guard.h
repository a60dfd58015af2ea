/* Turns whatever ends a test from outside (a fatal signal, a hang, exit(), a sanitizer) into one report.
 * A process has one guard, and runs one test under it. */
#ifndef TK_RUNNER_GUARD_H
#define TK_RUNNER_GUARD_H

#include "core/test.h"

/* May be called in a signal handler, on any thread, with the heap in ruins. */
typedef void tk_guard_listener(const char *report);

typedef struct tk_guard_settings {
    tk_origin origin;    /* blamed while no tk_test is watched */
    double limit;        /* seconds; zero is none */
    bool limit_is_total; /* otherwise the watched test's progress starts it again */
    int expected_signal; /* left alone */
    /* Hears of the failure; the process then ends with the status that `status` gives, or 1. */
    tk_guard_listener *failed;
    int (*status)(void);
    /* If set, hears of exit() in place of `failed`, and the exit goes on. */
    tk_guard_listener *exited;
} tk_guard_settings;

/* Call it on the test's thread. */
void tk_guard_arm(tk_guard_settings wanted);

/* Names the test whose origin, journal and hints a report shows; NULL for none. */
void tk_guard_watch(tk_test *t);

/* From now on the process may exit. The rest of the guard stays up while it does. */
void tk_guard_allow_exit(void);

void tk_guard_disarm(void);

/* For the guard's own parts. Reports the cause, marks the running call with `mark`, and ends the process.
 * Returns only if this process has no armed guard. */
void tk_guard_trip(const char *mark, const char *format, ...) TK_PRINTF(2, 3);

/* Likewise, for a call of a function that ends the process at once. */
void tk_guard_notice_exit(const char *function, int status);

#endif
