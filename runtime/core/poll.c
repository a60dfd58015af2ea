/* Polls a condition until a deadline in real time. */
#include "core/own.h"
#include "core/test.h"

#include <testkit/poll.h>
#include <time.h>

static const tk_time FIRST_PAUSE = TK_MICROSECONDS(20), LONGEST_PAUSE = TK_MILLISECONDS(5);

static bool holds(bool (*condition)(void *context), void *context) {
    TK_USER_SCOPE;
    return condition(context);
}

bool tk_poll(tk_test *t, tk_time timeout, bool (*condition)(void *context), void *context) {
    TK_RUNTIME_SCOPE;
    if (!condition) {
        tk_fail_at(t, t->origin, "tk_poll has no condition to wait for");
        return false;
    }
    tk_time start = tk_monotonic_now();
    for (tk_time pause = FIRST_PAUSE;; pause = 2 * pause < LONGEST_PAUSE ? 2 * pause : LONGEST_PAUSE) {
        /* Read first, so that a thread that was kept off the processor still looks once more. */
        bool late = tk_monotonic_now() - start >= timeout;
        if (holds(condition, context)) return true;
        if (late) return false;
        tk_test_progress(t);
        struct timespec length = tk_time_to_timespec(pause);
        nanosleep(&length, NULL);
    }
}

bool tk_eventually_at(tk_test *t, tk_origin origin, tk_time timeout, bool (*condition)(void *context),
                      void *context, const char *description) {
    if (!condition) {
        tk_fail_at(t, origin, "there is no condition to wait for");
        return false;
    }
    if (tk_poll(t, timeout, condition, context)) return true;
    tk_text text = {0};
    tk_text_format(&text, "%s: still false after ", description);
    tk_duration_print(timeout, &text);
    return tk_test_fail_with(t, origin, &text);
}
