/* Seeding a subject for a benchmark, and choosing inputs on which its methods succeed. */
#include "bench/stage.h"

#include "interpose/heap.h"
#include "model/amounts.h"
#include "subject/sample.h"
#include "value/scalar.h"
#include "value/value.h"

#include <string.h>

enum { SAFE_KEYS = 24, SAFE_ITEMS = 2, BLOCK_BYTES = 64, BLOCK_ALIGNMENT = 16, BATCHED = 8 };

const tk_method *tk_stage_find(const tk_stage *stage, const tk_method *method, tk_verb verb) {
    return tk_instance_find(stage->world->instance, verb, method ? method->group : 0);
}

const tk_method *tk_stage_filler(const tk_stage *stage, const tk_method *method) {
    return stage->map ? stage->map->writer : tk_stage_find(stage, method, TK_VERB_PUSH);
}

static size_t fitted(const tk_role *role, size_t wish) {
    return role ? tk_lengths_fit(tk_amounts_of(role, wish), wish) : wish;
}

size_t tk_block_size(const tk_method *method) {
    return fitted(tk_callable_role(&method->call, "n"),
                  (size_t)BLOCK_BYTES << (method->verb == TK_VERB_REALLOC));
}

static size_t data_length(const tk_stage *stage) {
    return stage->data ? ((const tk_bytes *)stage->data)->len : 1;
}

/* Made-up sizes and offsets might lie beyond the subject's end. */
static void give_amounts(const tk_stage *stage, const tk_method *method, tk_inputs *inputs) {
    const tk_callable *call = &method->call;
    const tk_role *offset = tk_callable_role(call, "off");
    size_t amount = method->verb == TK_VERB_ALLOC || method->verb == TK_VERB_REALLOC ? tk_block_size(method)
                    : method->verb == TK_VERB_ERASE && offset ? tk_amounts_of(offset, 1).step
                                                              : data_length(stage);
    for (size_t i = 0; i < call->role_count; i++) {
        const tk_role *role = &call->roles[i];
        bool is_amount = strcmp(role->name, "n") == 0, is_alignment = strcmp(role->name, "align") == 0;
        if ((!is_amount && !is_alignment && role != offset) ||
            tk_is_sampled(stage->world->instance, method, role))
            continue;
        void *value = tk_value_new(role->type, &stage->world->instance->arena);
        tk_integer_store(role->type,
                         fitted(role, is_amount      ? amount
                                      : is_alignment ? BLOCK_ALIGNMENT
                                                     : 0),
                         value);
        ((const void **)inputs->all)[i] = value;
    }
    if (!stage->data) return;
    inputs->value = stage->data;
    inputs->has_capacity = true;
    inputs->capacity = data_length(stage);
}

static void give_batch(const tk_stage *stage, tk_inputs *inputs) {
    tk_arena *arena = &stage->world->instance->arena;
    size_t count = tk_least(stage->held, BATCHED), size = stage->map->key_role->type->size;
    tk_bytes *keys = tk_value_new(&tk_type_bytes, arena);
    *keys = (tk_bytes){tk_arena_alloc(arena, count * size, 0), count * size, 0};
    for (size_t i = 0; i < count; i++) memcpy((char *)keys->ptr + i * size, stage->map->entries[i].key, size);
    const void **all = tk_arena_alloc(arena, 2 * sizeof(void *), 0);
    all[0] = all[1] = keys;
    *inputs =
        (tk_inputs){.all = all, .has_capacity = true, .capacity = count * stage->map->value_role->type->size};
}

tk_inputs tk_stage_inputs(const tk_stage *stage, const tk_method *method, size_t entry) {
    tk_inputs inputs = {
        .all = tk_arena_alloc(&stage->world->instance->arena, method->call.role_count * sizeof(void *), 0)};
    bool is_keyed =
        (method->verb >= TK_VERB_PUT && method->verb <= TK_VERB_DEL) || method->verb == TK_VERB_SEEK;
    if (is_keyed && stage->map && stage->map->count) {
        inputs.key = stage->map->entries[entry % stage->map->count].key;
        inputs.value = stage->map->entries[entry % stage->map->count].value;
    } else if (method->nature == TK_NATURE_BATCHES && stage->map) {
        give_batch(stage, &inputs);
    } else {
        inputs = tk_world_inputs(stage->world, method, TK_HELD_KEY);
        if (method->verb != TK_VERB_OTHER) give_amounts(stage, method, &inputs);
    }
    if (method->shares_handle) inputs.handle = stage->transaction;
    inputs.other = stage->other;
    return inputs;
}

static bool succeeds(const tk_stage *stage, const tk_method *method, size_t entry) {
    return tk_instance_call(stage->world->instance, method, tk_stage_inputs(stage, method, entry)).status ==
           TK_STATUS_OK;
}

static void begin(tk_stage *stage, const tk_method *method) {
    const tk_method *opener = tk_stage_find(stage, method, TK_VERB_BEGIN);
    if (!opener) return;
    tk_outcome outcome = tk_instance_call(stage->world->instance, opener, (tk_inputs){0});
    if (outcome.status != TK_STATUS_OK)
        TK_FAIL_CHECK(stage->t, "'%s' failed, with no transaction open", opener->name);
    stage->transaction = outcome.handle;
    stage->in_transaction = true;
}

