/* The virtual clock, its timers, and polling. */
#include "core/own.h"
#include "outcome.h"

#include <stdatomic.h>
#include <time.h>

static tk_test *test;
static tk_timer *timer;
static atomic_int ticks;

static void tick(void *unused) {
    (void)unused;
    ticks += !tk_inside_runtime;
}

typedef struct alarm {
    tk_time delay;
    bool cancelled;
    int fired;
} alarm_state;

static const alarm_state *previous;

static void ring(void *given) {
    alarm_state *self = given;
    tk_equal(test, tk_clock_now(test), TK_EPOCH + self->delay);
    tk_true(test, !previous || previous->delay < self->delay ||
                      (previous->delay == self->delay && previous < self));
    previous = self;
    self->fired++;
}

TK_TEST(clock, fires_by_time_and_then_by_age) {
    enum { COUNT = 500 };
    tk_random *random = tk_test_random(test = t);
    alarm_state *alarms = tk_alloc(t, COUNT * sizeof *alarms);
    for (alarm_state *next = alarms; next < alarms + COUNT; next++) {
        next->delay = (tk_time)tk_random_between(random, 0, 100);
        timer = tk_timer_after(t, next->delay, ring, next);
        next->cancelled = tk_random_chance(random, 0.2) && tk_timer_cancel(timer);
    }
    while (tk_clock_source(t) < TK_EPOCH + 100) tk_clock_advance(t, (tk_time)tk_random_between(random, 0, 9));
    for (int index = 0; index < COUNT; index++) tk_equal(t, alarms[index].fired, !alarms[index].cancelled);
    tk_false(t, tk_timer_cancel(timer));
}

static void tick_thrice(void *unused) {
    tick(unused);
    if (ticks == 3) tk_true(test, tk_timer_cancel(timer));
}

TK_TEST(clock, a_periodic_timer_can_cancel_itself) {
    timer = tk_timer_every(test = t, TK_SECONDS(1), tick_thrice, NULL);
    tk_clock_advance(t, TK_SECONDS(2.5));
    tk_equal(t, ticks, 2);
    tk_clock_advance(t, TK_HOURS(1));
    tk_equal(t, ticks, 3);
}

static void add_and_advance(void *t) {
    tk_timer_after(t, 1, tick, NULL);
    tk_timer_after(t, 5, tick, NULL);
    tk_clock_advance(t, 2);
    tk_equal(t, tk_clock_now(t) - TK_EPOCH, 5);
    tk_equal(t, ticks, 1);
}

TK_TEST(clock, a_callback_adds_timers_and_advances) {
    tk_timer_after(t, 3, add_and_advance, t);
    tk_clock_advance(t, 10);
    tk_equal(t, tk_clock_now(t) - TK_EPOCH, 10);
    tk_equal(t, ticks, 2);
}

static void advance_often(tk_test *t, unsigned index, void *context) {
    (void)index, (void)context;
    for (int round = 0; round < 1000; round++) tk_clock_advance(t, 3);
}

TK_TEST(clock, advances_from_many_threads_add_up) {
    tk_timer_every(t, 2, tick, NULL);
    tk_concurrently(t, advance_often, .threads = 4);
    tk_equal(t, tk_clock_now(t) - TK_EPOCH, 12000);
    tk_equal(t, ticks, 6000);
}

TK_TEST(clock, stops_at_the_end_of_time) {
    tk_timer_every(t, INT64_MAX / 2, tick, NULL);
    tk_clock_advance(t, INT64_MAX);
    tk_equal(t, tk_clock_now(t), INT64_MAX);
    tk_equal(t, ticks, 1);
}

TK_TEST(clock, converts_to_timespec_and_back) {
    struct timespec before = tk_time_to_timespec(-TK_MILLISECONDS(250));
    tk_equal(t, before.tv_sec, -1);
    tk_equal(t, before.tv_nsec, 750000000);
    tk_equal(t, tk_time_from_timespec(&before), -TK_MICROSECONDS(250000));
    tk_equal(t, tk_time_to_timespec(TK_EPOCH + TK_MINUTES(1)).tv_sec, 1577836860);
}

static void advance_again(void *t) { tk_clock_advance(t, 2); }
static void add_again(void *t) { tk_timer_after(t, 0, add_again, t); }

static void advance_for_ever(tk_test *t, void *context) {
    (void)context;
    tk_timer_every(t, 1, advance_again, t);
    tk_clock_advance(t, 1);
}

static void add_for_ever(tk_test *t, void *context) {
    (void)context;
    add_again(t);
    tk_clock_advance(t, 0);
}

TK_TEST(clock, endless_timers_fail) {
    tk_rejects(t, advance_for_ever, NULL, "set each other off without end");
    tk_rejects(t, add_for_ever, NULL, "make each other without end");
}

static bool third_time(void *calls) { return ++*(int *)calls >= 3 && !tk_inside_runtime; }

static bool never(void *unused) { return unused; }

TK_TEST(poll, ends_with_the_condition_or_the_deadline) {
    int calls = 0;
    tk_false(t, tk_poll(t, 0, third_time, &calls));
    tk_equal(t, calls, 1);
    tk_eventually(t, TK_MINUTES(1), third_time, &calls);
    tk_equal(t, calls, 3);
}

FAILS(eventually, "never: still false after 2 ms", tk_eventually(t, TK_MILLISECONDS(2), never, NULL))
FAILS(going_back, "the clock cannot go back: got -1 s", tk_clock_advance(t, -TK_SECONDS(1)))
FAILS(negative_delay, "a timer's delay cannot be negative: got -1 ns", tk_timer_after(t, -1, tick, NULL))
FAILS(no_period, "a timer's period must be positive: got 0 s", tk_timer_every(t, 0, tick, NULL))
FAILS(no_callback, "a timer needs a callback", tk_timer_after(t, 1, NULL, NULL))
FAILS(no_condition, "there is no condition to wait for", tk_eventually(t, 1, NULL, NULL))
