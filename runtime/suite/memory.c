/* The contracts that C adds: allocation failure, buffers, retained inputs, unwritten outputs and shared
 * state. */
#include "suite/world.h"

#include "core/own.h"
#include "interpose/faults.h"
#include "interpose/heap.h"
#include "subject/fixture.h"

#include <string.h>

enum { MOST_ALLOCATIONS = 2000, PREFILL = 0x01, PROBED_CALLS = 70, MOST_GROWTHS = 3 };

static void require_interposer(tk_test *t) {
    if (!tk_heap_watch())
        TK_SKIP_CHECK(t,
                      "allocations cannot be followed: valgrind or another malloc has taken Testkit's place");
    tk_heap_unwatch();
}

static void name_failed_allocation(void *context, const void *caller) {
    tk_text place = {0};
    tk_heap_describe_caller(caller, &place);
    tk_test_hint(context, "the allocation that was made to fail is in %s", place.data);
    tk_text_free(&place);
}

/* One run of a sweep. It is static, since an exercise takes no context. */
static struct {
    size_t seeded, repeats; /* the calls of the method itself that come first */
    tk_key_choice choice;
    bool atomic, applies, has_failed;
    tk_allocation_fault fault;
    const char *outcome, *state; /* with no allocation failing */
} sweep;

static bool fills(const tk_method *method) {
    return method->verb == TK_VERB_PUT || method->verb == TK_VERB_ADD || method->verb == TK_VERB_PUSH;
}

static bool may_repeat(const tk_world *world, const tk_method *method) {
    return fills(method) || (method->verb == TK_VERB_OTHER && !method->call.callback &&
                             tk_world_nature(world, method) == TK_NATURE_WRITES);
}

/* After such a method, the subject may not be read. */
static bool may_close(const tk_method *method) {
    return method->phase || (method->verb == TK_VERB_OTHER && !method->nature &&
                             tk_method_is_named(method, "close finish finalize stop shutdown end"));
}

static void call_short_of_memory(tk_instance *instance, const tk_check *check) {
    const tk_method *method = check->method;
    tk_test *t = instance->t;
    tk_world *world = tk_world_seed(tk_world_of(instance, method), sweep.seeded);
    if (!(sweep.applies = tk_key_is_allowed(world, method, sweep.choice))) return;
    for (size_t i = 0; i < sweep.repeats; i++)
        tk_world_call(world, method, tk_world_inputs(world, method, sweep.choice));
    tk_inputs inputs = tk_world_inputs(world, method, sweep.choice);
    const char *before = sweep.atomic ? tk_world_require_state(world) : NULL;
    sweep.fault.seen = 0;
    inputs.fault = &sweep.fault;
    tk_outcome outcome = tk_world_call(world, method, inputs);
    bool reads_state = instance->alive && sweep.fault.seen && (sweep.atomic || !may_close(method));
    const char *said = tk_outcome_text(method, outcome), *state = reads_state ? tk_world_state(world) : NULL;
    if (!sweep.fault.number) {
        /* What differs from one instance to the next even so, such as a time, is not compared. */
        sweep.outcome = !sweep.outcome || tk_same_text(said, sweep.outcome) ? said : NULL;
        sweep.state = !sweep.state || tk_same_text(state, sweep.state) ? state : NULL;
    } else if (outcome.status != TK_STATUS_OK && sweep.atomic) {
        sweep.has_failed = true;
        tk_expect_same(t, state, before, "'%s' gave %s, and yet changed the state", method->name, said);
    } else if (outcome.status != TK_STATUS_NOMEM && !sweep.atomic) {
        tk_expect_same(t, said, sweep.outcome,
                       "short of memory, '%s' gave neither nomem nor its usual answer", method->name);
        tk_expect_same(t, state, sweep.state,
                       "short of memory, '%s' gave its usual answer without its usual effect", method->name);
    }
    /* A lock that is still held, or a size that is not true, shows only in the next call. */
    inputs.fault = NULL;
    if (outcome.status == TK_STATUS_NOMEM && !sweep.atomic && instance->alive && may_repeat(world, method))
        tk_world_call(world, method, inputs);
}

/* A constructor that overlooks a failure hands out a subject that breaks later. */
static void use_if_constructed(tk_instance *instance, const tk_check *check) {
    (void)check;
    if (!instance->alive) return;
    tk_world *world = tk_world_seed(tk_world_of(instance, NULL), 1);
    for (int i = 0; i < TK_SEEDED * 2; i++) tk_world_step(world, false);
    tk_world_state(world);
}

