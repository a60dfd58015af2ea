/* The examples of docs/primitives.md. */
#include "user.h"

#include <errno.h>
#include <stdatomic.h>
#include <testkit/criterion.h>

static int load_user(const char *name, User *user) {
    *user = (User){name, {1}};
    return *name ? 0 : -EINVAL;
}

TK_TEST(users, load) {
    User user, ann = {.name = "ann", .address.zip = 1};
    tk_equal_status(t, load_user("", &user), -EINVAL);
    tk_equal_status(t, load_user("ann", &user), 0, "loading %s", "ann");
    tk_equal_as(t, User, user, ann);
    tk_that(t, user.address.zip, tk_is_at_least(1), tk_is_less(100000));
}

static void count(void *ticks) { ++*(int *)ticks; }

TK_TEST(heartbeat, ticks_each_second) {
    int ticks = 0;
    tk_timer_every(t, TK_SECONDS(1), count, &ticks);
    tk_clock_advance(t, TK_MINUTES(1));
    tk_equal(t, ticks, 60);
}

static void increment(tk_test *t, unsigned index, void *counter) {
    tk_less(t, atomic_fetch_add((atomic_int *)counter, 1), 8, "worker %u", index);
}

TK_TEST(counter, counts_every_thread) {
    atomic_int counter = 0;
    tk_forbid_thread_leaks(t, TK_SECONDS(5));
    tk_concurrently(t, increment, .threads = 8, .context = &counter);
    tk_equal(t, counter, 8);
}

TK_TEST(users, file) {
    const char *path = tk_write_file(t, tk_path(t, tk_tmpdir(t), "users/ann"), "name: ann\nzip: 1\n");
    tk_golden(t, "golden/user.txt", tk_read_file(t, path, NULL));
}
