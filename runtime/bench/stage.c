/* Seeding a subject for a benchmark, and choosing inputs on which its methods succeed. */
#include "bench/stage.h"

#include "codec/catalogue.h"
#include "model/amounts.h"
#include "subject/sample.h"
#include "value/scalar.h"
#include "value/value.h"

#include <string.h>

enum { BLOCK_BYTES = 64, BLOCK_ALIGNMENT = 16, BATCHED = 8 };

const tk_method *tk_stage_find(const tk_stage *stage, const tk_method *method, tk_verb verb) {
    return tk_instance_find(stage->world->instance, verb, method ? method->group : 0);
}

const tk_method *tk_stage_filler(const tk_stage *stage, const tk_method *method) {
    return stage->map ? stage->map->writer : tk_stage_find(stage, method, TK_VERB_PUSH);
}

const tk_method *tk_stage_remover(const tk_stage *stage, const tk_method *method) {
    const tk_method *remover = tk_stage_find(stage, method, stage->map ? TK_VERB_DEL : TK_VERB_POP);
    if (!remover) remover = tk_stage_find(stage, method, TK_VERB_SKIP);
    return remover && tk_stage_is_matched(stage, remover) ? remover : NULL;
}

static size_t fitted(const tk_role *role, size_t wish) {
    size_t listed = 0;
    if (role->domain && role->domain->oneof_count &&
        tk_value_to_size(role->type, role->domain->oneof, &listed))
        return listed;
    return tk_lengths_fit(tk_amounts_of(role, wish), wish);
}

bool tk_stage_is_matched(const tk_stage *stage, const tk_method *method) {
    const tk_role *role = tk_callable_role(&method->call, "n");
    size_t amount = tk_stage_amount(stage);
    return !role || (!tk_is_sampled(stage->world->instance, method, role) && fitted(role, amount) == amount);
}

static size_t usual_block(const tk_method *method) {
    return (size_t)BLOCK_BYTES << (method->verb == TK_VERB_REALLOC);
}

size_t tk_block_size(const tk_method *method, const tk_frame *frame) {
    const tk_role *role = tk_callable_role(&method->call, "n");
    size_t size = usual_block(method);
    if (role) tk_value_to_size(role->type, frame->slots[role - method->call.roles], &size);
    return size;
}

size_t tk_stage_amount(const tk_stage *stage) {
    return stage->data && stage->data->len >= stage->unit ? stage->data->len / stage->unit : 1;
}

static bool is_file(const tk_stage *stage, const tk_method *method) {
    const char *model = stage->trial.source.interface->model;
    return model ? strcmp(model, "file") == 0 : tk_stage_find(stage, method, TK_VERB_TRUNCATE) != NULL;
}

/* A block's size is told by a domain or a sample, and only a file or a device with a `size` counts in bytes
 * without one. */
bool tk_stage_knows_extent(const tk_stage *stage, const tk_method *method) {
    if (method->verb != TK_VERB_READ && method->verb != TK_VERB_WRITE) return true;
    const tk_method *writer =
        method->verb == TK_VERB_WRITE ? method : tk_stage_find(stage, method, TK_VERB_WRITE);
    const tk_role *value = writer ? tk_callable_role(&writer->call, "val") : NULL,
                  *offset = tk_callable_role(&method->call, "off");
    if (value && (value->domain || value->type->kind != TK_KIND_BYTES ||
                  tk_is_sampled(stage->world->instance, writer, value)))
        return true;
    if (tk_callable_role(&method->call, "n"))
        return is_file(stage, method) || (offset && offset->domain) ||
               tk_stage_find(stage, method, TK_VERB_SIZE);
    return method != writer || !strstr(method->call.text, "$val.ptr") ||
           strstr(method->call.text, "$val.len");
}

