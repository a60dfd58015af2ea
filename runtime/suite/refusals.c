/* What is invalid is refused, what fails leaves nothing behind, and what succeeds gives valid outputs. */
#include "suite/lifecycle.h"

#include "interpose/heap.h"
#include "process/census.h"
#include "process/child.h"
#include "process/tree.h"

#include <stdio.h>
#include <string.h>

enum { MOST_CASES = 1000, NAME_BYTES = 256, MOST_ATTEMPTS = 64 };

/* A hook is called with 0, 1, 2... in `value`, and names each case, until it names none or the last again. */
typedef struct {
    const tk_trial *trial;
    const char *hook;
    bool retries;
    long long number;
    bool ended;
    char name[NAME_BYTES];
} series;

static bool is_new_case(series *cases, const tk_hook *hook) {
    cases->ended = !hook->name || (cases->number && strncmp(hook->name, cases->name, NAME_BYTES - 1) == 0);
    if (!cases->ended) (void)snprintf(cases->name, NAME_BYTES, "%s", hook->name);
    return !cases->ended;
}

/* Each case has a process of its own, so that a hook need not undo what it sets. */
static void run_cases(tk_test *t, series given, tk_test_body *body) {
    series *cases = tk_child_share(t, sizeof *cases);
    for (*cases = given; cases->number <= MOST_CASES; cases->number++) {
        tk_text_truncate(&t->journal, 0);
        tk_child_run(t, body, &cases);
        if (cases->ended && !cases->number)
            TK_SKIP_CHECK(t, "the '%s' hook names no case in hook->name", given.hook);
        if (cases->ended) return;
    }
    TK_FAIL_CHECK(t, "the '%s' hook names over %d cases; after the last, leave hook->name NULL", given.hook,
                  MOST_CASES);
}

/* A library may keep what it sets up at its first call for good, so the first attempt answers only for files.
 * False if there is no such case. */
static bool attempt_creation(tk_test *t, series *cases, tk_source source, bool first,
                             tk_heap_totals *growth) {
    size_t mark = tk_test_mark(t);
    tk_hook hook = {.value = cases->number};
    tk_life_hook(t, source, cases->hook, &hook);
    if (first && !is_new_case(cases, &hook)) return false;
    source.configuration = hook.argument;
    const tk_tree *tree = tk_tree_take(t, source.directory);
    tk_census *census = first ? NULL : tk_census_take(t);
    tk_heap_totals before = tk_heap_live();
    tk_instance *instance = NULL;
    bool accepted = tk_life_try(t, source, &instance), was_constructed = instance->alive;
    if (accepted && cases->retries)
        TK_SKIP_CHECK(t, "the '%s' hook did not make it fail: %s", cases->hook, cases->name);
    if (accepted) TK_FAIL_CHECK(t, "an invalid configuration was accepted: %s", cases->name);
    tk_instance_close(instance);
    /* What a constructor that succeeded has made is the subject's, whatever a later phase says. */
    const char *left = was_constructed ? NULL : tk_tree_difference(tree, TK_TREE_ANY);
    if (left) TK_FAIL_CHECK(t, "the construction failed (%s), and yet %s", cases->name, left);
    bool is_freed = !was_constructed || tk_interface_destructor(source.interface);
    if (census && is_freed && (left = tk_census_excess(census)))
        TK_FAIL_CHECK(t, "the construction failed (%s), and left %s", cases->name, left);
    tk_heap_totals after = tk_heap_live();
    *growth = is_freed && after.bytes > before.bytes ? (tk_heap_totals){.bytes = after.bytes - before.bytes}
                                                     : (tk_heap_totals){0};
    tk_test_unwind(t, mark);
    return true;
}

static void fail_creation(tk_test *t, const void *context) {
    series *cases = *(series *const *)context;
    tk_source source = tk_life_home(t, cases->trial);
    tk_heap_totals growth;
    if (cases->trial->watches_leaks) tk_heap_watch();
    if (!attempt_creation(t, cases, source, true, &growth)) return;
    if (cases->retries) {
        tk_world *world = tk_life_begin(t, source, "after an attempt that failed");
        tk_life_work(world);
        tk_world_close(world);
    }
    size_t length = t->journal.length;
    for (int attempt = 1; attempt == 1 || growth.bytes; attempt++) {
        if (attempt == MOST_ATTEMPTS)
            TK_FAIL_CHECK(t, "each construction that fails (%s) leaks %zu bytes", cases->name, growth.bytes);
        tk_text_truncate(&t->journal, length);
        attempt_creation(t, cases, tk_life_home(t, cases->trial), false, &growth);
    }
}

void tk_check_bad_config(tk_test *t, const tk_trial *trial) {
    run_cases(t, (series){trial, "bad_config", .retries = false}, fail_creation);
}

void tk_check_failed_create(tk_test *t, const tk_trial *trial) {
    tk_test_hint(t, "'break_create' undoes what it does with tk_defer, which runs before the next attempt");
    run_cases(t, (series){trial, "break_create", .retries = true}, fail_creation);
}

