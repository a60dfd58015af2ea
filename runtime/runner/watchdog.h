/* A thread that notices when a counter stands still. */
#ifndef TK_RUNNER_WATCHDOG_H
#define TK_RUNNER_WATCHDOG_H

#include <stdatomic.h>

/* Calls `expired`, on its own thread, after `limit` seconds without progress. */
void tk_watchdog_start(double limit, void (*expired)(void));

/* Starts the wait again. From now on a change of this counter is progress; with NULL, nothing is. */
void tk_watchdog_follow(const atomic_uint *progress);

/* Returns at once, with the thread gone. Does nothing if there is none. */
void tk_watchdog_stop(void);

#endif
