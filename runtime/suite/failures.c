/* Contracts about how a call fails. */
#include "suite/world.h"

#include "interpose/faults.h"
#include "subject/fixture.h"

#include <string.h>

enum { STEPS = 60, MOST_ERRORS = 64 };

static bool has_hook(const tk_trial *trial, const char *name) {
    return tk_fixture_hook(trial->source.interface, name);
}

/* An error is the result, or errno where the result only says that there is one. */
static bool gives_error(tk_outcome outcome, long double error) {
    return (outcome.has_result && outcome.result == error) ||
           (outcome.error && outcome.error == error && (!outcome.has_result || outcome.result <= 0));
}

static tk_outcome call_broken(tk_world *world, const tk_method *method, tk_inputs inputs, tk_hook *hook) {
    hook->method = method->name;
    tk_instance_hook(world->instance, "break", hook);
    tk_outcome outcome = tk_world_call(world, method, inputs);
    tk_instance_hook(world->instance, "heal", &(tk_hook){.method = method->name});
    return outcome;
}

typedef struct {
    tk_test *t;
    const tk_check *check;
    bool seen[MOST_ERRORS];
} tally;

static void note_error(tally *errors, tk_outcome outcome) {
    const tk_terms *terms = errors->check->terms;
    bool declared = outcome.status == TK_STATUS_OK;
    for (size_t i = 0; i < terms->count && outcome.status != TK_STATUS_OK; i++)
        if (gives_error(outcome, terms->numbers[i])) declared = errors->seen[i % MOST_ERRORS] = true;
    if (!declared)
        TK_FAIL_CHECK(errors->t, "'%s' gave %s, which is not among its errors", errors->check->method->name,
                      tk_outcome_text(errors->check->method, outcome));
}

/* The ways of failing that need no help: on a fresh subject, over a workload, in a small buffer, without
 * memory. */
static void provoke_unaided(tally *errors, const tk_trial *trial) {
    const tk_method *method = trial->check->method;
    bool repeats = method->verb != TK_VERB_OTHER || method->nature != TK_NATURE_UNKNOWN;
    for (int round = 0; round < 4; round++) {
        tk_world *world = tk_world_restart(errors->t, trial, round ? TK_SEEDED : 0);
        tk_allocation_fault fault = {.number =
                                         round == 3 && tk_callable_gives(&method->call, TK_STATUS_NOMEM)};
        for (int step = 0; step < (round == 1 && repeats && method->verb != TK_VERB_FREE ? STEPS : 1);
             step++) {
            tk_inputs inputs = tk_world_inputs(world, method,
                                               round == 1 && step % 2 ? TK_NEW_KEY
                                               : round == 1           ? TK_HELD_KEY
                                                                      : tk_usual_key(method));
            inputs.has_capacity = round == 2 && tk_callable_gives(&method->call, TK_STATUS_SMALL);
            inputs.capacity = 1;
            inputs.fault = &fault;
            note_error(errors, tk_world_call(world, method, inputs));
        }
        tk_world_close(world);
    }
}

static void provoke_by_hook(tally *errors, const tk_trial *trial, size_t index) {
    const tk_check *check = trial->check;
    tk_world *world = tk_world_restart(errors->t, trial, TK_SEEDED);
    tk_hook hook = {.method = check->method->name,
                    .name = check->terms->words[index],
                    .value = (long long)check->terms->numbers[index]};
    if (tk_instance_hook(world->instance, "provoke", &hook) &&
        (hook.done || hook.value == (long long)check->terms->numbers[index])) {
        tk_outcome outcome = {
            .has_result = true, .result = hook.value, .status = TK_STATUS_FAILURE, .error = errno};
        if (!hook.done)
            outcome = tk_world_call(world, check->method,
                                    tk_world_inputs(world, check->method, tk_usual_key(check->method)));
        if (!gives_error(outcome, check->terms->numbers[index]))
            TK_FAIL_CHECK(errors->t, "provoked for %s, '%s' gave %lld", check->terms->words[index],
                          check->method->name, outcome.result);
        errors->seen[index % MOST_ERRORS] = true;
        tk_instance_hook(world->instance, "heal", &(tk_hook){.method = check->method->name});
    }
    tk_world_close(world);
}

