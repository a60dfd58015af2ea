/* The `sequences` and `laws` checks: a model's case, whose choices are the run's decisions. */
#include "chaos/checks.h"

#include "concurrent/observer.h"
#include "model/machine.h"
#include "sched/sched.h"

enum { LONGEST_CASE = 40, MOST_STEPS = 200 };

typedef struct {
    tk_machine_plan plan;
    tk_window *window;
} model;

static uint64_t choose(uint64_t proposal) {
    TK_SCHEDULER_SCOPE(NULL);
    return tk_decide(TK_DECIDE_DRAW, proposal);
}

/* Each step has keys of its own, so it stays as it is when others are left out. */
static size_t step(size_t count, size_t proposal) {
    TK_SCHEDULER_SCOPE(NULL);
    static uint64_t next, ends;
    tk_context *context = &tk_sched.running->context;
    while (next < MOST_STEPS && (proposal < count || !tk_invents(TK_DECIDE_OPERATION))) {
        *context = (tk_context){.key = tk_key_of(1, next++)};
        uint64_t chosen = tk_decide(TK_DECIDE_OPERATION, proposal + 1);
        if (!chosen) continue;
        tk_sched.record->state.tally.operations++;
        return (chosen - 1) % count;
    }
    *context = (tk_context){.key = tk_key_of(2, ends++)};
    return count;
}

static const tk_relay relay = {choose, step};

static void run_case(tk_test *t, const void *context) {
    const model *given = context;
    static atomic_uint pulse;
    static tk_coverage coverage;
    static size_t actions;
    tk_tape tape = given->window->made;
    static tk_stream stream;
    stream = (tk_stream){t,
                         &tape,
                         .random = t->random,
                         .coverage = &coverage,
                         .pulse = &pulse,
                         .actions = &actions,
                         .narrates = true,
                         .relay = &relay};
    stream.length = 1 + tk_roll(&stream, LONGEST_CASE);
    t->random = tk_random_from_seed(0);
    tk_stream_switch(&stream);
    tk_observer_begin(given->plan.trial, false);
    tk_machine_run(&stream, &given->plan);
}

void tk_check_sequences(tk_test *t, const tk_trial *trial, tk_system system) {
    model given = {0};
    tk_property property = tk_model_property(t, trial, &given.plan);
    given.plan.spares_allocations = !(system.chaos & TK_CHAOS_ALLOCATION);
    given.window = tk_window_new(t, &property);
    system.body = run_case;
    system.context = &given;
    tk_system_search(t, &system);
}