static void run_with_fault(tk_test *t, tk_trial trial, size_t number, bool persistent,
                           tk_exercise *exercise) {
    sweep.fault =
        (tk_allocation_fault){number, persistent, .on_failure = name_failed_allocation, .context = t};
    tk_text_truncate(&t->journal, 0);
    tk_text_truncate(&t->hints, 0);
    if (number)
        tk_test_hint(t, "allocation %zu of the call failed%s", number,
                     persistent ? ", and all after it" : "");
    tk_world_rewind(t);
    trial.watches_leaks &= number && !sweep.atomic;
    tk_run_exercise(t, &trial, exercise);
}

static void sweep_one_situation(tk_test *t, const tk_trial *trial, tk_exercise *exercise) {
    sweep.outcome = sweep.state = NULL;
    sweep.applies = true;
    for (int i = 0; i < 2; i++) run_with_fault(t, *trial, 0, false, exercise);
    size_t count = sweep.applies ? sweep.fault.seen : 0;
    for (size_t number = 1; number <= count && number <= MOST_ALLOCATIONS; number++)
        for (int persistent = 0; persistent < 2; persistent++)
            run_with_fault(t, *trial, number, persistent, exercise);
}

/* A call that allocates more than the one before has made something grow. Gives the allocations of each
 * such call in a row of them, and 0 for the others. */
static void find_growth(tk_test *t, const tk_trial *trial, size_t allocations[PROBED_CALLS]) {
    const tk_method *method = trial->check->method;
    tk_text_truncate(&t->hints, 0);
    tk_test_hint(t, "no allocation was failed; '%s' was called over and over to find where it grows",
                 method->name);
    tk_world *world = tk_world_seed(tk_world_restart(t, trial, 0), 0);
    for (size_t i = 0, last = SIZE_MAX; i < PROBED_CALLS && may_repeat(world, method); i++) {
        sweep.fault = (tk_allocation_fault){0};
        tk_inputs inputs = tk_world_inputs(world, method, tk_usual_key(method));
        inputs.fault = &sweep.fault;
        if (tk_world_call(world, method, inputs).status != TK_STATUS_OK || !world->instance->alive) break;
        if (sweep.fault.seen > last) allocations[i] = sweep.fault.seen;
        last = sweep.fault.seen;
    }
    tk_world_close(world);
    tk_text_truncate(&t->hints, 0);
}

static void sweep_method(tk_test *t, const tk_trial *trial, tk_key_choice choice, size_t seeded,
                         size_t repeats) {
    sweep.choice = choice;
    sweep.seeded = seeded;
    sweep.repeats = repeats;
    sweep_one_situation(t, trial, call_short_of_memory);
}

bool tk_sweep_allocations(tk_test *t, const tk_trial *trial, bool atomic) {
    const tk_method *method = trial->check->method;
    tk_key_choice usual = tk_usual_key(method);
    require_interposer(t);
    sweep.atomic = atomic;
    sweep.has_failed = false;
    sweep_method(t, trial, usual == TK_NEW_KEY ? TK_HELD_KEY : TK_NEW_KEY, TK_SEEDED, 0);
    sweep_method(t, trial, usual, TK_SEEDED, 0);
    if (fills(method)) sweep_method(t, trial, usual, 0, 0);
    size_t allocations[PROBED_CALLS] = {0};
    find_growth(t, trial, allocations);
    for (int round = 0; round < MOST_GROWTHS; round++) {
        size_t most = 0;
        for (size_t i = 1; i < PROBED_CALLS; i++)
            if (allocations[i] > allocations[most]) most = i;
        if (most) sweep_method(t, trial, usual, 0, most);
        allocations[most] = 0;
    }
    return sweep.has_failed;
}

void tk_check_out_of_memory(tk_test *t, const tk_trial *trial) {
    if (trial->check->method) {
        tk_sweep_allocations(t, trial, false);
        return;
    }
    require_interposer(t);
    if (!trial->source.subject) {
        t->waived = true;
        TK_SKIP_CHECK(t, "a fixture's constructor is test code, and is not held to this");
    }
    tk_trial constructing = *trial;
    constructing.source.may_fail = true;
    constructing.source.fault = &sweep.fault;
    sweep.atomic = false;
    sweep_one_situation(t, &constructing, use_if_constructed);
}