void tk_check_errors(tk_test *t, const tk_trial *trial) {
    const tk_check *check = trial->check;
    tally errors = {t, check, {false}};
    provoke_unaided(&errors, trial);
    if (has_hook(trial, "break")) {
        tk_world *world = tk_world_restart(t, trial, TK_SEEDED);
        note_error(&errors, call_broken(world, check->method,
                                        tk_world_inputs(world, check->method, tk_usual_key(check->method)),
                                        &(tk_hook){0}));
        tk_world_close(world);
    }
    for (size_t i = 0; i < check->terms->count; i++) {
        if (!errors.seen[i % MOST_ERRORS]) provoke_by_hook(&errors, trial, i);
        if (!errors.seen[i % MOST_ERRORS])
            TK_SKIP_CHECK(t,
                          "no undeclared error was seen, but nothing provoked %s; it needs this in a "
                          "fixture:\n    TK_HOOK(%s, provoke, %s) { ... }",
                          check->terms->words[i], trial->source.interface->name,
                          trial->source.interface->self_type ? trial->source.interface->self_type : "void");
    }
}

void tk_check_wrapped_via(tk_instance *instance, const tk_check *check) {
    TK_REQUIRE_HOOKS(instance, "break");
    const tk_method *method = check->method;
    tk_world *world = tk_world_seed(tk_world_of(instance, method), TK_SEEDED);
    tk_hook hook = {0};
    tk_outcome outcome =
        call_broken(world, method, tk_world_inputs(world, method, tk_usual_key(method)), &hook);
    if (!gives_error(outcome, check->terms->numbers[0]))
        TK_FAIL_CHECK(instance->t, "with its dependency broken, '%s' gave %s, want %s", method->name,
                      tk_outcome_text(method, outcome), check->terms->words[0]);
    if (hook.value ? outcome.cause != hook.value : !outcome.cause)
        TK_FAIL_CHECK(instance->t, "the cause is lost: it is %lld, and the dependency failed with %lld",
                      outcome.cause, hook.value);
}

/* True if the call did fail. */
static bool fails_without_effect(tk_world *world, const tk_method *method, tk_inputs inputs, bool broken) {
    const char *before = tk_world_require_state(world);
    tk_outcome outcome =
        broken ? call_broken(world, method, inputs, &(tk_hook){0}) : tk_world_call(world, method, inputs);
    if (outcome.status == TK_STATUS_OK) return false;
    tk_expect_same(world->t, tk_world_state(world), before, "'%s' gave %s, and yet changed the state",
                   method->name, tk_outcome_text(method, outcome));
    return true;
}

void tk_check_atomic(tk_test *t, const tk_trial *trial) {
    const tk_method *method = trial->check->method;
    bool failed = false, sweeps = tk_callable_gives(&method->call, TK_STATUS_NOMEM);
    for (int round = 0; round < (has_hook(trial, "break") ? 4 : 2); round++) {
        tk_world *world = tk_world_restart(t, trial, TK_SEEDED);
        tk_key_choice choice = round % 2 ? TK_NEW_KEY : TK_HELD_KEY;
        if (tk_key_is_allowed(world, method, choice))
            failed |= fails_without_effect(world, method, tk_world_inputs(world, method, choice), round >= 2);
        tk_world_close(world);
    }
    if (sweeps) failed |= tk_sweep_allocations(t, trial, true);
    if (failed) return;
    tk_require_hooks(t, trial->source.interface, (const char *const[]){"break", "heal", NULL});
    TK_SKIP_CHECK(t, "the 'break' hook did not make '%s' fail", method->name);
}

static void expect_ok(tk_world *world, const tk_method *method, tk_inputs inputs, const char *when) {
    tk_outcome outcome = tk_world_call(world, method, inputs);
    if (outcome.status != TK_STATUS_OK)
        TK_FAIL_CHECK(world->t, "'%s' gave %s %s, want ok", method->name, tk_outcome_text(method, outcome),
                      when);
}

