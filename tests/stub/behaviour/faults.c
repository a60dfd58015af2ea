/* Faults, latency, streams, and what directives add. */
#include "common.h"

#include <string.h>

/* Makes ten calls a second apart: `x` for each that failed. */
static const char *pattern(tk_test *t, StoreStub *s) {
    char *marks = tk_alloc(t, 11);
    for (int i = 0; i < 10; i++) {
        marks[i] = put(s, i < 5 ? "early" : "late") ? 'x' : '.';
        tk_clock_advance(t, TK_SECONDS(1));
    }
    tk_heal(s->put);
    return marks;
}

#define STRIKES(wanted, ...)           \
    tk_fault(s->put, -1, __VA_ARGS__); \
    tk_equal(t, pattern(t, s), wanted)

TK_TEST(faults, strike_when_their_conditions_hold) {
    StoreStub *s = store_stub_new(t);
    STRIKES("xx........", .first = 2);
    STRIKES("..........", .first = 0);
    STRIKES("...xx.....", .after = 3, .first = 2);
    STRIKES("..x..x..x.", .every = 3);
    STRIKES("xx.xx.xx.x", .succeeds_on = 3);
    STRIKES("..xxx.....", .from = TK_SECONDS(2), .until = TK_SECONDS(5));
    STRIKES(".....x....", .first = 1, .where = {tk_arg(key, "late")});
    STRIKES(".x.x......", .first = 5, .every = 2);
    STRIKES("xxx.x....x", .first = 3, .every = 5, .any = 1);
    STRIKES("..........", .probability = 0);
    STRIKES("xxxxxxxxxx", .probability = 1);
    tk_fault(s->put, -1, .first = 1);
    STRIKES("x...x....x", .every = 5);
}

TK_TEST(faults, by_chance_follow_the_seed) {
    tk_random start = *tk_test_random(t);
    const char *patterns[2];
    for (int i = 0; i < 2; i++) {
        *tk_test_random(t) = start;
        StoreStub *s = store_stub_new(t);
        tk_fault(s->put, -1, .probability = 0.5);
        patterns[i] = pattern(t, s);
    }
    tk_equal(t, patterns[0], patterns[1]);
    device_stub *d = device_stub_new(t);
    int failures = 0;
    tk_fault(d->device_open, 1, .probability = 0.25);
    for (int i = 0; i < 4000; i++) failures += device_open();
    tk_near(t, failures, 1000, 200);
}

TK_TEST(faults, take_virtual_time_and_set_errno) {
    device_stub *d = device_stub_new(t, .on.device_open.returns = 3);
    tk_delay(d->device_open, .latency = TK_MILLISECONDS(5));
    tk_fault(d->device_open, -1, .first = 1, .error = EINTR, .latency = TK_SECONDS(30));
    tk_equal(t, device_open(), -1);
    tk_equal(t, errno, EINTR);
    tk_equal(t, device_open(), 3);
    tk_equal(t, tk_clock_now(t) - TK_EPOCH, TK_MILLISECONDS(30010));
}

REJECTED(faults, refuse_nonsense, ".probability lies between 0 and 1") {
    tk_fault(device_stub_new(t)->device_open, -1, .probability = 50);
}

TK_TEST(directives, give_fault_helpers) {
    StoreStub *s = store_stub_new(t);
    store_put_fault_EIO(s, .first = 1);
    store_put_fault_ENOSPC(s);
    tk_equal_status(t, put(s, "k"), -EIO);
    tk_equal_status(t, put(s, "k"), -ENOSPC);
    tk_heal(s->put);
    store_put_fault_until_retried(s, -EAGAIN);
    tk_equal(t, pattern(t, s), "xx.xx.xx.x");
    store_put_fault_in(s, "late", -EIO);
    tk_equal(t, pattern(t, s), ".....xxxxx");
    store_put_fault_outside(s, "late", -EIO, .every = 2);
    tk_equal(t, pattern(t, s), ".x.x......");
}

TK_TEST(directives, wrap_a_fault) {
    tk_fault(device_stub_new(t)->device_flush, ENOSPC);
    tk_equal(t, device_flush(), -1);
    tk_equal(t, errno, ENOSPC);
}

TK_TEST(directives, answer_an_early_call) {
    device_stub_new(t);
    tk_equal(t, device_start(1), -EBADF);
    device_open();
    tk_equal(t, device_start(1), 0);
}

REJECTED(directives, make_a_strict_stub_refuse_an_early_call,
         "device_start(rate = 1) must come after a call of device_open") {
    device_stub_new(t, .strict = 1, .on.device_start.returns = 1);
    device_start(1);
}

TK_TEST(directives, leave_an_integration_only_method_out) {
    device_stub_new(t, .strict = 1);
    tk_equal(t, device_phone_home(1), 0);
}

TK_TEST(directives, log_a_deprecated_method) {
    device_stub_new(t);
    device_halt();
    device_halt();
}

static int collect(const char *key, size_t len, void *ud) {
    strncat(ud, key, len);
    return strcmp(key, "stop") == 0;
}

TK_TEST(streams, yield_items_and_then_an_error) {
    StoreStub *s = store_stub_new(t);
    const store_each_item items[] = {{"a", 1}, {"bc", 2}, {"stop", 1}, {"d", 1}};
    char seen[16] = "";
    tk_yields(s->each, items, 2, .times = 1);
    tk_yields(s->each, items + 1, 3);
    tk_fault(s->each, -EIO);
    tk_equal(t, s->iface.each(&s->iface, collect, seen), -EIO);
    tk_equal(t, seen, "abc");
    tk_equal(t, s->iface.each(&s->iface, collect, seen), 0, "an early stop never reaches the error");
    tk_equal(t, seen, "abcbcs");
}

TK_TEST(streams, drive_a_cursor) {
    device_stub *d = device_stub_new(t);
    const User users[] = {{.id = 4}, {.id = 2}};
    int digits = 0, status = 0;
    tk_yields_through(d->device_next, user, users, 2, 1);
    tk_returns(d->device_next, -EIO);
    for (User user; (status = device_next(&user)) == 1;) digits = digits * 10 + user.id;
    tk_equal(t, digits, 42);
    tk_equal(t, status, -EIO);
}