/* Made-up sizes and offsets might lie beyond the subject's end. */
static void give_amounts(const tk_stage *stage, const tk_method *method, tk_inputs *inputs) {
    const tk_callable *call = &method->call;
    const tk_role *offset = tk_callable_role(call, "off");
    size_t amount = method->verb == TK_VERB_ALLOC || method->verb == TK_VERB_REALLOC ? usual_block(method)
                    : method->verb == TK_VERB_ERASE && offset ? tk_amounts_of(offset, 1).step
                                                              : tk_stage_amount(stage);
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
    inputs->capacity = stage->data->len;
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
    if (stage->codec_inputs && tk_is_codec_method(method))
        return stage->codec_inputs[method - stage->trial.source.interface->methods];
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

bool tk_stage_succeeds(const tk_stage *stage, const tk_method *method, size_t entry) {
    tk_outcome outcome =
        tk_instance_call(stage->world->instance, method, tk_stage_inputs(stage, method, entry));
    size_t least = *tk_stage_count(stage, method), written = 0;
    if (least)
        return outcome.result >= (long long)least &&
               (method->call.status_assumed || outcome.status == TK_STATUS_OK);
    bool tells = stage->data && method->verb == TK_VERB_PUSH && outcome.value &&
                 tk_flow_number(method, outcome, &written);
    return outcome.status == TK_STATUS_OK && (!tells || written >= stage->data->len);
}

bool tk_stage_has_room(const tk_stage *stage, const tk_method *filler) {
    const tk_method *spacer = tk_method_can_fail(filler) ? NULL : tk_stage_find(stage, filler, TK_VERB_SPACE);
    size_t room = SIZE_MAX;
    if (spacer)
        tk_flow_number(spacer, tk_instance_call(stage->world->instance, spacer, (tk_inputs){0}), &room);
    return room >= tk_stage_amount(stage);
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
    while (written < tk_least(held, map->count) && tk_stage_succeeds(stage, map->writer, written)) written++;
    bool asks = stage->trial.source.interface->evicts && tk_method_can_fail(map->reader);
    for (size_t i = 0; i < written; i++) {
        if (asks && !tk_stage_succeeds(stage, map->reader, i)) continue;
        tk_entry kept = map->entries[i];
        kept.presence = TK_PRESENT;
        map->entries[i] = map->entries[stage->held];
        map->entries[stage->held++] = kept;
    }
}

static void choose_data(tk_stage *stage, const tk_method *writer) {
    tk_instance *instance = stage->world->instance;
    const tk_role *value = writer ? tk_callable_role(&writer->call, "val") : NULL;
    stage->unit = 1;
    if (!value || value->type->kind != TK_KIND_BYTES) return;
    tk_bytes *data = tk_sample_plain(instance, writer, value);
    bool is_listed = tk_is_sampled(instance, writer, value) || (value->domain && value->domain->oneof_count);
    if (stage->habits.piece && !is_listed)
        data->len = tk_least(data->len, tk_lengths_fit(tk_flow_lengths(writer), stage->habits.piece));
    stage->data = data;
    if (writer->verb == TK_VERB_WRITE && tk_callable_role(&writer->call, "off"))
        stage->unit = tk_device_unit(writer, is_file(stage, writer));
}

static void fill(tk_stage *stage, const tk_method *method, size_t held, size_t spare) {
    tk_instance *instance = stage->world->instance;
    tk_map *map = method ? tk_world_map(stage->world, method) : NULL;
    if (!map && stage->world->map_count) map = stage->world->maps[0];
    stage->map = map;
    const tk_method *filler = tk_stage_filler(stage, method),
                    *eraser = tk_stage_find(stage, method, TK_VERB_ERASE),
                    *writer = filler ? filler : tk_stage_find(stage, method, TK_VERB_WRITE);
    choose_data(stage, map ? NULL : writer);
    tk_instance_hook(instance, "seed", NULL);
    if (writer && writer->in_transaction) begin(stage, writer);
    if (map) fill_map(stage, map, held, spare);
    while (!map && filler && stage->held < held && tk_stage_has_room(stage, filler) &&
           tk_stage_succeeds(stage, filler, 0))
        stage->held++;
    if (!filler && writer && tk_stage_knows_extent(stage, writer) &&
        (!eraser || tk_stage_succeeds(stage, eraser, 0)) && held)
        tk_stage_succeeds(stage, writer, 0);
    end(stage, tk_stage_find(stage, writer, TK_VERB_COMMIT));
}

void tk_stage_close(tk_stage *stage) {
    if (!stage->world) return;
    const tk_method *aborter = tk_stage_find(stage, NULL, TK_VERB_ABORT);
    end(stage, aborter ? aborter : tk_stage_find(stage, NULL, TK_VERB_COMMIT));
    tk_world_close(stage->world);
    *stage = (tk_stage){stage->t, stage->trial, .habits = stage->habits, .codec_inputs = stage->codec_inputs};
}

void tk_stage_precede(const tk_stage *stage, const tk_method *method) {
    tk_instance *instance = stage->world->instance;
    const tk_method *first = method->after;
    /* A sweep makes these calls by itself. */
    bool is_swept = first && ((first->in_pair && method->in_pair) || first->verb == TK_VERB_BEGIN ||
                              first->verb == TK_VERB_FIRST || first->verb == TK_VERB_ALLOC ||
                              first == tk_stage_filler(stage, method));
    if (first && !is_swept && !instance->called[first - instance->source.interface->methods])
        tk_instance_call(instance, first, (tk_inputs){0});
}

void tk_stage_open(tk_stage *stage, const tk_method *method, size_t held, size_t spare) {
    tk_stage_close(stage);
    tk_trial trial = stage->trial;
    trial.source.unstarted = method && (method->phase == TK_PHASE_INIT || method->phase == TK_PHASE_START);
    stage->world = tk_world_restart(stage->t, &trial, 0);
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
    tk_stage_precede(stage, method);
    if (method->verb == TK_VERB_FREE) tk_instance_stop(instance);
}
