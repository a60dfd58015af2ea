/* Seeding an instance, choosing inputs for it, and keeping it busy. */
#include "suite/world.h"

#include "subject/sample.h"
#include "value/value.h"

#include <string.h>

static tk_arena kept;
static tk_random start;

static void end_check(void *context) {
    (void)context;
    tk_arena_clear(&kept);
}

void tk_world_begin(tk_test *t) {
    start = t->random;
    tk_defer(t, end_check, NULL);
}

const char *tk_kept(tk_text *text) {
    tk_arena_defer(&kept, NULL, text->data);
    return tk_text_string(text);
}

tk_nature tk_world_nature(const tk_world *world, const tk_method *method) {
    return tk_source_exemption(world->instance->source, method).smoke ? TK_NATURE_UNKNOWN : method->nature;
}

tk_map *tk_world_map(const tk_world *world, const tk_method *method) {
    for (size_t i = 0; i < world->map_count; i++)
        if (world->maps[i]->writer->group == method->group) return world->maps[i];
    return NULL;
}

tk_world *tk_world_of(tk_instance *instance, const tk_method *method) {
    const tk_interface *interface = instance->source.interface;
    tk_world *world = tk_arena_alloc(&instance->arena, sizeof *world, 0);
    *world = (tk_world){.instance = instance, .t = instance->t};
    if (method) tk_instance_require(instance, method);
    for (const tk_method *writer = interface->methods; writer < interface->methods + interface->method_count;
         writer++) {
        bool writes = writer->verb == TK_VERB_PUT || writer->verb == TK_VERB_ADD;
        if (!writes || world->map_count == TK_MOST_MAPS || tk_world_map(world, writer) ||
            !tk_instance_offers(instance, writer))
            continue;
        const tk_method *put = tk_instance_find(instance, TK_VERB_PUT, writer->group);
        tk_map *map = tk_map_view(instance, put ? put : writer, NULL);
        map->origin = instance->t->origin;
        if (map->key_role) world->maps[world->map_count++] = map;
    }
    return world;
}

void tk_world_rewind(tk_test *t) { t->random = start; }

tk_world *tk_world_open(tk_test *t, const tk_trial *trial, size_t seeded) {
    tk_world_rewind(t);
    tk_world *world = tk_world_of(tk_instance_open(t, trial->source), trial->check->method);
    return seeded ? tk_world_seed(world, seeded) : world;
}

tk_world *tk_world_restart(tk_test *t, const tk_trial *trial, size_t seeded) {
    tk_text_truncate(&t->journal, 0);
    return tk_world_open(t, trial, seeded);
}

void tk_world_close(tk_world *world) { tk_instance_close(world->instance); }

/* Before the start, only a method that is ordered after another brings what it needs. */
static bool is_ready_for(tk_instance *instance, const tk_method *writer) {
    return writer && (writer->after || tk_instance_has_started(instance));
}

tk_world *tk_world_seed(tk_world *world, size_t count) {
    tk_instance *instance = world->instance;
    tk_instance_hook(instance, "seed", NULL);
    for (size_t i = 0; i < world->map_count; i++)
        for (size_t n = 0; n < count && is_ready_for(instance, world->maps[i]->writer); n++) {
            const tk_method *writer = world->maps[i]->writer;
            if (tk_world_call(world, writer, tk_world_inputs(world, writer, TK_NEW_KEY)).status !=
                TK_STATUS_OK)
                break;
        }
    /* A queue is left with room, since the method under test may be the one that pushes. */
    const tk_method *pusher = tk_instance_find(instance, TK_VERB_PUSH, 0);
    if (count && is_ready_for(instance, pusher)) tk_instance_call(instance, pusher, (tk_inputs){0});
    return world;
}

