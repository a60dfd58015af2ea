/* The state of a test's timers, and times as the runtime reads and prints them. */
#ifndef TK_CORE_CLOCK_H
#define TK_CORE_CLOCK_H

#include "core/text.h"

#include <stdbool.h>
#include <testkit/clock.h>

typedef struct tk_timers {
    tk_timer **pending; /* a binary heap, the next to fire first; cancelled ones stay until they are due */
    size_t count, capacity;
    uint64_t made;
    tk_time target; /* where the clock stands once every advance under way has ended */
} tk_timers;

/* Puts the virtual clock back to its epoch, and ends every timer. */
void tk_clock_restart(tk_test *t);

/* For whoever moves the clock by other means: when the next timer may be due, or INT64_MAX; and firing one
 * that is due, which is false if there is none. */
tk_time tk_timers_next(const tk_test *t);
bool tk_timers_fire_next(tk_test *t);

/* How long the runner lets a test stand still; zero is for ever. */
tk_time tk_hang_limit(void);
void tk_hang_limit_set(tk_time limit);

/* Real time, from an arbitrary start. */
tk_time tk_monotonic_now(void);

/* In the largest unit that divides it: "250 ms". */
void tk_duration_print(tk_time duration, tk_text *into);

#endif
