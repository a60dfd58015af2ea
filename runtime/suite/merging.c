/* The laws of `crdt-merge`. Replicas are rebuilt from their seeds for each side of a law, since none can be
 * copied. */
#include "suite/world.h"

#include "value/value.h"

#include <string.h>

enum { REPLICAS = 3, SHARED_KEYS = 4, WRITES = 10 };

typedef struct {
    tk_test *t;
    const tk_method *merge;
    tk_world *worlds[REPLICAS];
} replicas;

/* All replicas write the same few keys, each with its own values. */
static tk_world *open_replica(tk_test *t, const tk_trial *trial, size_t index) {
    static const char *const labels[REPLICAS] = {"a", "b", "c"};
    tk_world *world = tk_world_open(t, trial, 0);
    world->instance->label = labels[index];
    for (size_t i = 0; i < world->map_count * SHARED_KEYS; i++)
        tk_map_plain_entry(world->maps[i / SHARED_KEYS]);
    t->random = tk_random_from_seed(tk_random_next(&t->random) + index);
    tk_instance_hook(world->instance, "seed", &(tk_hook){.value = (long long)index});
    for (size_t i = 0; i < world->map_count; i++) {
        tk_map *map = world->maps[i];
        for (size_t n = 0; n < map->count; n++) {
            tk_entry *entry = &map->entries[n];
            if (n != index)
                tk_world_call(world, map->writer,
                              (tk_inputs){.key = entry->key, .value = tk_map_value_for(map, entry, NULL)});
        }
    }
    for (size_t step = 0; step < WRITES + index && !world->map_count; step++) tk_world_step(world, false);
    return world;
}

static void merge(const replicas *all, char into, char from) {
    tk_world *target = all->worlds[into - 'a'], *source = all->worlds[from - 'a'];
    const char *before = tk_world_require_state(source);
    tk_text_format(&all->t->journal, "    other = %c;\n", from);
    tk_outcome outcome =
        tk_instance_call(target->instance, all->merge, (tk_inputs){.other = source->instance});
    if (outcome.status != TK_STATUS_OK)
        TK_FAIL_CHECK(all->t, "'%s' gave %s, want ok", all->merge->name,
                      tk_outcome_text(all->merge, outcome));
    tk_expect_same(all->t, tk_world_state(source), before, "'%s' changed its source", all->merge->name);
    for (size_t i = 0; i < target->map_count; i++)
        for (size_t n = 0; n < target->maps[i]->count; n++)
            if (source->maps[i]->entries[n].presence == TK_PRESENT)
                target->maps[i]->entries[n].presence = TK_PRESENT;
}

/* `plan` is pairs of target and source, or one target alone; the result is the state of the last target. */
static const char *state_after(tk_test *t, const tk_trial *trial, const char *plan) {
    replicas all = {t, trial->check->method, {0}};
    for (size_t i = 0; i < REPLICAS; i++) all.worlds[i] = open_replica(t, trial, i);
    const tk_world *last = all.worlds[0];
    for (; *plan; plan += plan[1] ? 2 : 1) {
        if (plan[1]) merge(&all, plan[0], plan[1]);
        last = all.worlds[plan[0] - 'a'];
    }
    const char *state = tk_world_require_state((tk_world *)last);
    tk_world_close(all.worlds[0]);
    return state;
}

void tk_check_crdt_merge(tk_test *t, const tk_trial *trial) {
    static const struct {
        const char *left, *right, *law;
    } laws[] = {{"ab", "abab", "idempotent: merging b into a twice differs from once"},
                {"ab", "ba", "commutative: a with b differs from b with a"},
                {"abac", "bcab", "associative: (a with b) with c differs from a with (b with c)"}};
    if (tk_source_is_singleton(trial->source))
        TK_SKIP_CHECK(t, "a singleton has no second instance to merge");
    for (size_t i = 0; i < TK_COUNT(laws); i++) {
        tk_text_truncate(&t->journal, 0);
        const char *left = state_after(t, trial, laws[i].left);
        if (!i && !tk_same_text(state_after(t, trial, laws[i].left), left))
            TK_SKIP_CHECK(t,
                          "the state differs between two instances with one history; an 'observe' hook can "
                          "leave out what does");
        tk_expect_same(t, state_after(t, trial, laws[i].right), left, "'%s' is not %s",
                       trial->check->method->name, laws[i].law);
    }
    /* A merge that did nothing would keep all three laws only if the replicas were alike. */
    if (tk_same_text(state_after(t, trial, "a"), state_after(t, trial, "b")) &&
        tk_same_text(state_after(t, trial, "a"), state_after(t, trial, "c"))) {
        TK_REQUIRE_HOOKS(tk_world_open(t, trial, 0)->instance, "seed");
        TK_SKIP_CHECK(t, "the replicas are all alike; the 'seed' hook can tell them apart by hook->value");
    }
}
