/* The example of docs/linearizability.md: threads draw tickets, and no two may get the same. */
#include <stdatomic.h>
#include <stdio.h>
#include <testkit/concurrent.h>
#include <testkit/criterion.h>
#include <testkit/linearize.h>

enum { THREADS = 4, DRAWS = 100 };

static atomic_int dispenser;
static int tickets[THREADS * DRAWS];
static tk_history_call calls[THREADS * DRAWS];

static void draw(tk_test *t, unsigned thread, void *context) {
    (void)t, (void)context;
    for (unsigned i = thread * DRAWS; i < (thread + 1) * DRAWS; i++) {
        calls[i] = (tk_history_call){.operation = &tickets[i], .thread = thread, .called = tk_history_now()};
        tickets[i] = dispenser++;
        calls[i].returned = tk_history_now();
    }
}

static _Bool step(tk_history_state *state, const tk_history_call *call, void *context) {
    (void)context;
    int *next = state->data;
    return *(const int *)call->operation == (*next)++;
}

static void print(const tk_history_call *call, char *buffer, size_t size, void *context) {
    (void)context;
    (void)snprintf(buffer, size, "draw();  // %d", *(const int *)call->operation);
}

static const tk_history_model model = {.initial_size = sizeof(int), .step = step, .print = print};

TK_TEST(tickets, are_drawn_in_order) {
    tk_concurrently(t, draw, .threads = THREADS);
    tk_linearizable(t, .model = &model, .calls = calls, .count = THREADS * DRAWS);
}

TK_TEST(tickets, drawn_twice_are_a_conflict) {
    tk_concurrently(t, draw, .threads = THREADS);
    tickets[0] = tickets[DRAWS];
    tk_linearize_result result = tk_linearize(t, .model = &model, .calls = calls, .count = THREADS * DRAWS);
    tk_equal(t, result.verdict, TK_LINEARIZABLE_NO);
}