static tk_entry *choose_entry(tk_map *map, tk_key_choice choice) {
    size_t first = map->count ? tk_random_between(map->instance->random, 0, map->count - 1) : 0;
    for (size_t i = 0; i < map->count && choice == TK_HELD_KEY; i++)
        if (map->entries[(first + i) % map->count].presence == TK_PRESENT)
            return &map->entries[(first + i) % map->count];
    tk_entry *entry = tk_map_plain_entry(map);
    return entry || !map->count ? entry : &map->entries[first];
}

static bool has_map_verb(const tk_method *method) {
    return method->verb >= TK_VERB_PUT && method->verb <= TK_VERB_CLEAR;
}

static tk_map *map_keyed_by(const tk_world *world, const tk_role *role) {
    for (size_t i = 0; i < world->map_count && !role->domain && !role->sample; i++)
        if (world->maps[i]->key_role->type == role->type) return world->maps[i];
    return NULL;
}

tk_inputs tk_world_inputs(tk_world *world, const tk_method *method, tk_key_choice choice) {
    tk_instance *instance = world->instance;
    const tk_callable *call = &method->call;
    const void **all = tk_arena_alloc(&instance->arena, call->role_count * sizeof(void *), 0);
    tk_map *map = has_map_verb(method) ? tk_world_map(world, method) : NULL;
    tk_entry *entry = map && method->verb < TK_VERB_COUNT ? choose_entry(map, choice) : NULL;
    tk_inputs inputs = {.all = all, .key = entry ? entry->key : NULL};
    if (entry && method->verb <= TK_VERB_ADD) inputs.value = tk_map_value_for(map, entry, NULL);
    bool keyed = has_map_verb(method);
    for (size_t i = 0; i < call->role_count; i++) {
        const tk_role *role = &call->roles[i];
        if (role->passing != TK_PASS_INPUT || role->partitions) continue;
        tk_map *owner = keyed ? NULL : map_keyed_by(world, role);
        const tk_entry *named = owner ? choose_entry(owner, choice) : NULL;
        keyed |= named != NULL;
        all[i] = strcmp(role->name, "key") == 0   ? inputs.key
                 : strcmp(role->name, "val") == 0 ? inputs.value
                                                  : NULL;
        if (!all[i]) all[i] = named ? named->key : tk_sample_plain(instance, method, role);
    }
    return inputs;
}

tk_key_choice tk_usual_key(const tk_method *method) {
    return method->verb == TK_VERB_PUT || method->verb == TK_VERB_ADD ? TK_NEW_KEY : TK_HELD_KEY;
}

bool tk_key_is_allowed(const tk_world *world, const tk_method *method, tk_key_choice choice) {
    if (choice == tk_usual_key(method)) return true;
    bool takes_key = has_map_verb(method) && method->verb < TK_VERB_COUNT;
    for (size_t i = 0; i < method->call.role_count && method->verb == TK_VERB_OTHER; i++)
        takes_key |=
            method->call.roles[i].passing == TK_PASS_INPUT && map_keyed_by(world, &method->call.roles[i]);
    return takes_key && (method->verb == TK_VERB_PUT || method->absent_ok || tk_method_can_fail(method));
}

tk_inputs tk_world_link(tk_world *world, const tk_method *from, tk_inputs inputs, const tk_outcome *outcome,
                        const tk_method *to) {
    const void **all = (const void **)tk_world_inputs(world, to, TK_HELD_KEY).all;
    bool *used = tk_arena_alloc(&world->instance->arena, from->call.role_count * sizeof(bool), 0);
    for (size_t i = 0; i < to->call.role_count; i++)
        for (size_t j = 0; j < from->call.role_count && to->call.roles[i].passing == TK_PASS_INPUT; j++) {
            const tk_role *role = &from->call.roles[j];
            const void *value = role->passing == TK_PASS_INPUT ? inputs.all[j]
                                : outcome                      ? outcome->outputs[j]
                                                               : NULL;
            if (!value || used[j] || role->type != to->call.roles[i].type) continue;
            all[i] = value;
            used[j] = true;
            break;
        }
    return (tk_inputs){.all = all, .handle = outcome ? outcome->handle : NULL};
}