static void offer_invalid(tk_test *t, series *cases, const char *what, size_t seeded) {
    tk_world *world = tk_life_fresh(t, cases->trial);
    if (seeded) tk_world_seed(world, seeded);
    const char *before = tk_life_state(world);
    tk_hook hook = {.value = cases->number};
    tk_instance_hook(world->instance, cases->hook, &hook);
    if (!is_new_case(cases, &hook)) return;
    if (!hook.done) tk_test_hint(t, "'%s' sets hook->done if the subject refused", cases->hook);
    if (!hook.done) TK_FAIL_CHECK(t, "invalid %s was accepted: %s", what, cases->name);
    tk_expect_same(t, tk_world_state(world), before, "invalid %s was refused (%s), and yet changed the state",
                   what, cases->name);
    if (!seeded) tk_world_seed(world, 1);
}

static void offer_bad_seed(tk_test *t, const void *context) {
    offer_invalid(t, *(series *const *)context, "seed data", 0);
}

static void offer_bad_input(tk_test *t, const void *context) {
    offer_invalid(t, *(series *const *)context, "input", TK_SEEDED);
}

void tk_check_bad_seed(tk_test *t, const tk_trial *trial) {
    run_cases(t, (series){trial, .hook = "bad_seed"}, offer_bad_seed);
}

void tk_check_bad_input(tk_test *t, const tk_trial *trial) {
    run_cases(t, (series){trial, .hook = "bad_input"}, offer_bad_input);
}

static void fail_once(tk_world *world, const tk_method *method, tk_inputs inputs, bool first) {
    tk_test *t = world->t;
    const char *before = method->phase ? NULL : tk_life_state(world), *left = NULL;
    const tk_tree *tree = tk_tree_take(t, world->instance->tmpdir);
    tk_census *census = first ? NULL : tk_census_take(t);
    tk_instance_hook(world->instance, "break", &(tk_hook){.method = method->name});
    tk_outcome outcome = tk_world_call(world, method, inputs);
    tk_instance_hook(world->instance, "heal", &(tk_hook){.method = method->name});
    if (outcome.status == TK_STATUS_OK)
        TK_SKIP_CHECK(t, "the 'break' hook did not make '%s' fail", method->name);
    if (before)
        tk_expect_same(t, tk_world_state(world), before, "'%s' failed, and yet changed the state",
                       method->name);
    /* A log or a journal may well record the attempt. */
    if ((left = tk_tree_difference(tree, TK_TREE_CREATED | TK_TREE_REMOVED)))
        TK_FAIL_CHECK(t, "'%s' failed, and yet %s", method->name, left);
    if (census && (left = tk_census_excess(census)))
        TK_FAIL_CHECK(t, "'%s' failed, and left %s", method->name, left);
}

/* Under a new key a put creates, and under one that is held it updates. */
static void fail_and_retry(tk_test *t, const void *context) {
    const tk_trial *trial = context;
    const tk_method *method = trial->check->method;
    for (int round = 0; round < (method->verb == TK_VERB_PUT ? 2 : 1); round++) {
        tk_world *world = tk_world_of(tk_instance_open(t, tk_life_home(t, trial)), method);
        if (!method->phase) tk_world_seed(world, TK_SEEDED);
        tk_inputs inputs = tk_world_inputs(world, method, round ? TK_HELD_KEY : tk_usual_key(method));
        if (method->after && !world->instance->called[method->after - trial->source.interface->methods])
            tk_instance_call(world->instance, method->after, (tk_inputs){0});
        fail_once(world, method, inputs, true);
        fail_once(world, method, inputs, false);
        tk_outcome outcome = tk_world_call(world, method, inputs);
        if (outcome.status != TK_STATUS_OK)
            TK_FAIL_CHECK(t, "'%s' gave %s on the attempt after a failure, want ok", method->name,
                          tk_outcome_text(method, outcome));
        tk_map *map = tk_world_map(world, method);
        for (size_t i = 0; map && i < map->count; i++)
            if (map->entries[i].key == inputs.key)
                tk_map_expect(map, &map->entries[i], "after a failure and a second attempt");
        tk_world_close(world);
    }
}

void tk_check_clean_failure(tk_test *t, const tk_trial *trial) {
    TK_TRIAL_NEEDS(t, trial, "break", "heal");
    tk_child_run(t, fail_and_retry, trial);
}

static size_t outputs_judged;

static void judge_outputs(tk_instance *instance, const tk_method *method, tk_outcome outcome) {
    for (size_t i = 0; i < method->call.role_count && outcome.status == TK_STATUS_OK && instance->alive;
         i++) {
        if (!outcome.outputs[i]) continue;
        tk_hook hook = {.method = method->name,
                        .name = method->call.roles[i].name,
                        .argument = (void *)outcome.outputs[i]};
        tk_instance_hook(instance, "check_output", &hook);
        outputs_judged++;
    }
}

void tk_check_valid_outputs(tk_test *t, const tk_trial *trial) {
    outputs_judged = 0;
    for (int round = 0; round < TK_SEEDED; round++) {
        tk_text_truncate(&t->journal, 0);
        tk_life_tour(t, trial, judge_outputs);
    }
    if (!outputs_judged)
        TK_SKIP_CHECK(t, "no method gave an output; a 'seed' hook or a sample can change that");
}
