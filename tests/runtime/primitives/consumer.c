/* Uses every macro of the primitives, without Criterion and with a `bool` of its own. */
#if __STDC_VERSION__ < 202311L && !(__STDC_VERSION__ > 201710L && (__GNUC__ >= 13 || __clang_major__ >= 15))
typedef enum { false, true } bool;
#endif

#include "user.h"

#include <testkit/primitives.h>

struct Opaque;

typedef struct Label {
    char text[8];
    unsigned flag : 1;
} Label;

static Label label(void) { return (Label){"ann", 1}; }

static const char *name_of(Reply reply) { return reply == REPLY_OK ? "ok" : "busy"; }

static void tick(void *ticks) { ++*(int *)ticks; }

static _Bool ticked(void *ticks) { return *(int *)ticks > 0; }

static void work(tk_test *t, unsigned index, void *context) {
    tk_less(t, index, 4);
    tk_null(t, context);
    tk_clock_advance(t, 1);
    (void)tk_timer_cancel(tk_timer_after(t, TK_HOURS(1), tick, tk_alloc(t, sizeof(int))));
}

static void fail_on_threads(tk_test *t, void *context) {
    tk_concurrently(t, work, .threads = 8, .context = context);
}

static void assertions(tk_test *t, struct Opaque *opaque) {
    const User user = {"ann", {1}};
    const volatile unsigned short port = 80;
    bool yes = true;
    int count = 0;
    tk_equal(t, label().text, "ann", "with %d %s", 2, "arguments");
    tk_equal(t, label().flag, yes);
    tk_equal(t, count++, 0);
    tk_equal(t, opaque, opaque);
    tk_not_equal(t, name_of, NULL, "a plain message");
    tk_at_most(t, -1, port);
    tk_at_least(t, 1.5F, 1);
    tk_greater(t, sizeof user, 0);
    tk_near(t, 1, 1.1, 0.2);
    tk_true(t, yes);
    tk_false(t, opaque);
    tk_not_null(t, &user);
    tk_contains(t, user.name, "nn");
    tk_equal_bytes(t, user.name, 3, "ann", 3);
    tk_equal_as(t, User, user, ((User){user.name, {count}}));
    tk_equal_as(t, Reply, (Reply)0, REPLY_OK);
    tk_equal_status(t, count, 1);
    tk_equal_status_as(t, Reply, 0, REPLY_OK);
    tk_equal_status_by(t, name_of, REPLY_OK, REPLY_OK);
    tk_that(t, port, tk_is(80), tk_is_not(count++));
    tk_that(t, user.name, tk_has("a"), tk_is_less("b"));
}

static void body(tk_test *t, void *ticks) {
    assertions(t, NULL);
    tk_forbid_thread_leaks(t, TK_MINUTES(1));
    tk_timer_every(t, TK_SECONDS(1), tick, ticks);
    tk_clock_advance(t, TK_SECONDS(1));
    tk_eventually(t, 0, ticked, ticks);
    tk_concurrently(t, work, .threads = 4);
    tk_rejects(t, fail_on_threads, NULL, "got 7, want less than 4");
    tk_equal(t, tk_read_file(t, tk_write_file(t, tk_path(t, tk_tmpdir(t), "a"), "b"), NULL), "b");
    tk_golden(t, "golden/user.txt", "name: ann\nzip: 1\n");
}

int main(void) {
    int ticks = 0;
    return tk_run("consumer", body, &ticks, NULL) != TK_PASSED;
}