tk_outcome tk_world_call(tk_world *world, const tk_method *method, tk_inputs inputs) {
    tk_outcome outcome = tk_instance_call(world->instance, method, inputs);
    tk_map *map = has_map_verb(method) && outcome.status == TK_STATUS_OK && !inputs.nulled
                      ? tk_world_map(world, method)
                      : NULL;
    for (tk_entry *entry = map ? map->entries : NULL; map && entry < map->entries + map->count; entry++) {
        if (method->verb == TK_VERB_CLEAR || (method->verb == TK_VERB_DEL && entry->key == inputs.key))
            entry->presence = TK_ABSENT;
        if (entry->key != inputs.key || method->verb > TK_VERB_ADD ||
            (method->verb == TK_VERB_ADD && entry->presence == TK_PRESENT))
            continue;
        entry->presence = TK_PRESENT;
        entry->value = inputs.value;
    }
    return outcome;
}

bool tk_world_takes(tk_world *world, const tk_method *method, tk_inputs inputs) {
    bool may_refuse = tk_method_can_fail(method) && tk_instance_has_started(world->instance);
    const char *before = may_refuse ? tk_world_state(world) : NULL;
    return tk_world_call(world, method, inputs).status == TK_STATUS_OK || !world->instance->alive ||
           (before && !tk_same_text(tk_world_state(world), before));
}

void tk_skip_as_refused(tk_test *t, const tk_method *method) {
    TK_SKIP_CHECK(t,
                  "'%s' refused its ordinary inputs; a 'domain', a sample or a 'seed' hook can change that",
                  method->name);
}

static unsigned weight_of(tk_world *world, const tk_method *method, bool reads_only) {
    if (!tk_instance_offers(world->instance, method) || method->in_pair || method->call.callback) return 0;
    tk_nature nature = tk_world_nature(world, method);
    switch (method->verb) {
    case TK_VERB_GET:
    case TK_VERB_HAS: return tk_method_can_fail(method);
    case TK_VERB_COUNT:
    case TK_VERB_SPACE: return 1;
    case TK_VERB_PEEK: return tk_method_can_fail(method);
    case TK_VERB_PUT: return reads_only ? 0 : 4;
    case TK_VERB_ADD:
    case TK_VERB_PUSH: return reads_only ? 0 : 3 * tk_method_can_fail(method);
    case TK_VERB_DEL:
    case TK_VERB_POP: return !reads_only && (tk_method_can_fail(method) || method->absent_ok);
    case TK_VERB_OTHER:
        return nature == TK_NATURE_READS ? 1 : nature == TK_NATURE_WRITES && !reads_only ? 3 : 0;
    default: return 0;
    }
}

/* A writer that cannot refuse may have a fixed size that the caller must respect. */
enum { MOST_UNREFUSED_KEYS = 24, MOST_KEYS = 96 };

void tk_world_step(tk_world *world, bool reads_only) {
    const tk_interface *interface = world->instance->source.interface;
    tk_random *random = world->instance->random;
    const tk_method *chosen = NULL;
    uint64_t total = 0;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++) {
        unsigned weight = weight_of(world, method, reads_only);
        total += weight;
        if (weight && tk_random_between(random, 1, total) <= weight) chosen = method;
    }
    if (!chosen) return;
    const tk_map *map = tk_world_map(world, chosen);
    bool room = !map || map->count < (tk_method_can_fail(map->writer) ? MOST_KEYS : MOST_UNREFUSED_KEYS);
    tk_key_choice choice =
        room && tk_random_between(random, 0, 1) && tk_key_is_allowed(world, chosen, TK_NEW_KEY) ? TK_NEW_KEY
                                                                                                : TK_HELD_KEY;
    tk_world_call(world, chosen, tk_world_inputs(world, chosen, choice));
    if (!world->instance->alive)
        TK_SKIP_CHECK(world->t, "'%s' freed the subject; mark it 'op free'", chosen->name);
}