void tk_check_retryable(tk_instance *instance, const tk_check *check) {
    TK_REQUIRE_HOOKS(instance, "break", "heal");
    const tk_method *method = check->method;
    tk_world *world = tk_world_seed(tk_world_of(instance, method), TK_SEEDED);
    tk_inputs inputs = tk_world_inputs(world, method, tk_usual_key(method));
    if (!fails_without_effect(world, method, inputs, true))
        TK_SKIP_CHECK(instance->t, "the 'break' hook did not make '%s' fail", method->name);
    expect_ok(world, method, inputs, "when it was tried again");
}

void tk_check_retry_schedule(tk_test *t, const tk_trial *trial) {
    const tk_method *method = trial->check->method;
    size_t last = (size_t)trial->check->terms->numbers[0], attempt = 1;
    tk_world *world = tk_world_open(t, trial, 0);
    tk_inputs inputs = tk_world_inputs(world, method, tk_usual_key(method));
    const char *before = tk_world_state(world);
    bool breaks = has_hook(trial, "break");
    if (breaks) TK_REQUIRE_HOOKS(world->instance, "heal");
    for (; attempt < last; attempt++) {
        tk_outcome outcome =
            breaks ? call_broken(world, method, inputs, &(tk_hook){0}) : tk_world_call(world, method, inputs);
        if (outcome.status == TK_STATUS_OK) break;
        tk_expect_same(t, tk_world_state(world), before,
                       "attempt %zu of '%s' failed, and yet changed the state", attempt, method->name);
    }
    if (attempt == last) expect_ok(world, method, inputs, "on the attempt that must succeed");
    if (attempt == 1 && last > 1) TK_REQUIRE_HOOKS(world->instance, "break", "heal");
    if (attempt == 1 && last > 1) TK_SKIP_CHECK(t, "the 'break' hook did not make '%s' fail", method->name);
    tk_world_close(world);
}

void tk_check_nilsafe(tk_test *t, const tk_trial *trial) {
    const tk_check *check = trial->check;
    for (size_t i = 0; i < check->terms->count * 2; i++) {
        tk_world *world = tk_world_restart(t, trial, i % 2 ? TK_SEEDED : 0);
        tk_text_truncate(&t->hints, 0);
        tk_test_hint(t, "'%s' was NULL, on a %s subject", check->terms->words[i / 2],
                     i % 2 ? "seeded" : "fresh");
        tk_inputs inputs = tk_world_inputs(world, check->method, TK_HELD_KEY);
        inputs.nulled = (unsigned)check->terms->numbers[i / 2];
        inputs.drops_outputs = true;
        tk_world_call(world, check->method, inputs);
        tk_world_close(world);
    }
}

static void expect_refusal(tk_world *world, const tk_method *method, tk_inputs inputs, tk_status wanted,
                           const char *when, const char *before) {
    tk_outcome outcome = tk_world_call(world, method, inputs);
    if (!tk_map_is_class(method, outcome.status, wanted))
        TK_FAIL_CHECK(world->t, "'%s' gave %s %s, want %s", method->name, tk_outcome_text(method, outcome),
                      when, tk_status_name(wanted));
    if (before)
        tk_expect_same(world->t, tk_world_state(world), before,
                       "'%s' was refused %s, and yet changed the state", method->name, when);
}

void tk_check_ctx(tk_instance *instance, const tk_check *check) {
    const tk_method *method = check->method;
    tk_world *world = tk_world_seed(tk_world_of(instance, method), TK_SEEDED);
    TK_REQUIRE_HOOKS(instance, "cancel");
    tk_inputs inputs = tk_world_inputs(world, method, tk_usual_key(method));
    const char *before = tk_world_state(world);
    const void *context = inputs.all[tk_callable_role(&method->call, "ctx") - method->call.roles];
    tk_instance_hook(instance, "cancel", &(tk_hook){.method = method->name, .argument = (void *)context});
    expect_refusal(world, method, inputs, TK_STATUS_CANCELLED, "with a cancelled context", before);
}

