/* Calls whose results are not judged: what is under test is that nothing crashes, hangs or leaks. */
#include "suite/checks.h"

#include "suite/map.h"

enum { SEEDED = 2, MANY = 20 };

static bool works_on_entries(tk_verb verb) {
    return (verb >= TK_VERB_PUT && verb <= TK_VERB_CLEAR) || verb == TK_VERB_EACH;
}

static bool write_entry(tk_map *map, tk_entry *entry, void *edge) {
    if (!entry) return false;
    entry->value = tk_map_value_for(map, entry, edge);
    bool accepted =
        tk_instance_call(map->instance, map->writer, (tk_inputs){.key = entry->key, .value = entry->value})
            .status == TK_STATUS_OK;
    if (accepted) entry->presence = TK_PRESENT;
    return accepted;
}

/* Returns the last entry that the subject took, or NULL. */
static tk_entry *seed(tk_map *map, size_t count) {
    tk_entry *last = NULL;
    for (tk_entry *entry; count-- && write_entry(map, entry = tk_map_plain_entry(map), NULL);) last = entry;
    return last;
}

static size_t push(tk_instance *instance, unsigned group, size_t count) {
    const tk_method *pusher = tk_instance_find(instance, TK_VERB_PUSH, group);
    size_t pushed = 0;
    /* Pushing onto a full queue may be undefined, unless it can be refused. */
    if (pusher && pusher->call.statuses == 1U << TK_STATUS_OK) count = 1;
    while (pusher && pushed < count &&
           tk_instance_call(instance, pusher, (tk_inputs){0}).status == TK_STATUS_OK)
        pushed++;
    return pushed;
}

static bool can_fail(const tk_method *method) {
    return method && (method->absent_ok || method->call.statuses != 1U << TK_STATUS_OK);
}

void tk_exercise_smoke(tk_instance *instance, const tk_check *check) {
    const tk_method *method = check->method;
    tk_inputs inputs = {0};
    tk_instance_require(instance, method);
    if (method->verb != TK_VERB_FREE) tk_instance_hook(instance, "seed", NULL);
    tk_map *map = works_on_entries(method->verb) ? tk_map_view(instance, method, NULL) : NULL;
    bool has_item = true;
    if (map && map->writer && map->key_role) {
        const tk_entry *held = seed(map, method == map->writer ? 1 : SEEDED);
        if (method == map->writer) return;
        if (held) inputs.key = held->key;
        has_item = held || !tk_callable_role(&method->call, "key");
    } else if (method->verb == TK_VERB_POP || method->verb == TK_VERB_PEEK) {
        has_item = push(instance, method->group, 1);
    }
    if (!has_item && !can_fail(method))
        tk_skip(instance->t, "'%s' needs an item, and none could be written", method->name);
    if (method->verb == TK_VERB_OTHER)
        tk_test_hint(instance->t,
                     "'%s' was called on a fresh subject with arbitrary inputs; if that is not allowed, "
                     "say so with 'domain', 'sample', 'order-after' or 'skip smoke \"reason\"'",
                     method->name);
    tk_instance_call(instance, method, inputs);
}

static void call_with_key(tk_map *map, const tk_method *method, const tk_entry *entry) {
    if (method && entry && (entry->presence == TK_PRESENT || can_fail(method)))
        tk_instance_call(map->instance, method, (tk_inputs){.key = entry->key});
}

/* Every path that replaces, refuses or drops a value is a chance to forget one. */
static void write_twice_and_drop(tk_map *map, tk_entry *entry, void *edge) {
    write_entry(map, entry, edge);
    write_entry(map, entry, edge);
    const tk_method *keyed[] = {map->reader, map->asker, map->deleter};
    for (size_t i = 0; i < TK_COUNT(keyed); i++) call_with_key(map, keyed[i], entry);
    if (map->deleter) entry->presence = TK_ABSENT;
    for (size_t i = 0; i < TK_COUNT(keyed); i++) call_with_key(map, keyed[i], entry);
}

static void write_once(tk_map *map, tk_entry *entry, void *edge) {
    if (edge) write_entry(map, entry, edge);
}

static void exercise_map(tk_instance *instance, const tk_method *writer) {
    tk_map *map = tk_map_view(instance, writer, NULL);
    if (!map->key_role || !seed(map, SEEDED)) return;
    write_twice_and_drop(map, &map->entries[0], NULL);
    tk_map_each_unusual(map, write_twice_and_drop);
    seed(map, tk_map_many(map));
    if (map->counter) tk_instance_call(instance, map->counter, (tk_inputs){0});
    if (map->clearer) tk_instance_call(instance, map->clearer, (tk_inputs){0});
    /* What is left is for the destructor to free. */
    map = tk_map_view(instance, writer, NULL);
    if (map->clearer || writer->call.statuses != 1U << TK_STATUS_OK) {
        if (seed(map, SEEDED)) tk_map_each_unusual(map, write_once);
    }
}

void tk_exercise_everything(tk_instance *instance, const tk_check *check) {
    (void)check;
    const tk_interface *interface = instance->source.interface;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++) {
        if (!tk_instance_offers(instance, method)) continue;
        if (method->verb == TK_VERB_PUT || method->verb == TK_VERB_ADD) exercise_map(instance, method);
        if (method->verb == TK_VERB_POP && push(instance, method->group, MANY))
            tk_instance_call(instance, method, (tk_inputs){0});
    }
}