static tk_outcome call_with_capacity(tk_test *t, const tk_trial *trial, const size_t *capacity,
                                     const char **said) {
    const tk_method *method = trial->check->method;
    tk_world *world = tk_world_restart(t, trial, TK_SEEDED);
    tk_inputs inputs = tk_world_inputs(world, method, TK_HELD_KEY);
    inputs.has_capacity = capacity;
    inputs.capacity = capacity ? *capacity : 0;
    tk_outcome outcome = tk_world_call(world, method, inputs);
    *said = tk_outcome_text(method, outcome);
    if (outcome.overran)
        TK_FAIL_CHECK(t, "'%s' wrote past the end of a buffer of %zu bytes", method->name, inputs.capacity);
    if (!capacity && outcome.value)
        outcome.length = outcome.type->kind == TK_KIND_BYTES ? ((const tk_bytes *)outcome.value)->len
                                                             : strlen(*(char *const *)outcome.value);
    tk_world_close(world);
    return outcome;
}

void tk_check_buffer_sizes(tk_test *t, const tk_trial *trial) {
    const tk_method *method = trial->check->method;
    const char *whole = NULL, *said = NULL;
    tk_outcome full = call_with_capacity(t, trial, NULL, &whole);
    if (!full.value || (full.type->kind != TK_KIND_BYTES && full.type->kind != TK_KIND_STRING))
        TK_SKIP_CHECK(
            t,
            "'%s' gave %s with room to spare, so there is nothing to measure; a 'seed' hook can change that",
            method->name, whole);
    size_t size = full.length;
    const size_t capacities[] = {0, size - (size > 0), size, size + 1};
    /* Only a verb says what the whole answer is. Text may need room for its terminator. */
    bool judged = method->verb != TK_VERB_OTHER || tk_callable_gives(&method->call, TK_STATUS_SMALL);
    size_t enough = size + (method->verb == TK_VERB_OTHER || full.type->kind == TK_KIND_STRING);
    for (size_t i = 0; i < TK_COUNT(capacities); i++) {
        tk_outcome outcome = call_with_capacity(t, trial, &capacities[i], &said);
        bool says_size = outcome.status == TK_STATUS_OK && outcome.length > capacities[i];
        if (method->verb != TK_VERB_OTHER && capacities[i] >= enough)
            tk_expect_same(t, said, whole, "'%s' gave another answer into %zu bytes, which hold all %zu",
                           method->name, capacities[i], size);
        if (judged && capacities[i] < size && tk_callable_gives(&method->call, TK_STATUS_SMALL) &&
            outcome.status != TK_STATUS_SMALL && !says_size &&
            (method->verb != TK_VERB_OTHER || !method->call.status_inherited))
            TK_FAIL_CHECK(t, "'%s' gave %s for %zu bytes into %zu, want small", method->name, said, size,
                          capacities[i]);
    }
}

static const char *state_after_call(tk_test *t, const tk_trial *trial, tk_key_choice choice, bool scribbles,
                                    bool *taken) {
    const tk_method *method = trial->check->method;
    tk_world *world = tk_world_restart(t, trial, TK_SEEDED);
    tk_inputs inputs = tk_world_inputs(
        world, method, tk_key_is_allowed(world, method, choice) ? choice : tk_usual_key(method));
    inputs.scribbles = scribbles;
    *taken |= tk_world_takes(world, method, inputs);
    tk_text state = {0};
    const char *seen = tk_world_require_state(world);
    const tk_method *popper =
        method->verb == TK_VERB_PUSH ? tk_instance_find(world->instance, TK_VERB_POP, 0) : NULL;
    tk_text_add(&state, seen);
    for (int i = 0; popper && i < 2; i++)
        tk_text_format(&state, "%s\n", tk_outcome_text(popper, tk_world_call(world, popper, (tk_inputs){0})));
    seen = tk_kept(&state);
    tk_world_close(world);
    return seen;
}

void tk_check_input_not_retained(tk_test *t, const tk_trial *trial) {
    bool taken = false;
    for (tk_key_choice choice = TK_HELD_KEY; choice <= TK_NEW_KEY; choice++) {
        const char *wanted = state_after_call(t, trial, choice, false, &taken);
        if (!tk_same_text(state_after_call(t, trial, choice, false, &taken), wanted))
            TK_SKIP_CHECK(t, "the state differs between two instances with one history");
        tk_expect_same(t, state_after_call(t, trial, choice, true, &taken), wanted,
                       "the state changed when the inputs of '%s' were overwritten after the call",
                       trial->check->method->name);
    }
    if (!taken) tk_skip_as_refused(t, trial->check->method);
}

