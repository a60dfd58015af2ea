/* Gates, which hold calls until the test releases them. */
#include "stub/parts.h"

#include <testkit/poll.h>

/* Like its stub it is never freed, so that a late release does no harm. */
struct tk_gate {
    tk_gate *next;
    tk_method_stub *method;
    tk_origin origin;
    tk_time timeout;
    tk_clauses where;
    size_t arrived, released; /* the nth call to arrive goes on once n have been released */
};

typedef struct {
    tk_gate *gate;
    size_t number;
} wish;

tk_gate *tk_stub_hold(tk_method_stub *method, size_t unused, const tk_filter *filter) {
    TK_RUNTIME_SCOPE;
    (void)unused;
    tk_gate *gate = tk_own_alloc(sizeof *gate, 0);
    tk_own_keep_reachable(gate);
    *gate = (tk_gate){.method = method, .origin = filter->usage.origin, .timeout = tk_timeout_of(filter)};
    if (!tk_stub_open(method, gate->origin) ||
        !tk_clauses_bind(method, gate->origin, filter->where, TK_ON_CALLS, &method->stub->arena,
                         &gate->where))
        return gate;
    gate->next = method->gates;
    method->gates = gate;
    tk_stub_close(method);
    return gate;
}

static size_t held_by(const tk_gate *gate) {
    return gate->arrived > gate->released ? gate->arrived - gate->released : 0;
}

static bool is_released(void *context) {
    TK_RUNTIME_SCOPE;
    const wish *wished = context;
    tk_lock_take(&wished->gate->method->stub->lock);
    bool released = wished->gate->released >= wished->number;
    tk_lock_release(&wished->gate->method->stub->lock);
    return released;
}

static bool holds_enough(void *context) {
    TK_RUNTIME_SCOPE;
    const wish *wished = context;
    tk_stub *stub = wished->gate->method->stub;
    tk_lock_take(&stub->lock);
    bool enough = held_by(wished->gate) >= wished->number || !stub->t;
    tk_lock_release(&stub->lock);
    return enough;
}

void tk_gates_pass(tk_method_stub *method, tk_call_view view) {
    tk_stub *stub = method->stub;
    for (tk_gate *gate = method->gates; gate && stub->t; gate = gate->next) {
        if (!tk_clauses_match(method, gate->where, view) || ++gate->arrived <= gate->released) continue;
        wish wished = {gate, gate->arrived};
        tk_test *t = tk_stub_pause(stub);
        bool released = tk_poll(t, gate->timeout, is_released, &wished);
        tk_stub_resume(stub, t);
        if (released || gate->released >= wished.number) continue;
        gate->released = SIZE_MAX;
        tk_test_record(t, gate->origin,
                       "this gate held a call of '%s' for %g seconds, and was never released",
                       method->info->name, (double)gate->timeout / 1e9);
    }
}

void tk_gates_open(tk_test *t, tk_method_stub *method) {
    for (tk_gate *gate = method->gates; gate; gate = gate->next) {
        if (t && held_by(gate) && t->verdict == TK_PASSED)
            tk_test_record(t, gate->origin,
                           "this gate was never released, and still holds a call of '%s' as the test ends",
                           method->info->name);
        gate->released = SIZE_MAX;
    }
}

void tk_gate_wait_at(tk_gate *gate, tk_origin origin, size_t count) {
    TK_RUNTIME_SCOPE;
    tk_stub *stub = gate->method->stub;
    if (!tk_stub_open(gate->method, origin)) return;
    tk_test *t = tk_stub_pause(stub);
    bool enough = tk_poll(t, gate->timeout, holds_enough, &(wish){gate, count});
    tk_stub_resume(stub, t);
    if (enough)
        tk_lock_release(&stub->lock);
    else
        tk_stub_refuse(stub, origin, "waited in vain for the gate of '%s' to hold %zu; it holds %zu",
                       gate->method->info->name, count, held_by(gate));
}

static void release(tk_gate *gate, bool all) {
    TK_RUNTIME_SCOPE;
    tk_lock_take(&gate->method->stub->lock);
    gate->released = all || gate->released == SIZE_MAX ? SIZE_MAX : gate->released + 1;
    tk_lock_release(&gate->method->stub->lock);
}

void tk_gate_release_one(tk_gate *gate) { release(gate, false); }

void tk_gate_release_all(tk_gate *gate) { release(gate, true); }