void tk_check_scope(tk_instance *instance, const tk_check *check) {
    TK_REQUIRE_HOOKS(instance, "enter_scope", "leave_scope");
    const tk_method *method = check->method;
    tk_world *world = tk_world_seed(tk_world_of(instance, method), TK_SEEDED);
    tk_inputs inputs = tk_world_inputs(world, method, tk_usual_key(method));
    const char *before = tk_world_state(world);
    tk_instance_hook(instance, "leave_scope", &(tk_hook){.method = method->name, .name = method->scope});
    expect_refusal(world, method, inputs, TK_STATUS_DENIED, "outside its scope", NULL);
    tk_instance_hook(instance, "enter_scope", &(tk_hook){.method = method->name, .name = method->scope});
    tk_expect_same(instance->t, tk_world_state(world), before, "'%s' was denied, and yet changed the state",
                   method->name);
    expect_ok(world, method, inputs, "inside its scope");
}

void tk_check_order_after(tk_instance *instance, const tk_check *check) {
    const tk_method *method = check->method;
    tk_world *world = tk_world_of(instance, method);
    tk_inputs inputs = tk_world_inputs(world, method, tk_usual_key(method));
    bool may_come_early = check->terms != NULL;
    tk_outcome outcome =
        may_come_early ? tk_instance_evaluate(instance, &method->call, method, inputs) : (tk_outcome){0};
    if (may_come_early && !gives_error(outcome, check->terms->numbers[0]))
        TK_FAIL_CHECK(instance->t, "'%s' gave %s before '%s', want %s", method->name,
                      tk_outcome_text(method, outcome), method->after->name, check->terms->words[0]);
    if (method->verb != TK_VERB_OTHER && tk_usual_key(method) == TK_HELD_KEY) {
        tk_world_seed(world, 1);
        inputs = tk_world_inputs(world, method, TK_HELD_KEY);
    }
    outcome = tk_world_call(world, method, inputs);
    /* With made-up inputs it may fail for other reasons than the order. */
    bool refused = may_come_early
                       ? outcome.status != TK_STATUS_OK && gives_error(outcome, check->terms->numbers[0])
                       : outcome.status != TK_STATUS_OK && outcome.status != TK_STATUS_MISS &&
                             outcome.status != TK_STATUS_END;
    if (refused)
        TK_FAIL_CHECK(instance->t, "'%s' gave %s even after '%s'", method->name,
                      tk_outcome_text(method, outcome), method->after->name);
}

void tk_check_after_close(tk_instance *instance, const tk_check *check) {
    tk_world *world = tk_world_seed(tk_world_of(instance, check->method), TK_SEEDED);
    tk_instance_require(instance, check->partner);
    tk_inputs inputs = tk_world_inputs(world, check->partner, tk_usual_key(check->partner));
    if (check->partner->after) tk_world_call(world, check->partner, inputs);
    instance->checks_invariants = false;
    expect_ok(world, check->method, tk_world_inputs(world, check->method, TK_HELD_KEY), "on an open subject");
    expect_refusal(world, check->partner, inputs, TK_STATUS_CLOSED, "after the close", NULL);
}

static void hold_and_release(tk_world *world, const tk_check *check, tk_inputs inputs, bool contended) {
    const tk_method *acquire = check->terms->methods[0], *release = check->terms->methods[1];
    tk_outcome held = tk_world_call(world, acquire, inputs);
    if (held.status != TK_STATUS_OK)
        TK_FAIL_CHECK(world->t, "'%s' gave %s while nothing held the lease, want ok", acquire->name,
                      tk_outcome_text(acquire, held));
    /* One that cannot say no would wait for ever. */
    if (contended && tk_method_can_fail(acquire))
        expect_refusal(world, acquire, inputs, TK_STATUS_BUSY, "while the lease was held", NULL);
    expect_ok(world, release, tk_world_link(world, acquire, inputs, &held, release), "for the holder");
}

/* Without `partner`, this is the smoke test of either method. */
void tk_check_lease(tk_instance *instance, const tk_check *check) {
    const tk_method *acquire = check->terms->methods[0];
    tk_world *world = tk_world_of(instance, acquire);
    tk_instance_require(instance, check->terms->methods[1]);
    tk_instance_hook(instance, "seed", NULL);
    tk_inputs inputs = tk_world_inputs(world, acquire, TK_HELD_KEY);
    hold_and_release(world, check, inputs, check->partner);
    if (check->partner) hold_and_release(world, check, inputs, false);
}