static void end(tk_stage *stage, const tk_method *closer) {
    if (stage->in_transaction && closer)
        tk_instance_call(stage->world->instance, closer, (tk_inputs){.handle = stage->transaction});
    stage->in_transaction = false;
}

/* Leaves first in the list the entries that the subject has kept: a cache may not keep all. */
static void fill_map(tk_stage *stage, tk_map *map, size_t held, size_t spare) {
    for (tk_entry *entry; map->count < held + spare && (entry = tk_map_plain_entry(map));)
        entry->value = tk_map_value_for(map, entry, NULL);
    size_t written = 0;
    while (written < tk_least(held, map->count) && succeeds(stage, map->writer, written)) written++;
    bool asks = stage->trial.source.interface->evicts && tk_method_can_fail(map->reader);
    for (size_t i = 0; i < written; i++) {
        if (asks && !succeeds(stage, map->reader, i)) continue;
        tk_entry kept = map->entries[i];
        kept.presence = TK_PRESENT;
        map->entries[i] = map->entries[stage->held];
        map->entries[stage->held++] = kept;
    }
}

static void fill(tk_stage *stage, const tk_method *method, size_t held, size_t spare) {
    tk_instance *instance = stage->world->instance;
    tk_map *map = method ? tk_world_map(stage->world, method) : NULL;
    if (!map && stage->world->map_count) map = stage->world->maps[0];
    stage->map = map;
    const tk_method *filler = tk_stage_filler(stage, method),
                    *eraser = tk_stage_find(stage, method, TK_VERB_ERASE),
                    *writer = filler ? filler : tk_stage_find(stage, method, TK_VERB_WRITE);
    const tk_role *value = writer && !map ? tk_callable_role(&writer->call, "val") : NULL;
    if (value && value->type->kind == TK_KIND_BYTES) stage->data = tk_sample_plain(instance, writer, value);
    tk_instance_hook(instance, "seed", NULL);
    if (writer && writer->in_transaction) begin(stage, writer);
    if (map) fill_map(stage, map, held, spare);
    while (!map && filler && stage->held < held && succeeds(stage, filler, 0)) stage->held++;
    if (!filler && writer && !tk_callable_role(&writer->call, "n") && (!eraser || succeeds(stage, eraser, 0)))
        succeeds(stage, writer, 0);
    end(stage, tk_stage_find(stage, writer, TK_VERB_COMMIT));
}

void tk_stage_close(tk_stage *stage) {
    if (!stage->world) return;
    const tk_method *aborter = tk_stage_find(stage, NULL, TK_VERB_ABORT);
    end(stage, aborter ? aborter : tk_stage_find(stage, NULL, TK_VERB_COMMIT));
    tk_world_close(stage->world);
    *stage = (tk_stage){stage->t, stage->trial, stage->room, .frees = stage->frees};
}

void tk_stage_open(tk_stage *stage, const tk_method *method, size_t held, size_t spare) {
    tk_stage_close(stage);
    tk_trial trial = stage->trial;
    trial.source.unstarted = method && (method->phase == TK_PHASE_INIT || method->phase == TK_PHASE_START);
    stage->world = tk_world_open(stage->t, &trial, 0);
    tk_instance *instance = stage->world->instance;
    instance->checks_invariants = false;
    const tk_method *initialiser = tk_instance_phase(instance, TK_PHASE_INIT);
    if (trial.source.unstarted && initialiser && initialiser != method)
        tk_instance_call(instance, initialiser, (tk_inputs){0});
    if (!trial.source.unstarted) fill(stage, method, held, spare);
    if (!method) return;
    if (method->call.needs_other && !tk_source_is_singleton(trial.source))
        stage->other = tk_instance_open(stage->t, trial.source);
    if (method->in_transaction) begin(stage, method);
    if (method->after && !instance->called[method->after - trial.source.interface->methods])
        tk_instance_call(instance, method->after, (tk_inputs){0});
    if (method->verb == TK_VERB_FREE) tk_instance_stop(instance);
}

tk_stage tk_stage_survey(tk_test *t, const tk_trial *trial) {
    const tk_method *method = trial->check->method;
    tk_stage stage = {t, *trial, .frees = method && method->verb == TK_VERB_FREE};
    stage.trial.source.is_modelled = stage.trial.source.is_quiet = true;
    bool grows = tk_subject_grows(t, trial);
    tk_heap_watch(); /* which shows when a method frees the subject */
    tk_stage_open(&stage, method, 1, 0);
    const tk_method *filler = tk_stage_filler(&stage, method);
    bool is_limited = filler && !tk_method_can_fail(filler) && !grows && !trial->source.interface->evicts;
    size_t room = trial->suite->capacity ? tk_least(trial->suite->capacity, TK_USUAL_ROOM)
                  : !is_limited          ? TK_USUAL_ROOM
                  : stage.map            ? SAFE_KEYS
                                         : SAFE_ITEMS;
    if (method && method->verb == TK_VERB_OTHER && !method->nature && !method->in_pair) {
        succeeds(&stage, method, 0);
        stage.frees = !stage.world->instance->alive;
    }
    tk_heap_unwatch();
    tk_stage_open(&stage, NULL, room, 0);
    stage.room = filler ? stage.held : room;
    tk_stage_close(&stage);
    return stage;
}
