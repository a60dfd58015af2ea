/* What a method's shape promises, where it has no verb. */
#include "suite/world.h"

#include "subject/fixture.h"
#include "value/value.h"

#include <string.h>

enum { SAMPLES = 4, MOST_BATCHED = 5 };

#define OWN_TO_AN_INSTANCE "id uuid guid token seed created time timestamp address addr handle"

/* `terms` says that the answer is also the same on another instance. */
void tk_check_stable(tk_test *t, const tk_trial *trial) {
    const tk_method *method = trial->check->method;
    const char *first = NULL;
    for (int round = 0; round < (trial->check->terms ? 2 : 1); round++) {
        tk_world *world = tk_world_open(t, trial, TK_SEEDED);
        tk_test_hint(t,
                     "a const receiver or 'shape' says that '%s' only reads%s; if not, add 'skip shape "
                     "\"reason\"'",
                     method->name, trial->check->terms ? ", and gives the same on every instance" : "");
        tk_inputs inputs = tk_world_inputs(world, method, TK_HELD_KEY);
        const char *said = tk_outcome_text(method, tk_world_call(world, method, inputs));
        /* What is made from the instance's directory is its own. */
        if (round && !world->instance->tmpdir && !tk_method_is_named(method, OWN_TO_AN_INSTANCE))
            tk_expect_same(t, said, first, "'%s' gave another answer on a second instance", method->name);
        first = said;
        for (int i = 0; i < SAMPLES; i++)
            tk_expect_same(t, tk_outcome_text(method, tk_world_call(world, method, inputs)), said,
                           "'%s' gave another answer to the same call", method->name);
        tk_world_close(world);
    }
}

void tk_check_emptiness(tk_instance *instance, const tk_check *check) {
    tk_world *world = tk_world_of(instance, check->method);
    for (size_t seeded = 0; seeded < 2; seeded++) {
        if (seeded) tk_world_seed(world, 1);
        for (int i = 0; i < 2; i++)
            if (!tk_world_call(world, check->method, (tk_inputs){0}).result != (bool)seeded)
                TK_FAIL_CHECK(instance->t, "'%s' is %s", check->method->name,
                              seeded ? "true after a write" : "false on a fresh subject");
    }
}

void tk_check_accepts(tk_test *t, const tk_trial *trial) {
    const tk_method *method = trial->check->method;
    tk_test_hint(t, "if these inputs are not valid, say which are with 'domain' or 'sample'");
    for (int i = 0; i < SAMPLES; i++) {
        tk_text_truncate(&t->journal, 0);
        tk_instance *instance = tk_instance_open(t, trial->source);
        tk_instance_require(instance, method);
        tk_instance_hook(instance, "seed", NULL);
        tk_outcome outcome = tk_instance_call(instance, method, (tk_inputs){0});
        if (outcome.status != TK_STATUS_OK)
            TK_FAIL_CHECK(t, "'%s' gave %s for ordinary inputs, want ok", method->name,
                          tk_outcome_text(method, outcome));
        tk_instance_close(instance);
    }
}

void tk_check_survives(tk_instance *instance, const tk_check *check) {
    const tk_method *method = check->method;
    tk_world *world = tk_world_seed(tk_world_of(instance, method), TK_SEEDED);
    for (int i = 0; i < (method->call.role_count ? SAMPLES * 4 : 1); i++)
        tk_world_call(world, method, tk_world_inputs(world, method, TK_HELD_KEY));
    if (instance->alive) tk_world_state(world);
}

void tk_check_lifecycle(tk_instance *instance, const tk_check *check) {
    tk_outcome outcome = tk_world_call(tk_world_of(instance, check->method), check->method, (tk_inputs){0});
    if (outcome.status != TK_STATUS_OK)
        TK_FAIL_CHECK(instance->t, "'%s' gave %s on a fresh subject, want ok", check->method->name,
                      tk_outcome_text(check->method, outcome));
}

void tk_check_poison(tk_instance *instance, const tk_check *check) {
    const tk_method *method = check->method;
    tk_world *world = tk_world_of(instance, method);
    tk_outcome outcome = tk_world_call(world, method, (tk_inputs){0});
    if (outcome.status != TK_STATUS_OK)
        TK_FAIL_CHECK(instance->t, "'%s' gave %s on a fresh subject, want ok", method->name,
                      tk_outcome_text(method, outcome));
    TK_REQUIRE_HOOKS(instance, "poison");
    tk_instance_hook(instance, "poison", &(tk_hook){.method = method->name});
    outcome = tk_world_call(world, method, (tk_inputs){0});
    if (outcome.status == TK_STATUS_OK)
        TK_FAIL_CHECK(instance->t, "'%s' is still clean after the 'poison' hook", method->name);
    for (int i = 0; i < SAMPLES * 2; i++) {
        if (i) tk_world_step(world, false);
        tk_expect_same(instance->t, tk_outcome_text(method, tk_world_call(world, method, (tk_inputs){0})),
                       tk_outcome_text(method, outcome), "the error of '%s' did not stick", method->name);
    }
}

/* Returns the buffer of values, or NULL after a failure. */
static const char *read_batch(tk_world *world, const tk_method *method, const tk_map *map,
                              const tk_entry *const *entries, size_t count) {
    const tk_type *key = map->key_role->type;
    tk_bytes keys = {tk_arena_alloc(&world->instance->arena, count * key->size, 0), count * key->size, 0};
    for (size_t i = 0; i < count; i++) memcpy((char *)keys.ptr + i * key->size, entries[i]->key, key->size);
    const void *all[] = {&keys, &keys};
    tk_outcome outcome = tk_instance_call(
        world->instance, method,
        (tk_inputs){.all = all, .has_capacity = true, .capacity = count * map->value_role->type->size});
    if (outcome.overran) TK_FAIL_CHECK(world->t, "'%s' wrote more than %zu values", method->name, count);
    return outcome.value ? ((const tk_bytes *)outcome.value)->ptr : NULL;
}

void tk_check_batch(tk_instance *instance, const tk_check *check) {
    const tk_method *method = check->method;
    tk_world *world = tk_world_seed(tk_world_of(instance, method), MOST_BATCHED);
    tk_map *map = tk_world_map(world, method);
    const tk_entry *entries[MOST_BATCHED];
    size_t count = 0;
    for (size_t i = 0; map && i < map->count && count < MOST_BATCHED; i++)
        if (map->entries[i].presence == TK_PRESENT) entries[count++] = &map->entries[i];
    if (!map || !count) TK_SKIP_CHECK(instance->t, "no entry could be written");
    if (!map) return;
    const tk_type *type = map->value_role->type;
    read_batch(world, method, map, entries, 0);
    const tk_entry *absent = count > 2 ? tk_map_plain_entry(map) : NULL;
    for (int with_miss = 0; with_miss <= (absent != NULL); with_miss++) {
        if (with_miss) entries[1] = absent;
        const char *values = read_batch(world, method, map, entries, count);
        if (!check->partner) return; /* the smoke test */
        if (!values && !with_miss)
            TK_FAIL_CHECK(instance->t, "'%s' failed, though every key is present", method->name);
        for (size_t i = 0; values && i < count; i++)
            if (entries[i] != absent && !tk_value_equal(type, values + i * type->size, entries[i]->value))
                TK_FAIL_CHECK(instance->t, "'%s' gave another value for %s than was written%s", method->name,
                              tk_map_key_text(map, entries[i]), with_miss ? ", beside a missing key" : "");
    }
}