void tk_check_outputs_written(tk_test *t, const tk_trial *trial) {
    const tk_method *method = trial->check->method;
    const char *said[3];
    for (size_t i = 0; i < TK_COUNT(said); i++) {
        tk_world *world = tk_world_restart(t, trial, TK_SEEDED);
        tk_inputs inputs = tk_world_inputs(world, method, TK_HELD_KEY);
        inputs.prefill = i == 2 ? PREFILL : 0; /* a valid bool, and no valid pointer */
        tk_outcome outcome = tk_world_call(world, method, inputs);
        if (outcome.unwritten)
            TK_FAIL_CHECK(t, "'%s' gave ok, and left $%s unwritten", method->name, outcome.unwritten->name);
        if (outcome.status != TK_STATUS_OK)
            TK_SKIP_CHECK(t, "'%s' gave %s, so it had no outputs; a 'seed' hook can change that",
                          method->name, tk_status_name(outcome.status));
        said[i] = tk_outcome_text(method, outcome);
        tk_world_close(world);
    }
    if (!tk_same_text(said[0], said[1]))
        TK_SKIP_CHECK(t, "the outputs differ between two instances with one history");
    tk_expect_same(t, said[2], said[0], "the outputs of '%s' depend on what their memory held before",
                   method->name);
}

void tk_check_isolation(tk_test *t, const tk_trial *trial) {
    if (tk_source_is_singleton(trial->source)) {
        t->waived = true;
        TK_SKIP_CHECK(t, "this subject is a singleton");
    }
    tk_test_hint(t, "if instances are meant to share their state, declare 'singleton'");
    tk_world *first = tk_world_open(t, trial, 1);
    first->instance->label = "the first";
    tk_random shared = t->random;
    for (size_t i = 0; i < first->map_count; i++) tk_world_inputs(first, first->maps[i]->writer, TK_NEW_KEY);
    const char *before = tk_world_require_state(first);
    if (!tk_same_text(tk_world_state(first), before))
        TK_SKIP_CHECK(t, "the state changes by itself; an 'observe' hook can leave out what does");
    tk_source source = trial->source;
    source.may_fail = true;
    tk_instance *instance = tk_instance_open(t, source);
    if (!instance->alive)
        TK_SKIP_CHECK(t,
                      "a second instance could not be constructed; declare 'singleton' if that is as meant");
    instance->label = "the second";
    t->random = shared; /* so that it writes a key that the first is asked for */
    tk_world *second = tk_world_of(instance, NULL);
    for (size_t i = 0; i < second->map_count; i++)
        tk_world_call(second, second->maps[i]->writer,
                      tk_world_inputs(second, second->maps[i]->writer, TK_NEW_KEY));
    tk_world_seed(second, 1);
    for (int i = 0; i < TK_SEEDED * 2; i++) tk_world_step(second, false);
    tk_expect_same(t, tk_world_state(first), before, "calls on a second instance changed the first");
    tk_world_close(second);
    tk_expect_same(t, tk_world_state(first), before, "freeing a second instance changed the first");
    tk_world_close(first);
}

void tk_check_allocator_honoured(tk_test *t, const tk_trial *trial) {
    static tk_allocation_fault counter;
    require_interposer(t);
    const tk_fixture_entry *hook = tk_fixture_hook(trial->source.interface, "allocator");
    {
        TK_USER_SCOPE;
        hook->run(t, tk_alloc(t, hook->size), &(tk_hook){0});
    }
    counter = (tk_allocation_fault){0};
    tk_source source = trial->source;
    source.counter = &counter;
    tk_instance *instance = tk_instance_open(t, source);
    tk_exercise_everything(instance, trial->check);
    tk_world *world = tk_world_of(instance, NULL);
    for (int i = 0; i < TK_SEEDED * 4; i++) tk_world_step(world, false);
    tk_instance_close(instance);
    if (!counter.seen) return;
    tk_text message = {0};
    tk_text_format(&message, "%zu allocations bypassed the installed allocator; the first is in ",
                   counter.seen);
    tk_heap_describe_caller(counter.first_caller, &message);
    tk_text_truncate(&t->journal, 0);
    tk_test_fail_with(t, t->origin, &message);
}

void tk_check_members(tk_instance *instance, const tk_check *check) {
    (void)check;
    const tk_interface *interface = instance->source.interface;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++)
        if (method->is_present && !method->optional &&
            !method->is_present(&(tk_frame){.self = instance->self}))
            tk_test_record(instance->t, method->origin,
                           "the member '%s' is NULL; if it may be, mark it 'optional'", method->name);
}
