/* Stubs under threads: gates, waiting, and many callers at once. */
#include "common.h"

#include <pthread.h>
#include <stdatomic.h>

static atomic_int finished;

static void *poke(void *value) {
    device_poke(*(int *)value);
    finished++;
    return NULL;
}

static pthread_t start(const int *value) {
    pthread_t thread;
    pthread_create(&thread, NULL, poke, (void *)value);
    return thread;
}

TK_TEST(gates, hold_calls_until_released) {
    static const int values[] = {1, 2, 3};
    device_stub *d = device_stub_new(t);
    tk_gate *gate = tk_hold(d->device_poke, .where = {tk_arg_not(value, 0)});
    pthread_t threads[3];
    for (size_t i = 0; i < 3; i++) {
        threads[i] = start(&values[i]);
        tk_gate_wait(gate, i + 1);
    }
    device_poke(0);
    tk_equal(t, tk_call_count(d->device_poke), 4);
    tk_equal(t, (int)finished, 0);
    tk_gate_release_one(gate);
    pthread_join(threads[0], NULL);
    tk_equal(t, (int)finished, 1);
    tk_gate_release_all(gate);
    for (size_t i = 1; i < 3; i++) pthread_join(threads[i], NULL);
    device_poke(5);
}

static _Bool is_alarm(const device_poke_call *call, void *limit) { return call->value > *(int *)limit; }

TK_TEST(waiting, for_a_predicate) {
    device_stub *d = device_stub_new(t);
    int limit = 90, reading = 99;
    device_poke(1);
    pthread_t thread = start(&reading);
    tk_wait_calls(d->device_poke, 1, .where = {tk_when(is_alarm, &limit)});
    tk_equal(t, tk_last_call(d->device_poke)->value, 99);
    pthread_join(thread, NULL);
}

REJECTED(gates, that_hold_the_test_itself_time_out, "was never released") {
    tk_hold(device_stub_new(t)->device_poke, .timeout = TK_MILLISECONDS(10));
    device_poke(1);
}

static void forget_to_release(tk_test *t, void *thread) {
    static const int value = 1;
    tk_gate *gate = tk_hold(device_stub_new(t)->device_poke);
    *(pthread_t *)thread = start(&value);
    tk_gate_wait(gate, 1);
}

TK_TEST(gates, that_are_never_released_fail_and_let_go) {
    pthread_t thread;
    tk_rejects(t, forget_to_release, &thread, "still holds a call of 'device_poke'");
    pthread_join(thread, NULL);
}

REJECTED(gates, that_nothing_reaches, "to hold 1; it holds 0") {
    tk_gate_wait(tk_hold(device_stub_new(t)->device_poke, .timeout = TK_MILLISECONDS(10)), 1);
}

TK_TEST(waiting, ends_with_the_call) {
    static const int value = 7;
    device_stub *d = device_stub_new(t);
    pthread_t thread = start(&value);
    tk_wait_calls(d->device_poke, 1, .where = {tk_arg(value, 7)});
    tk_equal(t, tk_call(d->device_poke, 0)->value, 7);
    pthread_join(thread, NULL);
}

REJECTED(waiting, ends_at_the_timeout, "waited in vain for call 1 of 'device_poke'") {
    tk_wait_calls(device_stub_new(t)->device_poke, 1, .timeout = TK_MILLISECONDS(10));
}

enum { THREADS = 4, CALLS = 500 };

typedef struct {
    StoreStub *store;
    device_stub *device;
    atomic_int failures;
} Crowd;

static void hammer(tk_test *t, unsigned index, void *context) {
    Crowd *crowd = context;
    char key[] = {(char)('a' + index), 0};
    for (int i = 0; i < CALLS; i++) {
        device_move((int)index, i);
        crowd->failures += put(crowd->store, key) != 0;
        tk_returns(crowd->device->device_move, i);
        tk_at_least(t, tk_last_call(crowd->store->put)->key, "a");
    }
}

TK_TEST(threads, lose_no_call) {
    Crowd crowd = {store_stub_new(t, .fake = 1), device_stub_new(t), 0};
    tk_fault(crowd.store->put, -1, .every = 4);
    tk_expect(crowd.store->put, .times = CALLS, .where = {tk_arg(key, "b")});
    tk_concurrently(t, hammer, .threads = THREADS, .context = &crowd, .timeout = TK_SECONDS(120));
    tk_equal(t, (int)crowd.failures, THREADS * CALLS / 4);
    for (int index = 0; index < THREADS; index++)
        tk_equal(t, tk_call_count(crowd.device->device_move, .where = {tk_arg(x, index)}), CALLS);
}
