/* The virtual clock and its timers. */
#include "core/own.h"
#include "core/test.h"

enum { DEEPEST_CALLBACK = 200, LONGEST_CHAIN = 100000 };

struct tk_timer {
    tk_test *t;
    tk_time due, period; /* no period: it fires once */
    uint64_t number;
    unsigned chain; /* how many timers in a row have made this one without any delay */
    bool armed;
    void (*callback)(void *context);
    void *context;
};

typedef struct callback_state {
    const tk_test *t;
    tk_timer *timer;
    unsigned depth;
} callback_state;

/* The innermost callback that this thread is in. */
static _Thread_local callback_state firing;

static tk_time saturating_sum(tk_time moment, tk_time duration) {
    return duration > INT64_MAX - moment ? INT64_MAX : moment + duration;
}

static bool precedes(const tk_timer *left, const tk_timer *right) {
    return left->due != right->due ? left->due < right->due : left->number < right->number;
}

static void push(tk_timers *timers, tk_timer *timer) {
    if (timers->count == timers->capacity) {
        timers->capacity = 2 * timers->capacity + 8;
        timers->pending = tk_own_resize(timers->pending, timers->capacity * sizeof(tk_timer *));
    }
    size_t at = timers->count++;
    for (; at && precedes(timer, timers->pending[(at - 1) / 2]); at = (at - 1) / 2)
        timers->pending[at] = timers->pending[(at - 1) / 2];
    timers->pending[at] = timer;
}

static tk_timer *pop(tk_timers *timers) {
    tk_timer **heap = timers->pending;
    tk_timer *first = heap[0];
    tk_timer *last = heap[--timers->count];
    size_t at = 0;
    for (size_t child = 1; child < timers->count; at = child, child = 2 * child + 1) {
        if (child + 1 < timers->count && precedes(heap[child + 1], heap[child])) child++;
        if (!precedes(heap[child], last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

/* Moves the clock to the next timer due by `until` and returns that, or moves it to `until`. */
static tk_timer *step(tk_test *t, tk_time until) {
    tk_timer *fired = NULL;
    pthread_mutex_lock(&t->lock);
    while (!fired && t->timers.count && t->timers.pending[0]->due <= until) {
        tk_timer *next = pop(&t->timers);
        if (next->armed) fired = next;
    }
    tk_time reached = fired ? fired->due : until;
    if (reached > t->now) t->now = reached;
    if (fired) {
        fired->armed = fired->period && !__builtin_add_overflow(fired->due, fired->period, &fired->due);
        if (fired->armed) push(&t->timers, fired);
    }
    pthread_mutex_unlock(&t->lock);
    return fired;
}

static void call_back(tk_test *t, const void *given) {
    TK_USER_SCOPE;
    (void)t;
    const tk_timer *timer = given;
    timer->callback(timer->context);
}

/* A failure in the callback stops here first, so that `firing` is put back. */
static void fire(tk_timer *timer) {
    tk_test *t = timer->t;
    callback_state outer = firing;
    firing = (callback_state){t, timer, outer.depth + 1};
    bool returned = true;
    if (pthread_equal(t->thread, pthread_self()))
        returned = tk_test_execute(t, call_back, timer);
    else
        call_back(t, timer);
    firing = outer;
    if (!returned) tk_test_stop(t);
}

static bool is_in_callback(const tk_test *t) { return firing.depth && firing.t == t; }

static void refuse(tk_test *t, tk_origin origin, const char *rule, tk_time duration) {
    tk_text text = {0};
    tk_text_format(&text, "%s: got ", rule);
    tk_duration_print(duration, &text);
    tk_test_fail_with(t, origin, &text);
}

/* The advances of several threads add up. One from a callback is time spent within the advance that fired it.
 */
void tk_clock_advance_at(tk_test *t, tk_origin origin, tk_time duration) {
    TK_RUNTIME_SCOPE;
    if (duration < 0) {
        refuse(t, origin, "the clock cannot go back", duration);
        return;
    }
    if (t->driver) {
        t->driver->sleep(t, duration);
        return;
    }
    if (is_in_callback(t) && firing.depth >= DEEPEST_CALLBACK) {
        tk_timer_cancel(firing.timer);
        tk_fail_at(t, origin, "timers and the advances in their callbacks set each other off without end");
        return;
    }
    pthread_mutex_lock(&t->lock);
    tk_time until = saturating_sum(is_in_callback(t) ? t->now : t->timers.target, duration);
    if (until > t->timers.target) t->timers.target = until;
    pthread_mutex_unlock(&t->lock);
    for (tk_timer *timer; (timer = step(t, until));) fire(timer);
}

void(tk_clock_advance)(tk_test *t, tk_time duration) { tk_clock_advance_at(t, t->origin, duration); }

tk_time tk_timers_next(const tk_test *t) { return t->timers.count ? t->timers.pending[0]->due : INT64_MAX; }

bool tk_timers_fire_next(tk_test *t) {
    TK_RUNTIME_SCOPE;
    tk_timer *timer = step(t, t->now);
    if (timer) fire(timer);
    return timer;
}

void tk_clock_restart(tk_test *t) {
    pthread_mutex_lock(&t->lock);
    while (t->timers.count) t->timers.pending[--t->timers.count]->armed = false;
    t->now = t->timers.target = TK_EPOCH;
    pthread_mutex_unlock(&t->lock);
}

tk_time tk_clock_now(tk_test *t) { return t->now; }

tk_time tk_clock_source(void *test) { return tk_clock_now(test); }

/* tk_test_free ends the timer, so that no clean-up can find it freed. */
static tk_timer *start(tk_origin origin, tk_time delay, tk_timer wanted) {
    TK_RUNTIME_SCOPE;
    tk_test *t = wanted.t;
    pthread_mutex_lock(&t->lock);
    tk_timer *timer = tk_arena_alloc(&t->lasting, sizeof *timer, 0);
    *timer = wanted;
    timer->armed = wanted.armed && wanted.callback;
    timer->due = saturating_sum(t->now, delay);
    timer->number = t->timers.made++;
    if (timer->armed) push(&t->timers, timer);
    pthread_mutex_unlock(&t->lock);
    if (!wanted.callback) tk_fail_at(t, origin, "a timer needs a callback");
    if (t->driver) t->driver->on_timer(t);
    return timer;
}

tk_timer *tk_timer_after_at(tk_test *t, tk_origin origin, tk_time delay, void (*callback)(void *context),
                            void *context) {
    if (delay < 0) refuse(t, origin, "a timer's delay cannot be negative", delay);
    unsigned chain = delay == 0 && is_in_callback(t) ? firing.timer->chain + 1 : 0;
    bool endless = chain > LONGEST_CHAIN;
    if (endless) tk_fail_at(t, origin, "timers without a delay make each other without end");
    return start(origin, delay,
                 (tk_timer){.t = t,
                            .chain = chain,
                            .armed = delay >= 0 && !endless,
                            .callback = callback,
                            .context = context});
}

tk_timer *tk_timer_every_at(tk_test *t, tk_origin origin, tk_time period, void (*callback)(void *context),
                            void *context) {
    if (period <= 0) refuse(t, origin, "a timer's period must be positive", period);
    return start(
        origin, period,
        (tk_timer){.t = t, .period = period, .armed = period > 0, .callback = callback, .context = context});
}

bool tk_timer_cancel(tk_timer *timer) {
    TK_RUNTIME_SCOPE;
    if (!timer) return false;
    pthread_mutex_lock(&timer->t->lock);
    bool was_armed = timer->armed;
    timer->armed = false;
    pthread_mutex_unlock(&timer->t->lock);
    return was_armed;
}
