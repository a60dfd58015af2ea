/* The test's virtual clock, which moves only when it is told to, and its timers. All is for any thread. */
#ifndef TESTKIT_CLOCK_H
#define TESTKIT_CLOCK_H

#include <stdint.h>
#include <testkit/test.h>

/* Nanoseconds: a duration, or a moment counted from 1970-01-01 00:00:00 UTC. */
typedef int64_t tk_time;

/* `n` may have a fraction: TK_SECONDS(1.5). */
#define TK_MICROSECONDS(n) ((tk_time)((n)*INT64_C(1000)))
#define TK_MILLISECONDS(n) ((tk_time)((n)*INT64_C(1000000)))
#define TK_SECONDS(n) ((tk_time)((n)*INT64_C(1000000000)))
#define TK_MINUTES(n) ((tk_time)((n)*INT64_C(60000000000)))
#define TK_HOURS(n) ((tk_time)((n)*INT64_C(3600000000000)))

/* Where every test's clock starts: 2020-01-01 00:00:00 UTC. */
#define TK_EPOCH TK_SECONDS(1577836800)

tk_time tk_clock_now(tk_test *t);

/* tk_clock_now, for code that takes a `now` callback and a context: the context is the tk_test. */
tk_time tk_clock_source(void *test);

/* Moves the clock on, and fires the timers that fall due: the earliest first, and those due together in the
 * order in which they were made. A negative duration fails the test. */
#define tk_clock_advance(t, duration) tk_clock_advance_at(t, TK_HERE, duration)
void(tk_clock_advance)(tk_test *t, tk_time duration);
void tk_clock_advance_at(tk_test *t, tk_origin origin, tk_time duration);

/* The test owns its timers. */
typedef struct tk_timer tk_timer;

/* Calls `callback(context)` once after `delay`, or each time `period` has passed. It runs on the thread that
 * advances the clock, sees the time at which it was due, and may use the clock and any timer. An
 * advance from a callback counts from that time. */
#define tk_timer_after(t, delay, callback, context) tk_timer_after_at(t, TK_HERE, delay, callback, context)
#define tk_timer_every(t, period, callback, context) tk_timer_every_at(t, TK_HERE, period, callback, context)
tk_timer *tk_timer_after_at(tk_test *t, tk_origin origin, tk_time delay, void (*callback)(void *context),
                            void *context);
tk_timer *tk_timer_every_at(tk_test *t, tk_origin origin, tk_time period, void (*callback)(void *context),
                            void *context);

/* True if the timer was still to fire. */
_Bool tk_timer_cancel(tk_timer *timer);

/* Strict C99 has no struct timespec, so <time.h> is left to the caller. */
struct timespec;
struct timespec tk_time_to_timespec(tk_time value);
tk_time tk_time_from_timespec(const struct timespec *value);

#endif
