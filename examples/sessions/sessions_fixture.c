/* What directives cannot say of a session store: when sessions expire, and which a revocation ends. */
#include "sessions.h"

#include <stdbool.h>
#include <testkit/assert.h>
#include <testkit/fixture.h>

static const Session ada = {.user = 1, .device = "laptop"}, grace = {.user = 2, .device = "phone"};

static Sessions *on_virtual_clock(tk_test *t, Sessions *store) {
    store->clock = (SessionClock){tk_clock_source, t};
    return store;
}

static bool is_live(tk_test *t, Sessions *store, const char *token) {
    Session found;
    int status = store->find(store, token, &found);
    if (status != -ENOENT) tk_equal_status(t, status, 0);
    return status == 0;
}

TK_CHECK(Sessions, find, expires, Sessions *) {
    Sessions *store = on_virtual_clock(t, *self);
    tk_equal_status(t, store->create(store, "token", &ada), 0);
    tk_clock_advance(t, SESSION_LIFETIME - 1);
    tk_true(t, is_live(t, store, "token"));
    tk_clock_advance(t, 1);
    tk_false(t, is_live(t, store, "token"));
}

TK_CHECK(Sessions, renew, extends, Sessions *) {
    Sessions *store = on_virtual_clock(t, *self);
    tk_equal_status(t, store->create(store, "token", &ada), 0);
    tk_clock_advance(t, TK_MINUTES(20));
    tk_equal_status(t, store->renew(store, "token"), 0);
    tk_clock_advance(t, TK_MINUTES(20));
    tk_true(t, is_live(t, store, "token"));
    tk_clock_advance(t, TK_MINUTES(20));
    tk_equal_status(t, store->renew(store, "token"), -ENOENT);
}

TK_CHECK(Sessions, create, reuses_an_expired_token, Sessions *) {
    Sessions *store = on_virtual_clock(t, *self);
    size_t live = 1;
    tk_equal_status(t, store->create(store, "token", &ada), 0);
    tk_clock_advance(t, TK_HOURS(1));
    tk_equal_status(t, store->count(store, &live), 0);
    tk_equal(t, live, 0);
    tk_equal_status(t, store->create(store, "token", &grace), 0);
}

/* Runs once for each enumerator, so a new one fails until it has its case here. */
TK_HOOK(Sessions, revokes, Sessions *) {
    Sessions *store = *self;
    tk_equal_status(t, store->create(store, "this", &ada), 0);
    tk_equal_status(t, store->create(store, "other", &ada), 0);
    tk_equal_status(t, store->create(store, "stranger", &grace), 0);
    tk_equal_status(t, store->revoke(store, "this", (Revocation)hook->value), 0);
    tk_true(t, is_live(t, store, "stranger"));
    bool this_lives = is_live(t, store, "this"), other_lives = is_live(t, store, "other");
    switch (hook->value) {
    case REVOKE_LOGOUT: tk_true(t, !this_lives && other_lives); break;
    case REVOKE_PASSWORD_CHANGE: tk_true(t, this_lives && !other_lives); break;
    case REVOKE_ACCOUNT_LOCK: tk_true(t, !this_lives && !other_lives); break;
    default: tk_fail(t, "nothing says which sessions %s ends", hook->name);
    }
}

TK_BENCH(Sessions, find, unknown_token, Sessions *) {
    Session session;
    tk_bench *bench = tk_bench_begin(t);
    tk_bench_max_latency(bench, TK_MILLISECONDS(1));
    while (tk_bench_loop(bench)) tk_bench_keep((*self)->find(*self, "forged", &session));
    tk_bench_end(bench);
}
