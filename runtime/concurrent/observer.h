/* Watches the calls of a generated check in a simulated run: it traces them, lets only such faults strike as
 * the method may report, and excuses a failure that a fault has caused. */
#ifndef TK_CONCURRENT_OBSERVER_H
#define TK_CONCURRENT_OBSERVER_H

#include "suite/checks.h"

/* It lasts until the run ends. An excused call has the status `nomem`, which every model accepts. */
void tk_observer_begin(const tk_trial *trial, bool fails_allocations);

/* Of the last call that this thread has made, in the trace. */
unsigned tk_observer_link(void);
unsigned tk_observer_lane(void);

#endif
