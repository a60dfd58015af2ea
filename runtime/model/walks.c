/* Holds a map's visitors and cursors to its entries. A walk is one step, so no write comes in between. */
#include "model/map.h"

#include "subject/fixture.h"
#include "suite/map.h"
#include "value/scalar.h"
#include "value/span.h"
#include "value/value.h"

#include <string.h>

enum { LONGEST_STRETCH = 8, ALWAYS_WALKED = 500 };

typedef struct {
    tk_listener listener; /* first */
    tk_map_reference *map;
    bool is_ordered, is_keyed;
    long long reply;
    const void *from;
    const tk_slot *last;
    size_t visits;
    const char *problem; /* kept for afterwards, since a callback runs inside the subject's call */
    const char *culprit;
} walk;

static bool has_natural_order(const tk_type *type) { return !type->hooks && type->kind <= TK_KIND_BYTES; }

static int compare_keys(const tk_map_reference *map, const void *left, const void *right) {
    const tk_type *type = map->key_role->type;
    tk_machine *machine = map->reference.machine;
    const tk_fixture_entry *entry = tk_fixture_hook(machine->interface, "compare");
    if (entry) {
        tk_hook hook = {.argument = (const void *[]){left, right}};
        entry->run(machine->t, machine->instance->self, &hook);
        return (hook.value > 0) - (hook.value < 0);
    }
    if (type->kind == TK_KIND_FLOAT)
        return (tk_float_load(type, left) > tk_float_load(type, right)) -
               (tk_float_load(type, left) < tk_float_load(type, right));
    if (type->kind <= TK_KIND_ENUM)
        return tk_wide_less(type, tk_integer_load(type, right), tk_integer_load(type, left)) -
               tk_wide_less(type, tk_integer_load(type, left), tk_integer_load(type, right));
    tk_span a = tk_span_load(type, left), b = tk_span_load(type, right);
    int order = memcmp(a.start, b.start, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static void object(walk *now, const char *problem, const void *key) {
    if (now->problem) return;
    now->problem = problem;
    now->culprit = tk_machine_show(now->map->reference.machine, now->map->key_role->type, key);
}

static long long visit(tk_listener *listener, const void *key, const void *value) {
    walk *now = (walk *)listener;
    tk_map_reference *map = now->map;
    tk_machine *machine = map->reference.machine;
    if (++now->visits > 2 * map->entries.slots + 1)
        tk_stream_fail(machine->stream, TK_FAILURE_DIVERGENCE, machine->stepping->origin,
                       "the walk does not end");
    if (!key) return now->reply;
    now->is_keyed = true;
    tk_slot *slot = tk_entries_slot(&map->entries, key, false);
    if (!slot || !slot->belief.may_be_present)
        object(now, "which is absent", key);
    else if (slot->walk == map->walks)
        object(now, "a second time", key);
    else if (!tk_map_confirm(map, slot, value))
        object(now, "with the wrong value", key);
    else if (now->is_ordered && (now->last ? compare_keys(map, now->last->key, key) >= 0
                                           : now->from && compare_keys(map, now->from, key) > 0))
        object(now, "out of order", key);
    if (slot) slot->walk = map->walks, now->last = slot;
    return now->reply;
}

static const void *output_like(const tk_method *method, tk_outcome outcome, const tk_role *wanted,
                               const void *taken) {
    for (size_t i = 0; wanted && i < method->call.role_count; i++)
        if (outcome.outputs[i] && outcome.outputs[i] != taken && method->call.roles[i].type == wanted->type)
            return outcome.outputs[i];
    return NULL;
}

/* Returns whether it came to the end. */
static bool follow_cursor(walk *now, const tk_method *opener, size_t stretch) {
    tk_map_reference *map = now->map;
    tk_machine *machine = map->reference.machine;
    const tk_method *method = opener;
    const void **all =
        tk_arena_alloc(&machine->stream->arena, map->next->call.role_count * sizeof(void *), 0);
    tk_outcome first = tk_map_call(map, opener, (tk_inputs){.key = now->from}), got = first;
    for (; got.status == TK_STATUS_OK; method = map->next) {
        const void *key = output_like(method, got, map->key_role, NULL);
        if (key || method->verb != TK_VERB_SEEK)
            visit(&now->listener, key, output_like(method, got, map->value_role, key));
        if (now->problem || (stretch && now->visits >= stretch)) break;
        for (size_t i = 0; i < map->next->call.role_count; i++)
            if (map->next->call.roles[i].type == map->key_role->type && !map->next->call.roles[i].partitions)
                all[i] = key;
        got = tk_map_call(map, map->next, (tk_inputs){.all = all, .handle = first.handle});
    }
    if (tk_outcome_has_cursor(opener, first) && opener->closer && !now->problem)
        tk_machine_call(machine, opener->closer, (tk_inputs){.handle = first.handle});
    /* A key to seek may be one that the subject refuses. */
    const tk_slot *sought =
        now->from && !now->visits ? tk_entries_slot(&map->entries, now->from, false) : NULL;
    bool is_refused = now->from && !now->visits && !(sought && sought->is_valid) &&
                      got.status != TK_STATUS_END && got.status != TK_STATUS_MISS;
    return got.status != TK_STATUS_OK && got.status != TK_STATUS_NOMEM && !is_refused;
}

/* Libraries disagree on which result of a callback means "go on", so the other is tried if one stops. */
static bool visit_all(walk *now, const tk_method *method) {
    tk_map_reference *map = now->map;
    tk_outcome outcome = tk_map_call(map, method, (tk_inputs){.listener = &now->listener});
    if (now->visits == 1 && map->entries.most > 1 && method->call.callback->has_result && !now->problem) {
        *now = (walk){now->listener, map, now->is_ordered, .reply = 1};
        map->walks++;
        outcome = tk_map_call(map, method, (tk_inputs){.listener = &now->listener});
    }
    return outcome.status != TK_STATUS_NOMEM;
}

static void find_passed_over(walk *now, bool is_whole) {
    tk_map_reference *map = now->map;
    if (!is_whole && !(now->is_ordered && now->last)) return;
    for (const tk_slot *slot = map->entries.newest; slot && !now->problem; slot = slot->older)
        if (slot->walk != map->walks && tk_entries_is_sure(&map->entries, slot) &&
            (!now->from || compare_keys(map, slot->key, now->from) >= 0) &&
            (is_whole || compare_keys(map, slot->key, now->last->key) < 0))
            object(now, "", slot->key);
}

void tk_map_walk(tk_map_reference *map, const tk_method *method) {
    tk_machine *machine = map->reference.machine;
    tk_stream *stream = machine->stream;
    const char *model = machine->interface->model;
    walk now = {{.visit = visit}, map, .is_ordered = model && strcmp(model, "ordered-map") == 0};
    if (now.is_ordered && !has_natural_order(map->key_role->type))
        TK_REQUIRE_HOOKS(machine->instance, "compare");
    if (method->verb == TK_VERB_SEEK && !now.is_ordered) return;
    if (method->verb == TK_VERB_SEEK)
        now.from = tk_machine_draw(machine, map->writer, map->key_role, TK_POOL_KEYS);
    size_t stretch =
        method->verb == TK_VERB_EACH
            ? 0
            : tk_choose(stream, LONGEST_STRETCH, tk_roll(stream, LONGEST_STRETCH + 1), TK_MARK_NONE);
    /* A cursor that nothing frees may be one that frees itself at its end. */
    if (method->call.handle_size && !method->closer && !method->shares_handle) stretch = 0;
    /* A walk costs as much as the map is large, so a large one has fewer. */
    size_t odds = map->entries.most / ALWAYS_WALKED;
    if (odds && tk_choose(stream, 1, tk_roll(stream, 2 * odds) > 0, TK_MARK_NONE)) return;
    map->walks++;
    bool is_whole =
        method->verb == TK_VERB_EACH ? visit_all(&now, method) : follow_cursor(&now, method, stretch);
    if (now.is_keyed || !now.visits) find_passed_over(&now, is_whole);
    if (now.problem && now.is_ordered)
        tk_test_hint(machine->t, "'ordered-map' means numbers ascending, and text and bytes as memcmp has "
                                 "them; a 'compare' hook says otherwise");
    if (now.problem)
        tk_stream_fail(stream, TK_FAILURE_DIVERGENCE, method->origin, "the walk from '%s' %s %s%s%s",
                       method->name, *now.problem ? "gave" : "left out", now.culprit, *now.problem ? " " : "",
                       now.problem);
    if (is_whole && !now.from && (now.visits < map->entries.least || now.visits > map->entries.most))
        tk_stream_fail(stream, TK_FAILURE_DIVERGENCE, method->origin,
                       "the walk from '%s' gave %zu items; want %zu", method->name, now.visits,
                       map->entries.most);
}
