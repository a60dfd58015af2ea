/* Waiting, in real time, for what another thread or process does. */
#ifndef TESTKIT_POLL_H
#define TESTKIT_POLL_H

#include <testkit/clock.h>

/* Calls `condition(context)` until it is true, with short pauses, and at least once. False once `timeout` has
 * passed. */
_Bool tk_poll(tk_test *t, tk_time timeout, _Bool (*condition)(void *context), void *context);

/* tk_poll as an assertion: the test fails at the deadline. */
#define tk_eventually(t, timeout, condition, context) \
    tk_eventually_at(t, TK_HERE, timeout, condition, context, #condition)
_Bool tk_eventually_at(tk_test *t, tk_origin origin, tk_time timeout, _Bool (*condition)(void *context),
                       void *context, const char *description);

#endif
